"""The `fastinv` command: thin functions over the Python API."""

import logging
import os
import signal
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from . import analysis, explain, export, leakage, machine, points, recommend, reproduce, sweep, vivado

app = typer.Typer(
    no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
)
for command in (
    *(points.designs, points.run, points.verify, leakage.leakage, sweep.sweep),
    *(analysis.results, analysis.columns, analysis.report, recommend.recommend, analysis.compare),
    *(explain.explain, reproduce.reproduce, export.export, machine.doctor),
):
    app.command()(command)
app.add_typer(vivado.app, name="vivado")
app.add_typer(machine.tools, name="tools")


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"fastinv {version('fastinv')}")
        raise typer.Exit


@app.callback()
def _root(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show it.")
    ] = False,
) -> None:
    """Find, check and export hardware for modular inverses, Montgomery products, ECDSA and X25519.

    Exit status: 0 done, 1 the work failed, 2 bad input.
    """


def main(arguments: list[str] | None = None) -> None:
    # Before numpy loads: its thread pool would take cores that -j did not give.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from fastinv.core.errors import FastinvError, InputError

    logging.basicConfig(format="%(message)s")
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)  # a batch system's stop is a Ctrl-C
    try:
        app(arguments, prog_name="fastinv")
    except (FastinvError, OSError) as error:
        print(f"fastinv: {error}", file=sys.stderr)
        bad_path = isinstance(
            error, FileNotFoundError | FileExistsError | IsADirectoryError | NotADirectoryError
        )
        sys.exit(2 if isinstance(error, InputError) or bad_path else 1)
    finally:
        signal.signal(signal.SIGTERM, before)
