"""Our side of a comparison: what has been simulated, synthesized and routed, or why not."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from .printed import Device, Point

STAGES = ("verify", "synth", "route")
ROUTING_TARGET = "ecp5-85k"
Row = dict[str, Any]


@dataclass(frozen=True)
class Ours:
    """One of our figures and how it was obtained; without a value, `how` says why there is none."""

    value: float | None
    how: tuple[str, ...]

    @classmethod
    def missing(cls, reason: str) -> "Ours":
        return cls(None, (reason,))


def derived(formula: Callable[..., float], *parts: Ours) -> Ours:
    for part in parts:
        if part.value is None:
            return part
    how = dict.fromkeys(each for part in parts for each in part.how)
    return Ours(formula(*(part.value for part in parts)), tuple(how))


@dataclass(frozen=True)
class Simulation:
    """One seeded input through the hardware. Without cycles, `reason` says what went wrong."""

    status: str  # as in a result row
    reason: str = ""
    simulator: str = ""
    compute_cycles: int | None = None


class Evidence:
    """Answers from what is stored, and remembers each question, so that the tables define the work."""

    def __init__(self, stage: str, *, vivado: bool = False) -> None:
        self.stage, self.vivado = stage, vivado
        self.simulations: dict[Point, Simulation] = {}
        self.wanted_simulations: dict[Point, None] = {}
        self.wanted_rows: dict[tuple[Point, str, str], None] = {}  # point, target, stage
        self._rows: dict[tuple[str, int, str, str], list[Row]] = {}

    def read(self, rows: Iterable[Row]) -> None:
        """Take result rows. Those with tool options of their own are another experiment's business."""
        self._rows.clear()
        for row in rows:
            if not row["options"] and row["seed"] in (None, 1):
                key = (row["design"], row["n"], _canonical(row["params"]), row["target"])
                self._rows.setdefault(key, []).append(row)

    def cycles(self, point: Point) -> Ours:
        self.wanted_simulations[point] = None
        found = self.simulations.get(point)
        if found is None:
            return Ours.missing("not attempted: the time budget ended before this simulation")
        if found.compute_cycles is None:
            return Ours.missing(_failure(found.status, found.reason))
        return Ours(found.compute_cycles, (f"simulated in {found.simulator}, one input",))

    def target(self, device: Device) -> str:
        return f"vivado:{device.part}" if self.vivado and device.part else device.target

    def resources(self, point: Point, device: Device) -> Row | Ours:
        """The row with the point's cell counts on or near `device`, or why there is none."""
        return self._row(point, self.target(device), "synth", lambda row: row["luts"] is not None)

    def routing_target(self, device: Device | None) -> str:
        return self.target(device) if device and self.vivado and device.part else ROUTING_TARGET

    def routed(self, point: Point, device: Device | None = None) -> Row | Ours:
        """The row with its routed Fmax: on the paper's own part if Vivado has it."""
        target = self.routing_target(device)
        return self._row(point, target, "route", lambda row: row["timing_source"] == "routed")

    def stored(self, point: Point, target: str) -> list[Row]:
        """The furthest stage first."""
        rows = self._rows.get((point.name, point.n, _canonical(point.design.params), target), [])
        return sorted(rows, key=lambda row: -STAGES.index(row["stage"] or "verify"))

    def _row(self, point: Point, target: str, stage: str, answers: Callable[[Row], bool]) -> Row | Ours:
        if STAGES.index(self.stage) < STAGES.index(stage):
            return Ours.missing(f"not run: it needs --stage {stage}")
        self.wanted_rows[point, target, stage] = None
        rows = self.stored(point, target)
        for row in rows:
            if answers(row):
                return row
        for row in rows:
            if row["status"] != "ok":
                return Ours.missing(_failure(row["status"], f"{row['reason']} ({target})"))
        work = "synthesis" if stage == "synth" else "routing"
        return Ours.missing(f"not attempted: the time budget ended before its {work} on {target}")


def measured(row: Row | Ours, column: str) -> Ours:
    """A column of a row that `Evidence` gave, labelled with the stage, the target and the tools."""
    if isinstance(row, Ours):
        return row
    tools = ", ".join(f"{name} {version}" for name, version in sorted((row["tools"] or {}).items()))
    stage = "routed on" if row["timing_source"] == "routed" else "synthesized for"
    return Ours(row[column], (f"{stage} {row['target']} ({tools})",))


def _failure(status: str, reason: str) -> str:
    kinds = {"timeout": "hit the time limit", "no_fit": "does not fit", "skipped": "ruled out"}
    return f"{kinds.get(status, f'FAILED with {status}')}: {reason}"


def _canonical(params: Mapping[str, Any]) -> str:
    return json.dumps(params, sort_keys=True)
