"""How one measured core does against the requirements, in figures and in words."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

from fastinv.analysis.candidates import UNWIPED, resources
from fastinv.analysis.clocks import (
    MOST_SPEED_UP,
    PER_SPEED_GRADE,
    Clock,
    at_clock,
    grades_faster,
    speed_grade,
)
from fastinv.analysis.naming import CAVEATS, UNBLINDED, caveats, number
from fastinv.results.rows import Row
from fastinv.targets import catalogue

from .requirements import Requirements, metric_of

_SHARED_BY_COPIES = ("luts", "ffs", "dsps", "brams", "slices", "gates", "area")


@dataclass(frozen=True)
class Assessment:
    measured: Row
    clock: Clock
    target: str  # the user's; the core may have been measured on another device of its family
    wanted: Requirements

    @cached_property
    def point(self) -> Row:
        """The row of the answer, with its times at the clock that is planned with."""
        point, copies = at_clock(self.measured, self.clock, self.wanted.clock_mhz), self._copies()
        total = copies * point["throughput"] if copies and point["throughput"] else None
        return point | {"needs_mhz": self._needed_mhz(), "copies": copies, "total_throughput": total}

    @cached_property
    def misses(self) -> dict[str, float]:
        """For each limit that is missed, and for a clock that is out of reach, the factor by which it is."""
        factors = self.wanted.missed_limits(self._figures)
        if self.wanted.clock_mhz and self.wanted.clock_mhz > self.clock.ceiling.mhz:
            factors["clock_mhz"] = self.wanted.clock_mhz / self.clock.ceiling.mhz
        return factors

    @property
    def fits(self) -> bool:
        return self.wanted.admits(self.measured) and not self.misses

    @cached_property
    def distance(self) -> float:
        """The product of the factors by which the limits are missed.

        A core that was never routed misses every deadline, but one that needs 100 MHz is nearer than one that
        needs 2,000. So for this figure alone it gets a guessed clock, well below the highest possible.
        """
        if self.point["clock_mhz"] or math.isinf(self.clock.ceiling.mhz):
            return math.prod(self.misses.values())
        guess = replace(self.clock, mhz=self.clock.ceiling.mhz / MOST_SPEED_UP)
        return math.prod(replace(self, clock=guess).misses.values())

    @property
    def may_fit(self) -> bool:
        """Whether all that is lacking is a routed clock, and the clock that it needs is plausible."""
        return self.wanted.admits(self.measured) and not self.fits and self.distance == 1

    def notes(self) -> list[str]:
        return [*self._kind_notes(), *self._limit_notes(), *self._clock_notes(), *self._device_notes()]

    @property
    def _worst_cycles(self) -> float:
        """`cycles` is a mean for a variable-time core, and a deadline must hold for every input."""
        return float(max(self.measured["cycles"], self.measured["max_cycles"] or 0))

    @cached_property
    def _figures(self) -> Row:
        """What the limits are compared with."""
        mhz = self.point["clock_mhz"]
        time_us = self._worst_cycles / mhz if mhz else None
        return self.point | {"time_us": time_us, "fmax_mhz": self.clock.mhz or mhz}

    def _needed_mhz(self) -> float | None:
        """The lowest clock that meets both the deadline and the throughput."""
        clocks = []
        if time_us := self.wanted.limits.get("max_time_us"):
            clocks.append(self._worst_cycles / time_us)
        if (rate := self.wanted.limits.get("min_throughput")) and self.measured["interval"]:
            clocks.append(rate * self.measured["interval"] / 1e6)
        return max(clocks, default=None)

    def _copies(self) -> int | None:
        """How many fit within the user's limits and the part, if either bounds their number."""
        room = resources(self.target, self.wanted.capacity or catalogue.capacity(self.target))
        limits = {name: self.wanted.limits.get(f"max_{name}", room.get(name)) for name in _SHARED_BY_COPIES}
        used = [(limit, self.measured[name]) for name, limit in limits.items() if limit is not None]
        return min((int(limit // each) for limit, each in used if each), default=None)

    def _kind_notes(self) -> list[str]:
        point, wanted, notes = self.measured, self.wanted, []
        if point["n"] > wanted.n:
            notes.append(f"a {point['n']}-bit core, which also takes {wanted.n}-bit operands")
        words = CAVEATS | {
            "scaled": f"result scaled by 2^{point['scale_bits']}",
            UNWIPED: "not shown to wipe its operands",
        }
        missing = wanted.missing_allowances(point)
        kinds = [*caveats(point, wanted.job), *missing, *([] if point["zeroized"] else [UNWIPED])]
        kinds += [UNBLINDED] if wanted.blind and not point["blinded"] else []
        for kind in dict.fromkeys(kinds):
            notes.append(f"{words[kind]}: needs --allow {kind}" if kind in missing else words[kind])
        return notes + (["blinded: takes random numbers from the host"] if point["blinded"] else [])

    def _limit_notes(self) -> list[str]:
        notes = []
        for name, limit in self.wanted.limits.items():
            if name not in self.misses:
                continue
            metric = metric_of(name)
            if (value := self._figures[metric.name]) is not None:
                unit = metric.heading.rpartition("(")[2].rstrip(")") or metric.name
                if metric.name == "time_us" and self._worst_cycles > self.measured["cycles"]:
                    unit += " in the worst case"
                side = "over" if name.startswith("max_") else "under"
                notes.append(f"{number(value)} {unit}, {side} the limit of {number(limit)}")
            elif self.point["clock_mhz"] or not metric.rests_on("fmax_mhz"):
                notes.append(f"{metric.name} was not measured on {self.measured['target']}")
        return notes

    def _clock_notes(self) -> list[str]:
        """Unless the core was routed in the user's family, set the clock it needs beside the one it has."""
        wanted, routed, notes = self.wanted, self.clock.routed, []
        if "clock_mhz" in self.misses:
            notes.append(f"{self.clock.ceiling.reason}, under your clock")
        if routed is self.measured or not (wanted.has_deadline or wanted.clock_mhz):
            return notes
        if needed := self.point["needs_mhz"]:
            notes.append(f"needs {number(needed)} MHz")
        if routed is None:
            return [*notes, "no reliable routed clock" + ("" if wanted.clock_mhz else ": give --clock-mhz")]
        only = "only " if routed["fmax_mhz"] < self.point["clock_mhz"] else ""
        return [*notes, f"routed at {only}{number(routed['fmax_mhz'])} MHz on {routed['target']}"]

    def _device_notes(self) -> list[str]:
        """How the device that was measured differs from the user's."""
        measured_on, notes = self.measured["target"], []
        theirs, users = catalogue.capacity(measured_on), self.wanted.capacity
        if theirs and users and theirs != users:
            size = "larger" if theirs > users else "smaller"
            notes.append(f"measured on {measured_on}, a {size} device of the family")
        if self.clock.routed is self.measured and (steps := grades_faster(measured_on, self.target)):
            note = f"routed at speed grade {speed_grade(measured_on)}, not {speed_grade(self.target)}"
            notes.append(
                f"{note}, so {PER_SPEED_GRADE**steps:.0%} of that clock is assumed" if steps > 0 else note
            )
        return notes
