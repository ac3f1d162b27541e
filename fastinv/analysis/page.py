"""The report: figures, and one HTML page that needs no network."""

from os import PathLike
from pathlib import Path

import pandas as pd

from fastinv.core.errors import InputError
from fastinv.results.columns import METRICS
from fastinv.results.frames import result_rows
from fastinv.results.rows import Row

from .figures import nothing_to_plot, save_figures
from .fronts import Group, groups, usable
from .naming import (
    CAVEATS,
    axis_label,
    caveats,
    export_command,
    marks,
    remarks,
    seed_note,
    settings,
    spell,
    tool_names,
)
from .sources import Source, Weighting, load
from .styles import series

PAGE_NAME = "report.html"
FIGURES_NAME = "figures"
_TEMPLATES = Path(__file__).with_name("templates")
_SPREAD = ("seeds", "fmax_min_mhz", "fmax_max_mhz")


def report(
    source: Source = None,
    out: str | PathLike[str] | None = None,
    *,
    experiment: str | None = None,
    published: bool = False,
    y: str | None = None,
    weights: Weighting = None,
) -> Path:
    """Write `report.html` and `figures/` into `out`, by default beside the results. Returns the page."""
    df = load(source, experiment=experiment, weights=weights)
    html = render(df)
    folder = Path(out).expanduser() if out is not None else _beside(source)
    save_figures(df, folder / FIGURES_NAME, published=published, y=y)
    try:
        (folder / PAGE_NAME).write_text(html, encoding="utf-8")
    except OSError as error:
        raise InputError(f"{folder / PAGE_NAME}: {error.strerror}") from None
    return folder / PAGE_NAME


def render(df: pd.DataFrame) -> str:
    from jinja2 import Environment, FileSystemLoader, StrictUndefined
    from plotly.offline import get_plotlyjs

    if not (contests := groups(df)):
        raise nothing_to_plot("area", "cycles")
    rows = result_rows(df)
    templates = Environment(loader=FileSystemLoader(_TEMPLATES), autoescape=True, undefined=StrictUndefined)
    templates.policies["json.dumps_kwargs"] = {}  # the metrics keep their order
    return templates.get_template("page.html").render(
        data={"groups": [_group(group) for group in contests], "caveats": CAVEATS},
        left_out=_left_out(rows, contests),
        plotly=get_plotlyjs(),
    )


def _beside(source: Source) -> Path:
    if source is None or isinstance(source, pd.DataFrame):
        return Path("report")
    path = Path(source).expanduser()
    return path if path.is_dir() else path.parent


def _group(group: Group) -> Row:
    looks = series(group.points, group.job)
    return {
        "job": group.job,
        "n": group.n,
        "target": f"{group.target}, {group.timing}",
        "y": group.axes[1],
        "metrics": {
            name: {
                "label": axis_label(name, group.job, group.area_unit),
                "heading": each.heading,
                "better": each.better,
            }
            for name, each in METRICS.items()
            if any(point[name] is not None for point in group.points)
        },
        "seeds": seed_note(group.points),
        "remarks": remarks(group.points),
        "tools": tool_names(group.points),
        "series": [{k: v for k, v in vars(each).items() if k != "points"} for each in looks],
        "points": [_point(point, group, index) for index, each in enumerate(looks) for point in each.points],
    }


def _point(point: Row, group: Group, series_index: int) -> Row:
    return {name: point[name] for name in ("design", *METRICS, *_SPREAD)} | {
        "series": series_index,
        "parameters": spell(settings(point)),
        "caveats": caveats(point, group.job),
        "notes": marks(point, group.job),
        "command": export_command(point),
    }


def _left_out(rows: list[Row], contests: list[Group]) -> list[tuple[str, ...]]:
    """The cells of each row that no chart shows, with the cause."""
    charted = {(group.n, group.target, group.timing_source) for group in contests}
    lines = []
    for row in rows:
        if (
            row["sound"] is False
            or not usable(row)
            or (row["n"], row["target"], row["timing_source"]) not in charted
        ):
            status = "unsound" if row["status"] == "ok" and row["sound"] is False else row["status"]
            reason = row["reason"] or f"measured as far as stage {row['stage']}"
            lines.append((row["design"], str(row["n"]), spell(settings(row)), row["target"], status, reason))
    return list(dict.fromkeys(lines))
