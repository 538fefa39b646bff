"""The `dtree` command."""

import gc
import io
import os
import signal
import sys
from typing import Annotated

import typer

from dtree_cli import __version__
from dtree_cli.cli.boundary import command
from dtree_cli.cli.explain import explain
from dtree_cli.cli.export import export
from dtree_cli.cli.fit import fit
from dtree_cli.cli.help import SectionedCommand
from dtree_cli.cli.predict import predict

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for function in (fit, explain, predict, export):
    app.command(cls=SectionedCommand)(command(function))


def _version(asked: bool) -> None:
    if asked:
        print(f"dtree {__version__}")
        raise typer.Exit


@app.callback()
def dtree(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Grow a decision tree from a CSV or Excel file, and see every calculation behind it.

    \b
    Example:
      dtree fit data.xlsx --criterion gini
      dtree explain
      dtree predict new.csv
    """


def main() -> None:
    # dtree shares out the work itself, and NumPy starts sooner without a thread pool of its own.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A large tree is millions of objects that all stay in use; looking them over is wasted time.
    gc.set_threshold(1_000_000, 100, 100)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that a partial file is removed
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # On Windows the arguments would otherwise be expanded as file patterns: Size=L* is a value.
    try:
        app(prog_name="dtree", windows_expand_args=False)
    finally:
        gc.freeze()  # nor need they be looked over on the way out
