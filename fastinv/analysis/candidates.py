"""Which measured cores compete for a request. `recommend` and the page both start from these."""

import json
from collections.abc import Iterable

from fastinv.core.plugins import jobs
from fastinv.results.rows import Row
from fastinv.targets import Capacity, catalogue

from .clocks import grades_faster, same_family
from .fronts import declared, split
from .naming import CAVEATS, UNBLINDED, caveats

# Cores up to this many times as wide as the narrowest compete with it, as n = 256 does with n = 255.
WIDTH_TOLERANCE = 1.125
UNWIPED = "unwiped"
# The kinds of core that are left out unless `--allow` names them.
ALLOWANCES = (*(name for name in CAVEATS if name not in ("fixed", "superseded")), UNWIPED)


def narrowest(points: list[Row]) -> list[Row]:
    widest = WIDTH_TOLERANCE * min((point["n"] for point in points), default=0)
    return [point for point in points if point["n"] <= widest]


def from_family_of(target: str, points: Iterable[Row], rows: Iterable[Row]) -> list[Row]:
    """Each core once, from the device of the family that is most like `target`.

    A core is left out if one of the `rows` shows that it does not fit `target` itself.
    """

    def core(row: Row) -> str:
        return json.dumps([row[key] for key in ("reference", "n", "params", "options")], sort_keys=True)

    def unlikeness(point: Row) -> tuple[bool, bool, int, bool]:
        faster = grades_faster(point["target"], target)
        return point["timing_source"] != "routed", faster > 0, abs(faster), point["target"] != target

    too_large = {core(row) for row in rows if row["target"] == target and row["status"] == "no_fit"}
    family = [
        point
        for point in points
        if point["target"] == target
        or (same_family(point["target"], target) and core(point) not in too_large)
    ]
    return [min(same, key=unlikeness) for same in split(family, core).values()]


def unusual_kinds(point: Row, job: str) -> list[str]:
    """The ways in which a core is not what a plain request for `job` expects."""
    kinds = [kind for kind in caveats(point, job) if not (kind == "scaled" and declared(job).usually_scaled)]
    if point["constant_time"] is None:
        kinds.append("variable-time")
    if point["origin"] == "user":  # users know how their own designs guard secrets, so a note is enough
        return [kind for kind in kinds if kind != UNBLINDED]
    wipes = point["zeroized"] or point["params"].get("zeroize")
    return kinds if wipes or not _has_secrets(job) else [*kinds, UNWIPED]


def _has_secrets(job: str) -> bool:
    """A job whose package is no longer installed is assumed to."""
    return job not in jobs() or bool(jobs()[job].secrets)


def resources(target: str, capacity: Capacity | None) -> dict[str, float]:
    """What a part on `target` has, by result column."""
    if capacity is None:
        return {}
    counts: dict[str, float] = capacity._asdict()
    if (device := catalogue.describing(target)) and device.weights:
        counts["ffs"] = capacity.luts * device.weights.ffs_per_lut
    return counts
