"""The best measured cores for a job within a budget."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import gmpy2
import pandas as pd

from fastinv.core import NOMINAL_COUNT
from fastinv.core.errors import FastinvError, InputError, unknown
from fastinv.core.numbers import parse_number
from fastinv.results.columns import METRICS
from fastinv.results.frames import reframe, result_rows
from fastinv.results.rows import Row
from fastinv.targets.catalogue import DEFAULT_TARGET, registered
from fastinv.targets.catalogue import target as find_target

from .fronts import Group, declared, groups, pareto
from .naming import CAVEATS, caveats, export_command, number, printable, seed_note, tool_names
from .sources import Source, Weighting, load
from .tables import Section, as_text, summary

ALLOWANCES = tuple(name for name in CAVEATS if name not in ("fixed", "superseded"))
_WIDER = 1.125  # cores this much wider than the narrowest that will do compete too, as n=256 does for 255
_NEAREST = 3


@dataclass(frozen=True)
class Need:
    job: str
    n: int
    modulus: int | None
    allow: frozenset[str]
    limits: dict[str, float]

    def takes_modulus(self, point: Row) -> bool:
        if point["modulus"] == "fixed":
            return self.modulus is not None and hex(self.modulus) in point["params"].values()
        return point["modulus"] != "prime" or self.modulus is None or gmpy2.is_prime(self.modulus)

    def objections(self, point: Row) -> list[str]:
        """The caveats of a point that the user has not accepted."""
        accepted = {*self.allow, "fixed"}
        accepted |= {"prime"} if self.modulus else set()
        accepted |= {"scaled"} if declared(self.job).usually_scaled else set()
        unproven = ["variable-time"] if point["constant_time"] is None else []
        return [name for name in caveats(point, self.job) + unproven if name not in accepted]

    def missed(self, point: Row) -> dict[str, float]:
        """The limits that a point misses, each with the factor by which it does."""
        factors = {}
        for name, limit in self.limits.items():
            value = point[name[4:]]
            low, high = (value, limit) if name.startswith("max_") else (limit, value)
            if value is None or low > high:
                factors[name] = math.inf if value is None else low / high if high else low + 1
        return factors

    def distance(self, point: Row) -> float:
        return math.prod(self.missed(point).values())


def recommend(
    source: Source = None,
    *,
    job: str = "inverse",
    n: int | None = None,
    modulus: int | str | None = None,
    target: str | None = None,
    allow: Iterable[str] = (),
    weights: Weighting = None,
    **limits: float | None,
) -> pd.DataFrame:
    """The front of the cores that meet the budget, best area x time first, each with its `export` command.

    A limit is `max_` or `min_` and any metric, as in `max_luts=4000`.
    Only sound constant-time cores that do exactly `job` count, unless `allow` names one of `ALLOWANCES`.
    If none meets the budget, the nearest are returned, with `fits` false and the cause in `notes`.
    """
    need = _need(job, n, modulus, allow, {name: limit for name, limit in limits.items() if limit is not None})
    df = load(source, weights=weights)
    measured = groups(df, job=job, unsound="unsound" in need.allow)
    group, elsewhere = _candidates(measured, need, target)
    suitable = [point for point in group.points if not need.objections(point)]
    if fitting := [point for point in suitable if not need.missed(point)]:
        chosen = sorted(pareto(fitting, group.axes), key=group.cost)
    else:
        chosen = sorted(suitable or group.points, key=lambda p: (need.distance(p), group.cost(p)))[:_NEAREST]
    picks = _picks(chosen, group) if fitting else {}
    rows = [
        point
        | {"fits": bool(fitting), "pick": ", ".join(k for k, v in picks.items() if v is point) or None}
        | {"notes": _notes(point, need), "export": export_command(point)}
        for point in chosen
    ]
    result = reframe(rows, df)
    result.attrs = {"job": job, "n": need.n, "other_targets": elsewhere}
    return result


def advice(recommended: pd.DataFrame) -> str:
    """What `recommend` returned, for a terminal."""
    points = result_rows(recommended)
    first = points[0]
    group = Group(
        recommended.attrs["job"], recommended.attrs["n"], first["target"], first["timing_source"], points
    )
    lead = "Best cores" if first["fits"] else "Nothing fits. Nearest cores"
    title = ", ".join(filter(None, [f"{lead}: {group.title}", seed_note(points)]))
    cells = [{"#": place} | summary(point) | {"notes": None} for place, point in enumerate(points, 1)]
    shared = [note for note in first["notes"] if all(note in point["notes"] for point in points)]
    shared *= len(points) > 1
    lines = [""]
    for place, point in enumerate(points, 1):
        remarks = filter(None, [point["pick"], *(note for note in point["notes"] if note not in shared)])
        said = filter(None, ["; ".join(remarks), point["export"]])
        lines += [f"{'' if i else place:>2}  {text}" for i, text in enumerate(said)]
    lines += ["", *(f"For each: {note}." for note in shared)]
    if declared(group.job).count:
        lines.append(f"Cycles and times are those of {NOMINAL_COUNT:,} {declared(group.job).counted}.")
    if not group.timing_source:
        lines.append("No Fmax was measured, so these are ranked by cycles, not by time.")
    if tools := tool_names(points):
        lines.append(f"Measured with {tools}.")
    if others := recommended.attrs["other_targets"]:
        lines.append(f"Also measured on {', '.join(others)}; choose with --target.")
    return "\n".join([as_text(Section.of(title, points, cells)), *map(printable, lines)]).rstrip()


def _need(
    job: str, n: int | None, modulus: int | str | None, allow: Iterable[str], limits: dict[str, float]
) -> Need:
    try:
        value = parse_number(modulus) if isinstance(modulus, str) else modulus and int(modulus)
    except InputError as error:
        raise InputError(f"modulus: {error}") from None
    if value is not None:
        declared(job).check_modulus(value)
        if n is not None and n < value.bit_length():
            raise InputError(f"the modulus has {value.bit_length()} bits, more than n = {n}")
        n = n or value.bit_length()
    if n is None:
        raise InputError("give the width or the modulus, as in --n 256 or --modulus p256")
    if n < 2:
        raise InputError(f"n = {n} must be at least 2")
    for name, limit in limits.items():
        if name not in (known := [f"{side}_{metric}" for side in ("max", "min") for metric in METRICS]):
            raise unknown("limit", name, known)
        if not limit >= 0:
            raise InputError(f"{name} = {limit} must be 0 or more")
    allowed = frozenset(
        name.strip() for each in ([allow] if isinstance(allow, str) else allow) for name in each.split(",")
    )
    if strange := sorted(allowed - set(ALLOWANCES)):
        raise unknown("allowance", strange[0], ALLOWANCES)
    return Need(job, n, value, allowed, limits)


def _candidates(measured: list[Group], need: Need, target: str | None) -> tuple[Group, list[str]]:
    """The points of one target and timing source that are wide enough, and the other targets with any."""
    if target is not None and target not in {group.target for group in measured}:
        target = find_target(target).name
    wide = [
        point
        for group in measured
        for point in group.points
        if point["n"] >= need.n and need.takes_modulus(point)
    ]
    here = [point for point in wide if target in (None, point["target"])]
    if not here:
        raise _unmeasured(measured, need, target)
    suitable = [point for point in here if not need.objections(point)] or here
    widest = _WIDER * min(point["n"] for point in suitable)

    def preference(point: Row) -> tuple[bool, bool, bool, int, str]:
        source, name = point["timing_source"], point["target"]
        order = list(registered()).index(name) if name in registered() else -1
        return source != "routed", source is None, name != DEFAULT_TARGET, -order, name

    first = min((point for point in suitable if point["n"] <= widest), key=preference)
    place = first["target"], first["timing_source"]
    points = [p for p in here if p["n"] <= widest and (p["target"], p["timing_source"]) == place]
    others = {p["target"] for p in wide if p["n"] <= widest and not need.objections(p)} - {place[0]}
    return Group(need.job, need.n, *place, points), sorted(others)


def _unmeasured(measured: list[Group], need: Need, target: str | None) -> FastinvError:
    widths: dict[str, set[int]] = {}
    for group in measured:
        widths.setdefault(group.target, set()).add(group.n)
    found = "; ".join(
        f"{name} at n = {', '.join(map(str, sorted(ns)))}" for name, ns in sorted(widths.items())
    )
    return FastinvError(
        f"no {need.job} core of {need.n} bits or more{' for this modulus' if need.modulus else ''} "
        f"was measured{f' on {target}' if target else ''} (measured: {found or 'none'}); "
        "measure some with `fastinv sweep`, and name its results folder here"
    )


def _picks(chosen: list[Row], group: Group) -> dict[str, Row]:
    timed = group.timing_source is not None
    return {
        f"best area x {'time' if timed else 'cycles'}": chosen[0],
        "smallest": min(chosen, key=lambda point: point["area"]),
        "fastest" if timed else "fewest cycles": min(chosen, key=lambda point: point[group.axes[1]]),
    }


def _notes(point: Row, need: Need) -> list[str]:
    notes = [f"a {point['n']}-bit core, which also takes {need.n}-bit operands"] * (point["n"] > need.n)
    objections = need.objections(point)
    for name in dict.fromkeys(caveats(point, need.job) + objections):
        text = f"result scaled by 2^{point['scale_bits']}" if name == "scaled" else CAVEATS[name]
        notes.append(f"{text}: needs --allow {name}" if name in objections else text)
    for name in need.missed(point):
        metric, side = METRICS[name[4:]], "over" if name.startswith("max_") else "under"
        if (value := point[metric.name]) is None:
            notes.append(f"{metric.name} was not measured on {point['target']}")
        else:
            unit = metric.heading.rpartition("(")[2].rstrip(")") or metric.name
            notes.append(f"{number(value)} {unit}, {side} the limit of {number(need.limits[name])}")
    return notes
