"""The report: figures, and one HTML page that needs no network."""

from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from fastinv.core.errors import FastinvError, InputError

from ..figures.plots import save_figures
from ..figures.styles import Size
from ..naming import printable
from ..sources import Source, load
from ..weighting import Weighting
from .data import page_data

PAGE_NAME = "report.html"
FIGURES_NAME = "figures"
_TEMPLATES = Path(__file__).with_name("templates")


def report(
    source: Source = None,
    out: str | PathLike[str] | None = None,
    *,
    experiment: str | None = None,
    published: bool = False,
    y: str | None = None,
    weights: Weighting = None,
    figures: bool = True,
    size: Size = None,
    caption: bool = True,
) -> Path:
    """Write `report.html` and `figures/` into `out`, by default beside the results. Returns the page.

    `size` and `caption` are for the figures, as in `plot`.
    If no point is usable, the page lists each one's cause, and `FastinvError` is raised once it is written.
    """
    df = load(source, experiment=experiment, weights=weights)
    data = page_data(df, weights)
    folder = Path(out).expanduser() if out is not None else _beside(source)
    if figures:
        save_figures(df, folder / FIGURES_NAME, published=published, y=y, size=size, caption=caption)
    page = folder / PAGE_NAME
    try:
        folder.mkdir(parents=True, exist_ok=True)
        page.write_text(render(data), encoding="utf-8")
    except OSError as error:
        raise InputError(f"{page}: {error.strerror}") from None
    if not data["groups"]:
        raise FastinvError(f"no point is usable{_first_cause(data['left_out'])}; see {page}")
    return page


def render(data: dict[str, Any]) -> str:
    from jinja2 import Environment, FileSystemLoader, StrictUndefined
    from plotly.offline import get_plotlyjs

    templates = Environment(loader=FileSystemLoader(_TEMPLATES), autoescape=True, undefined=StrictUndefined)
    templates.policies["json.dumps_kwargs"] = {}  # the metrics keep their order
    return templates.get_template("page.html").render(data=data, plotly=get_plotlyjs())


def _first_cause(left_out: list[tuple[str, ...]]) -> str:
    if not left_out:
        return ", because there are no rows"
    design, n, _, target, status, reason = min(left_out, key=lambda cells: cells[4] == "skipped")
    return printable(f". One of the {len(left_out)} is {design} n={n} on {target}: {status}: {reason}")


def _beside(source: Source) -> Path:
    if source is None or isinstance(source, pd.DataFrame):
        return Path("report")
    path = Path(source).expanduser()
    return path if path.is_dir() else path.parent
