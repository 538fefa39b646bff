"""What every command runs inside: its option groups, its screen, and the one error boundary."""

import errno
import os
import sys
from collections.abc import Callable
from dataclasses import is_dataclass
from inspect import Parameter, Signature, signature
from typing import Any

import typer

from dtree_cli.cli.options import OutputOptions
from dtree_cli.cli.screen import Screen
from dtree_cli.errors import DataError


def command(function: Callable[..., None]) -> Callable[..., None]:
    """Typer sees each group's fields; the function is given whole groups, and a Screen."""
    parameters: list[Parameter] = []
    groups: dict[str, Any] = {}
    for name, parameter in signature(function).parameters.items():
        kind = OutputOptions if parameter.annotation is Screen else parameter.annotation
        if isinstance(kind, type) and is_dataclass(kind):
            groups[name] = kind
            parameters += signature(kind).parameters.values()
        else:
            parameters.append(parameter)

    def run(**given: Any) -> None:
        for name, kind in groups.items():
            given[name] = kind(**{field: given.pop(field) for field in signature(kind).parameters})
        screen = given["screen"] = Screen(given["screen"])
        try:
            _guarded(lambda: function(**given))
        except DataError as error:
            screen.error(error.message)
            raise typer.Exit(error.status) from None

    run.__name__, run.__doc__ = function.__name__, function.__doc__
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    keywords = [parameter.replace(kind=Parameter.KEYWORD_ONLY) for parameter in parameters]
    run.__signature__ = Signature(keywords)  # type: ignore[attr-defined]
    return run


def _guarded(work: Callable[[], None]) -> None:
    try:
        work()
        sys.stdout.flush()
    except MemoryError:
        raise DataError("error.memory") from None
    except OSError as error:
        # Python flushes standard output once more as it exits, and would fail aloud.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # a closed pipe, on Unix and on Windows
            raise DataError("error.system", reason=error.strerror or error) from None
