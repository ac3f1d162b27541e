"""Our side of a comparison: what has been simulated, synthesized and routed, or why not."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from fastinv.core import registry
from fastinv.core.design import arguments
from fastinv.results.rows import Row
from fastinv.results.stages import rank
from fastinv.results.status import Cause, Status
from fastinv.targets import operators
from fastinv.targets.catalogue import capacity

ROUTING_TARGET = "ecp5-85k"
NOT_ATTEMPTED = "not attempted"
SHIPPED = ", shipped"  # ends the label of a figure that this run did not measure
LIMITS: dict[str, str] = {
    Status.TIMEOUT: "hit the time limit",
    Cause.OUT_OF_MEMORY: "hit the memory limit",
    Status.NO_FIT: "does not fit",
}


def outcome(row: Row) -> str | None:
    """The row's status, except that a tool which fills its memory has met a limit and not failed."""
    return row["cause"] if row.get("cause") == Cause.OUT_OF_MEMORY else row.get("status")


@dataclass(frozen=True)
class Ours:
    """One of our figures and how it was obtained; without a value, `how` says why there is none."""

    value: float | None
    how: tuple[str, ...]
    failed: bool = False  # a tool failed or the hardware is wrong, which is more than meeting a limit

    @classmethod
    def missing(cls, reason: str, *, failed: bool = False) -> "Ours":
        return cls(None, (reason,), failed)


def derived(formula: Callable[..., float], *parts: Ours) -> Ours:
    for part in parts:
        if part.value is None:
            return part
    how = dict.fromkeys(each for part in parts for each in part.how)
    return Ours(formula(*(part.value for part in parts)), tuple(how))


@dataclass(frozen=True)
class Point:
    """A design point by name, so that it can be a dictionary key."""

    name: str
    n: int
    settings: tuple[tuple[str, Any], ...] = ()

    @classmethod
    def of(cls, name: str, n: int, **params: Any) -> "Point":
        return cls(name, n, tuple(sorted(params.items())))

    @property
    def design(self) -> Any:
        """Untyped, because each paper's module reads what only its own family has."""
        return _design(self)

    def __str__(self) -> str:
        return arguments(self.name, self.n, dict(self.settings))


@cache
def _design(point: Point) -> Any:
    return registry.design(point.name, n=point.n, **dict(point.settings))


@dataclass(frozen=True)
class Device:
    """A paper's device, and the nearest that we can measure."""

    name: str
    target: str  # for the open tools
    part: str | None = None  # for Vivado, if it knows the family
    luts_per_slice: int = 4  # as in FELIX's ENS, which the `area` of a result follows


@dataclass(frozen=True)
class Question:
    point: Point
    stage: str
    target: str = ROUTING_TARGET

    @property
    def missing_library(self) -> str | None:
        """The target's cell library, if it is not in the current folder."""
        kind, _, file = self.target.partition(":")
        return file if kind == "asic" and not Path(file).is_file() else None


class Evidence:
    """Looks up measurements in `rows`, and records each lookup, so that the tables define what is run.

    `stage` is the last that this run may measure. Shipped rows can go further.
    """

    def __init__(self, stage: str, *, vivado: bool = False) -> None:
        self.stage, self.vivado = stage, vivado
        self.rows: dict[Question, Row] = {}
        self.questions: dict[Question, None] = {}  # in the order of asking

    def cycles(self, point: Point) -> Ours:
        row = self._answer(Question(point, "verify"))
        if isinstance(row, Ours):
            return row
        return Ours(row["compute_cycles"], (_label("simulated", row, [row["simulator"], "one input"]),))

    def target(self, device: Device) -> str:
        return f"vivado:{device.part}" if self.vivado and device.part else device.target

    def routing_target(self, device: Device | None) -> str:
        return self.target(device) if device and self.vivado and device.part else ROUTING_TARGET

    def resources(self, point: Point, device: Device) -> Row | Ours:
        """The row with the point's cell counts on or near `device`, or why there is none."""
        packs_slices = self.vivado and device.part and self.stage == "route"
        return self._answer(Question(point, "route" if packs_slices else "synth", self.target(device)))

    def routed(self, point: Point, device: Device | None = None) -> Row | Ours:
        """The row with its routed Fmax: on the paper's own part if Vivado has it."""
        question = Question(point, "route", self.routing_target(device))
        if device and question.target != self.target(device) and (reason := self._excess(point, device)):
            self.rows[question] = {"stage": "route", "status": Status.NO_FIT, "reason": reason}
        return self._answer(question)

    def estimated_mhz(self, point: Point, target: str) -> Ours:
        """The clock that a target without a router gives after synthesis."""
        return measured(self._answer(Question(point, "synth", target)), "fmax_mhz")

    def _excess(self, point: Point, device: Device) -> str | None:
        """Why the point cannot fit the ECP5, if its synthesis for the paper's family shows that already.

        Digits of 17, 33 and 65 bits split into as many 18 x 18 multipliers as into Xilinx's.
        """
        room = capacity(ROUTING_TARGET)
        dsps = self.rows.get(Question(point, "synth", device.target), {}).get("dsps") or 0
        if room and dsps > room.dsps:
            return f"it needs more than the part's {room.dsps} DSP blocks, by its count for {device.target}"
        return None

    def _answer(self, question: Question) -> Row | Ours:
        stage, target = question.stage, question.target
        self.questions[question] = None
        row = self.rows.get(question, {})
        if (status := outcome(row)) and status != Status.OK:
            kind = LIMITS.get(status, f"FAILED with {status}")
            place = "" if row["stage"] == "verify" else f" on {target}"
            reason = f"{kind}{place}{' in the shipped run' * bool(row.get('shipped'))}: {row['reason']}"
            return Ours.missing(reason, failed=status not in LIMITS)
        if row.get("stage") == stage:
            return row
        if rank(self.stage) < rank(stage):
            return Ours.missing(f"not run: it needs --stage {stage}")
        if library := question.missing_library:
            return Ours.missing(f"not run: it needs {library} in the current folder")
        work = {"verify": "simulation", "synth": f"synthesis for {target}", "route": f"routing on {target}"}
        return Ours.missing(f"{NOT_ATTEMPTED}: the time budget ended before its {work[stage]}")


def measured(row: Row | Ours, column: str) -> Ours:
    """A column of a row that `Evidence` gave, labelled with the stage, the target, the tools and options."""
    if isinstance(row, Ours):
        return row
    if row[column] is None:
        return Ours.missing(f"the measurement on {row['target']} has no {column}")
    if row["timing_source"] == "routed":
        work = "routed on"
    elif column == "fmax_mhz":
        work = "estimated without wires for"
    elif any(remark.startswith(operators.REMARK) for remark in row.get("remarks") or ()):
        work = "synthesized operator by operator for"
    else:
        work = "synthesized for"
    details = [f"{name} {version}" for name, version in sorted(row["tools"].items()) if name != "amaranth"]
    details += [f"{name}={value}".lower() for name, value in (row.get("options") or {}).items()]
    return Ours(row[column], (_label(f"{work} {row['target']}", row, details),))


def _label(work: str, row: Row, details: list[str]) -> str:
    return f"{work} ({', '.join(details)})" + SHIPPED * bool(row.get("shipped"))
