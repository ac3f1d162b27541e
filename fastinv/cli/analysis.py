"""The commands that read results: `results`, `report`, `recommend` and `compare`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

_SOURCE = "A sweep's results folder, or a results.json. Without it, the results shipped with fastinv."
Source = Annotated[Path | None, Argument(metavar="DIR", help=_SOURCE, show_default=False)]
Format = Annotated[str, Option("--format", help="table, csv, json, markdown or latex.")]
Experiment = Annotated[str | None, Option(metavar="NAME", help="Only the rows of this experiment.")]
Weight = Annotated[
    list[str] | None,
    Option(metavar="NAME=VALUE", help="Override a weight of the area: dsp, bram, half_bram or ffs_per_lut."),
]


def results(
    source: Source = None,
    format: Format = "table",
    front: Annotated[bool, Option("--front", help="Only the Pareto fronts, as medians over seeds.")] = False,
    unsound: Annotated[bool, Option("--unsound", help="Let unsound points onto the fronts.")] = False,
    experiment: Experiment = None,
    history: Annotated[bool, Option("--history", help="Also the rows that a later run replaced.")] = False,
    weight: Weight = None,
) -> None:
    """Print the rows of a results folder, or its fronts."""
    from fastinv import FastinvError, analysis

    df = analysis.load(source, experiment=experiment, history=history, weights=_weights(weight))
    shown = analysis.front(df, unsound=unsound) if front else df
    print(analysis.table(shown, format))
    if front and shown.empty:
        raise FastinvError("there is no front: no sound row with status ok has an area and cycles")


def report(
    source: Source = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Where to write. By default, beside the results.")
    ] = None,
    experiment: Experiment = None,
    published: Annotated[bool, Option("--published", help="Add the papers' points to the figures.")] = False,
    weight: Weight = None,
) -> None:
    """Write each front as PNG, SVG and PDF, and one HTML page that works offline."""
    from fastinv.analysis import page

    file = page.report(source, out, experiment=experiment, published=published, weights=_weights(weight))
    print(f"Page:    {file}\nFigures: {file.with_name(page.FIGURES_NAME)}")


def recommend(
    source: Source = None,
    job: Annotated[str, Option(help="A job, as `fastinv designs` lists them.")] = "inverse",
    n: Annotated[int | None, Option("--n", help="Operand width in bits.")] = None,
    modulus: Annotated[
        str | None, Option(help="A modulus, such as p256 or 2^255-19, in place of --n.")
    ] = None,
    target: Annotated[str | None, Option(help="The device. By default, one with routed results.")] = None,
    max_luts: Annotated[int | None, Option(help="Most LUTs.")] = None,
    max_ffs: Annotated[int | None, Option(help="Most flip-flops.")] = None,
    max_dsps: Annotated[int | None, Option(help="Most DSP blocks.")] = None,
    max_brams: Annotated[float | None, Option(help="Most block RAMs.")] = None,
    max_area: Annotated[float | None, Option(help="Most area, in LUT equivalents.")] = None,
    max_time_us: Annotated[float | None, Option(help="Longest operation, in microseconds.")] = None,
    allow: Annotated[
        list[str] | None,
        Option(metavar="KIND", help="Also consider: xgcd, variable-time, scaled, prime or unsound."),
    ] = None,
    weight: Weight = None,
    as_json: Annotated[bool, Option("--json", help="Print a list of rows.")] = False,
) -> None:
    """Name the best constant-time cores within a budget, and the command that exports each."""
    from fastinv.analysis import recommendation, table

    chosen = recommendation.recommend(
        source,
        job=job,
        n=n,
        modulus=modulus,
        target=target,
        max_luts=max_luts,
        max_ffs=max_ffs,
        max_dsps=max_dsps,
        max_brams=max_brams,
        max_area=max_area,
        max_time_us=max_time_us,
        allow=allow or (),
        weights=_weights(weight),
    )
    print(table(chosen, "json") if as_json else recommendation.advice(chosen))
    if not chosen["fits"].all():
        if as_json:
            typer.echo("Nothing fits; these are the nearest cores.", err=True)
        raise typer.Exit(1)


def compare(
    before: Annotated[Path, Argument(help="The older results folder or results.json.")],
    after: Annotated[Path, Argument(help="The newer one.")],
    tolerance: Annotated[
        float, Option(help="The fraction by which LUTs, flip-flops and timing may move unreported.")
    ] = 0.05,
    format: Format = "table",
) -> None:
    """List what changed between two sets of results. The exit status is 1 if anything got worse."""
    from fastinv import FastinvError, analysis

    changes = analysis.compare(before, after, tolerance=tolerance)
    print("No changes." if changes.empty and format == "table" else analysis.table(changes, format))
    if count := (changes["verdict"] == "regression").sum():
        raise FastinvError(f"{count} regression{'' if count == 1 else 's'}")


def _weights(assignments: list[str] | None) -> dict[str, float]:
    from fastinv import InputError

    weights = {}
    for assignment in assignments or ():
        name, _, value = assignment.partition("=")
        try:
            weights[name.strip()] = float(value)
        except ValueError:
            raise InputError(f"--weight {assignment!r}: write a name and a number, as in dsp=100") from None
    return weights
