"""Reading and writing files so that a failure is explained and loses nothing."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from dtree_cli.errors import DataError


@contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (FileNotFoundError, NotADirectoryError):
        raise DataError("error.no-file", path=path) from None
    except PermissionError:
        raise DataError("error.read-denied", path=path) from None
    except OSError as error:
        raise DataError("error.read", path=path, reason=error.strerror or error) from None


def check_output(path: Path, inputs: Iterable[Path | None]) -> None:
    """Refuse before the work is done, and never write over an input."""
    with _writing(path):
        if path.is_dir():
            raise DataError("error.folder", path=path)
        if not path.parent.is_dir():
            raise DataError("error.no-folder", path=path.parent)
        if path.exists() and any(one and one.exists() and one.samefile(path) for one in inputs):
            raise DataError("error.overwrite-input", path=path)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the name only once it is whole."""
    real = path.resolve()  # write through a link, not over it
    partial = real.with_name(f".dtree-{os.urandom(6).hex()}.partial")
    try:
        with _writing(path):
            if real.exists() and not (real.is_file() and os.access(real, os.W_OK)):
                raise PermissionError
            with partial.open("xb") as stream:
                if real.exists():
                    partial.chmod(real.stat().st_mode)
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            partial.replace(real)
    finally:
        with suppress(OSError):
            partial.unlink()


def write(path: Path, content: str | bytes) -> None:
    with replacing(path) as stream:
        stream.write(content.encode(errors="replace") if isinstance(content, str) else content)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except PermissionError:
        raise DataError("error.write-denied", path=path) from None
    except OSError as error:
        raise DataError("error.write", path=path, reason=error.strerror or error) from None
