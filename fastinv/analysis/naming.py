"""The words for points, columns and numbers that tables, figures and the page share."""

import json
import re
from collections.abc import Iterable
from typing import Any

from fastinv.core import NOMINAL_COUNT
from fastinv.core.numbers import NAMED_MODULI
from fastinv.core.plugins import jobs
from fastinv.results.columns import METRICS
from fastinv.results.rows import Row

from .fronts import declared, split

TIMES = "\N{MULTIPLICATION SIGN}"
UNBLINDED = "unblinded"
# Each way in which a core does less than, or other than, its job. `--allow` takes these names.
CAVEATS = {
    **{name: f"{name.upper()} core" for name, job in jobs().items() if job.stands_in_for},
    "variable-time": "variable time",
    "scaled": "scaled result",
    "invertible-only": "invertible inputs only",
    "prime": "prime modulus",
    "fixed": "fixed modulus",
    UNBLINDED: "not blinded",
    "unsound": "unsound",
    "superseded": "superseded",
}
MODULUS_NAMES = {hex(value): name for name, value in reversed(NAMED_MODULI.items()) if value > 2**32}


def caveats(point: Row, job: str | None = None) -> list[str]:
    """The keys of `CAVEATS` that apply to a point on the front of `job`."""
    applies = {
        point["job"]: job not in (None, point["job"]),
        "variable-time": point["constant_time"] is False,
        "scaled": bool(point["scale_bits"]),
        "invertible-only": bool(point["needs_invertible"]),
        "prime": point["modulus"] == "prime",
        "fixed": point["modulus"] == "fixed",
        UNBLINDED: lacks_blinding(point),
        "unsound": point["sound"] is False,
        "superseded": point["current"] is False,
    }
    return [name for name in CAVEATS if applies.get(name)]


def lacks_blinding(point: Row) -> bool:
    """Whether the core is not blinded, though those of its job usually are."""
    return declared(point["job"]).usually_blinded and not point["blinded"]


def marks(point: Row, job: str | None = None) -> str:
    return ", ".join(CAVEATS[name] for name in caveats(point, job))


def settings(point: Row) -> dict[str, str]:
    """Parameters and tool options as short text."""
    both = point["params"] | (point["options"] or {})
    return {name: _setting(value) for name, value in both.items() if value is not None}


def spell(values: dict[str, Any]) -> str:
    return " ".join(f"{name}={_setting(value)}" for name, value in values.items())


def short_names(points: list[Row], without: str | None = None) -> dict[int, str]:
    """By `id` of point: its design and the settings that tell it from that design's other points."""
    names = {}
    for design, members in split(points, lambda point: point["design"]).items():
        every = [{k: v for k, v in settings(point).items() if k != without} for point in members]
        varying = {k for own in every for k in own if len({other.get(k) for other in every}) > 1}
        for point, own in zip(members, every, strict=True):
            shown = own if not varying and len(own) <= 2 else {k: own[k] for k in own if k in varying}
            names[id(point)] = printable(f"{design} {spell(shown)}".strip())
    return names


def slug(text: str) -> str:
    """`text` as part of a file name."""
    return re.sub(r"[^A-Za-z0-9_-]+", "-", text).strip("-")[:80] or "design"


def printable(text: object) -> str:
    """`text` on one line, without control characters."""
    return "".join(char if char.isprintable() else " " for char in str(text))


def axis_label(column: str, job: str | None = None, area_unit: str | None = None) -> str:
    if not (metric := METRICS.get(column)):
        return "Operand width n (bits)" if column == "n" else printable(column)
    unit = metric.unit.format(area=area_unit or "LUT")
    counted = declared(job).count and (metric.rests_on("cycles") or metric.rests_on("interval"))
    label = f"{metric.label} of {NOMINAL_COUNT:,} {declared(job).counted}" if counted else metric.label
    return f"{label} ({'LUT equivalents' if unit == 'LUT' else unit})" if unit else label


def count_note(job: str) -> str:
    """For a job that repeats an operation, how many of them a figure is for."""
    if not declared(job).count:
        return ""
    return f"cycles and times are those of {NOMINAL_COUNT:,} {declared(job).counted}"


def tool_names(points: Iterable[Row]) -> str:
    """The synthesis and routing tools behind these points."""
    versions = {(name, str(version)) for point in points for name, version in (point["tools"] or {}).items()}
    return printable(", ".join(f"{name} {version}" for name, version in sorted(versions)))


def remarks(points: list[Row]) -> list[str]:
    """Each remark of these points once, and the designs that it applies to if not to all."""
    holders = split(
        (p | {"remark": each} for p in points for each in p["remarks"] or ()), lambda p: p["remark"]
    )
    return [
        remark
        if len(own) == len(points)
        else f"{remark} ({', '.join(dict.fromkeys(p['design'] for p in own))})"
        for remark, own in holders.items()
    ]


def seed_note(points: Iterable[Row]) -> str:
    counts = sorted(
        {point["seeds"] for point in points if point["timing_source"] == "routed" and point.get("seeds")}
    )
    if counts in ([], [1]):
        return "one seed" if counts else ""
    return f"median of {counts[0] if len(counts) == 1 else f'{counts[0]} to {counts[-1]}'} seeds"


def number(value: float) -> str:
    """Whole numbers in full, others to at least three digits."""
    if not abs(value) < 1e15:
        return f"{value:.3g}"
    if value == int(value) or abs(value) >= 1000:
        return f"{value:,.0f}"
    return f"{value:.1f}" if abs(value) >= 10 else f"{value:.3g}"


def brief(value: float) -> str:
    """Three digits and an SI prefix, as in 12.5k."""
    value = float(f"{value:.3g}")
    for size, prefix in ((1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")):
        if abs(value) >= size:
            return f"{value / size:g}{prefix}"
    return f"{value:g}"


def _setting(value: Any) -> str:
    if not isinstance(value, str):
        return json.dumps(value)
    if re.fullmatch(r"0x[0-9a-f]{9,}", value):
        return MODULUS_NAMES.get(value) or (value if len(value) <= 18 else f"{value[:8]}...{value[-6:]}")
    return value
