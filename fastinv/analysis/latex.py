"""Tables in LaTeX that need no package."""

from fastinv.results.rows import Row

from .commands import short_params
from .fronts import place_of, split
from .naming import brief, count_note, marks, number, printable, remarks, settings, spell
from .weighting import area_note

ESCAPES = str.maketrans(
    {char: f"\\{char}" for char in "&%$#_{}"}
    | {char: f"{{{char}}}" for char in "[*"}  # after a line break, they would be its arguments
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
    | {"µ": r"$\mu$", "·": r"$\cdot$", "±": r"$\pm$"}
)
# The columns of a table for a paper: each one's heading and unit, in LaTeX. AREA stands for the unit of area.
_COLUMNS = {
    "luts": ("LUTs", ""),
    "ffs": ("FFs", ""),
    "dsps": ("DSPs", ""),
    "brams": ("BRAMs", ""),
    "area": ("Area", "(AREA)"),
    "cycles": ("Cycles", ""),
    "fmax_mhz": (r"$f_{\max}$", "(MHz)"),
    "time_us": ("Time", r"($\mu$s)"),
    "atp": (r"A$\times$T", r"(AREA$\cdot\mu$s)"),
}
_MOST_COLUMNS = 7  # of figures, in 3.5 inches
_CLOCK_NOTES = {"estimated": "clock estimated without wires", "published": "as published"}


def escape(text: str) -> str:
    return printable(text).translate(ESCAPES)


def tabular(head: list[list[str]], body: list[list[str]], is_numeric: list[bool]) -> list[str]:
    """The lines of a table whose cells are already LaTeX."""
    sides = "".join("r" if each else "l" for each in is_numeric)
    above, below = ([" & ".join(line) + r" \\" for line in part] for part in (head, body))
    rule = r"\hline"
    return [rf"\begin{{tabular}}{{@{{}}{sides}@{{}}}}", rule, *above, rule, *below, rule, r"\end{tabular}"]


def results_table(title: str, points: list[Row], job: str | None = None) -> str:
    """For one column of a paper. Marks, and parameters that are not the defaults, go into numbered notes."""
    shown = [name for name in _COLUMNS if any(point[name] for point in points)]
    shown = [name for name in shown if name != "area" or "luts" not in shown]
    shown = [name for name in shown if name != "ffs" or len(shown) <= _MOST_COLUMNS]
    unit = next((point["area_unit"] for point in points if point["area_unit"]), "LUT")
    unit = r"$\mu$m$^2$" if unit == "um2" else escape(unit)
    headings = [["Design", *(_COLUMNS[name][0] for name in shown)]]
    if any(units := [_COLUMNS[name][1].replace("AREA", unit) for name in shown]):
        headings.append(["", *units])

    noted = split(points, lambda point: _note(point, job))
    notes = [note for note in noted if note]
    raised = {id(point): f"$^{{{place}}}$" for place, note in enumerate(notes, 1) for point in noted[note]}
    body = [
        [escape(point["design"]) + raised.get(id(point), ""), *(_cell(point[name]) for name in shown)]
        for point in points
    ]
    below = [f"$^{{{place}}}${escape(note)}." for place, note in enumerate(notes, 1)]
    below += [f"{escape(remark)}." for remark in (count_note(points[0]["job"]), *remarks(points)) if remark]
    measured = [point for point in points if point["area"] and point["luts"] is not None]
    if "atp" in shown and any(point["area"] != point["luts"] for point in measured):
        below.append(escape(area_note(place_of(measured[0]).group(measured))))
    table = tabular(headings, body, [False, *(True for _ in shown)])
    font = r"\footnotesize" if len(shown) < _MOST_COLUMNS else r"\scriptsize"
    opening = [
        "{" + font + r"\setlength{\tabcolsep}{3pt}\noindent",
        escape(title) + r"\par\nopagebreak\noindent",
    ]
    return "\n".join([*opening, *table, r"\par\smallskip\noindent\raggedright", *below, r"\par}\medskip"])


def _note(point: Row, job: str | None) -> str:
    parameters = spell(settings(point | {"params": short_params(point)}))
    failure = "" if point["status"] == "ok" else ": ".join(filter(None, [point["status"], point["reason"]]))
    clock = _CLOCK_NOTES.get(point["timing_source"], "")
    return "; ".join(filter(None, [parameters, marks(point, job), clock, failure]))


def _cell(value: float | None) -> str:
    if value is None:
        return "--"
    return brief(value) if value >= 1e5 else number(value)
