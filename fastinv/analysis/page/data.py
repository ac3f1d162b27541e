"""What the page shows, as JSON. Clocks and ranks are worked out here, by the code that `recommend` uses."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import pandas as pd

from fastinv.core.hashing import digest
from fastinv.results.columns import METRICS
from fastinv.results.frames import identity, result_rows
from fastinv.results.rows import Row
from fastinv.targets import catalogue

from ..candidates import WIDTH_TOLERANCE, from_family_of, resources, unusual_kinds
from ..clocks import at_clock, borrowed_clock_note, clock_on, routed_by_netlist
from ..commands import can_be_built, export_command, short_params
from ..figures.styles import Series, series
from ..fronts import SEED_COLUMNS, Group, groups, place_of, split
from ..naming import axis_label, caveats, count_note, number, remarks, seed_note, settings, spell, tool_names
from ..ranking import AIMS, Ranking
from ..weighting import Weighting, area_note
from .titles import MARK_MEANINGS, MARKS, job_title, target_title

# Figures from a clock that leaves out the wires. A reader may plot them, but they are never called the time.
_ESTIMATES = {
    "estimated_mhz": {"label": "Fmax without wires (MHz)", "heading": "MHz, no wires", "better": "more"},
    "estimated_time_us": {"label": "Time without wires (µs)", "heading": "µs, no wires", "better": "less"},
}


def page_data(df: pd.DataFrame, weights: Weighting = None) -> dict[str, Any]:
    """`weights` are those that `df` was loaded with."""
    rows, everything = result_rows(df), groups(df)
    builder = _GroupBuilder(rows, split((row for row in rows if row["status"] != "ok"), _key), weights)
    shown = []
    for job, own in split(everything, lambda group: group.job).items():
        points = [point for group in groups(df, job=job) for point in group.points]
        places = dict.fromkeys((each.n, each.target, each.curve) for each in own)
        shown += [builder.group(job, n, target, curve, points) for n, target, curve in places]
    return {
        "groups": shown,
        "titles": {
            "job": {group.job: job_title(group.job) for group in everything},
            "target": {group.target: target_title(group.target) for group in everything},
        },
        "marks": {
            name: {"label": label, "meaning": MARK_MEANINGS.get(name)} for name, label in MARKS.items()
        },
        "left_out": _left_out(rows, everything),
    }


@dataclass(frozen=True)
class _GroupBuilder:
    rows: list[Row]
    failed: dict[str, list[Row]]  # by `_key`
    weights: Weighting

    def group(self, job: str, n: int, target: str, curve: str, measured: list[Row]) -> Row:
        """The cores that `recommend` compares for this request. `measured` has all points of the job."""
        routed = routed_by_netlist(measured)
        wide_enough = (point for point in measured if n <= point["n"] <= WIDTH_TOLERANCE * n)
        points = [
            _with_clock(each, target, routed) for each in from_family_of(target, wide_enough, self.rows)
        ]
        ranking, unit = Ranking.of(points), points[0]["area_unit"]
        points = [point for point in points if place_of(point).curve == curve]
        ranks = {aim: {id(p): rank for rank, p in enumerate(ranking.order(points, aim))} for aim in AIMS}
        looks, listed = series(points, job), []
        seen = Counter[str]()  # two netlists of one point are two markers
        for index, look in enumerate(looks):
            for point in look.points:
                seen[key := _key(point)] += 1
                listed.append(
                    {"id": key if seen[key] == 1 else f"{key}-{seen[key]}", "series": index}
                    | {"rank": {aim: ranks[aim][id(point)] for aim in AIMS}, "cost": ranking.costs(point)}
                    | self._point(point, job, n, target, ranking)
                )
        metrics = {
            name: {"label": axis_label(name, job, unit), "heading": each.heading, "better": each.better}
            for name, each in METRICS.items()
        }
        return {
            "job": job,
            "n": n,
            "target": target,
            "curve": curve,
            "y": {"time": "time_us", "estimated time": "estimated_time_us"}.get(ranking.basis, "cycles"),
            "metrics": {
                name: each
                for name, each in (metrics | _ESTIMATES).items()
                if any(point[name] is not None for point in listed)
            },
            "praise": {aim: ranking.praise(aim).replace(" x ", " \N{MULTIPLICATION SIGN} ") for aim in AIMS},
            "area_unit": unit,
            "counted": count_note(job),
            "clock": ranking.caution or borrowed_clock_note(target, points),
            "weights": area_note(Group(job, n, target, None, points), self.weights),
            "seeds": seed_note(points),
            "remarks": remarks(points),
            "tools": tool_names(points),
            "series": list(map(_look, looks)),
            "points": listed,
        }

    def _point(self, point: Row, job: str, n: int, target: str, ranking: Ranking) -> Row:
        room = resources(target, catalogue.capacity(target))
        obstacles = unusual_kinds(point, job)
        obstacles += ["too-large"] if any((point[name] or 0) > room[name] for name in room) else []
        obstacles += [] if can_be_built(point) else ["removed"]
        runs = {_failure(row): row["reason"] for row in self.failed.get(_key(point), ())}
        notes = [f"{point['n']} bits"] if point["n"] != n else []
        notes += [f"measured on {point['target']}"] if point["target"] != target else []
        clock = []
        if point["routed_on"] not in (None, target):
            mhz = number(point["routed_mhz"])
            clock = [f"its clock comes from {point['routed_on']}, where it was routed at {mhz} MHz"]
        elif ranking.basis == "time" and not point["clock_mhz"]:
            clock = [ranking.assumption(point)]
        own = {name: point[name] for name in ("design", "origin", *METRICS, *_ESTIMATES, *SEED_COLUMNS)}
        return own | {
            "fmax_mhz": point["clock_mhz"],
            "bits": point["n"],
            "routed_on": point["routed_on"],
            "parameters": spell(settings(point | {"params": short_params(point)})),
            "marks": list(dict.fromkeys([*caveats(point, job), *obstacles])),
            "recommendable": not obstacles,
            "notes": [*notes, *runs],
            "remarks": [
                *notes,
                *clock,
                *(point["remarks"] or ()),
                *(f"{run} ({reason})" if reason else run for run, reason in runs.items()),
            ],
            "command": export_command(point),
        }


def _with_clock(point: Row, target: str, routed: dict[str, list[Row]]) -> Row:
    clock = clock_on(target, point, routed)
    is_estimate = point["timing_source"] == "estimated"
    estimates = (point["fmax_mhz"], point["time_us"]) if is_estimate else (None, None)
    # The spread over seeds belongs to the clock that was measured, and not to one that is derived from it.
    spread = {} if clock.mhz == point["fmax_mhz"] else dict.fromkeys(SEED_COLUMNS[1:])
    return at_clock(point, clock) | dict(zip(_ESTIMATES, estimates, strict=True)) | spread


def _look(each: Series) -> Row:
    about = "; ".join(filter(None, [each.origin, each.note]))
    look = {name: getattr(each, name) for name in ("colour", "edge", "shape", "fill")}
    return look | {"name": f"{each.design} ({about})" if about else each.design}


def _key(row: Row) -> str:
    """Names a point in a link. Its seeds share it, and so does a later report of the same point."""
    return digest(repr((row["reference"], identity(row))))[:8]


def _failure(row: Row) -> str:
    run = "another run" if row["seed"] is None else f"seed {row['seed']}"
    return f"{run}: {row['status']}"


def _left_out(rows: list[Row], charted: list[Group]) -> list[tuple[str, ...]]:
    """The cells of each point that no chart shows, with the cause."""
    keys = {_key(point) for group in charted for point in group.points}
    lines = []
    for row in rows:
        if _key(row) not in keys:
            status = "unsound" if row["status"] == "ok" and row["sound"] is False else row["status"]
            reason = row["reason"] or f"measured as far as stage {row['stage']}"
            lines.append((row["design"], str(row["n"]), spell(settings(row)), row["target"], status, reason))
    return list(dict.fromkeys(lines))
