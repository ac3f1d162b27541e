"""What the test has shown of one operand."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from tabulate import tabulate

from .statistics import Floats, reached_by_all, threshold

_SHOWN_REGISTERS, _SHOWN_SPANS = 8, 6


class Register(NamedTuple):
    """A register or a part of a memory that leaks, in the cycle in which it leaks most."""

    name: str
    cycle: int
    toggles: float  # the mean of the fixed group, less that of the random group
    t: float


@dataclass(frozen=True)
class OperandTest:
    name: str
    t: list[Floats] = field(repr=False)  # of each run, by cycle. A second is made only if the first crosses.
    registers: list[Register] = field(default_factory=list)  # the largest difference in toggles first
    public_from: int | None = None  # the cycle from which the core holds a public output of this secret
    has_twin: bool = False  # if so, t compares it with the fixed value from then on; if not, t is 0 there

    @property
    def cycles(self) -> int:
        return max(map(len, self.t))

    @property
    def threshold(self) -> float:
        return threshold(len(self.t[0]))

    @property
    def max_t(self) -> float:
        """The largest |t| that every run reaches, in the same cycle and direction."""
        return float(reached_by_all(self.t).max())

    @cached_property
    def leaking_cycles(self) -> list[int]:
        return np.flatnonzero(reached_by_all(self.t) > self.threshold).tolist()

    @property
    def leaks(self) -> bool:
        return bool(self.leaking_cycles)

    @property
    def spans(self) -> list[tuple[int, int]]:
        """The first and the last cycle of each stretch of leaking cycles."""
        cycles = np.array(self.leaking_cycles)
        stretches = np.split(cycles, np.flatnonzero(np.diff(cycles) > 1) + 1) if self.leaks else []
        return [(int(each[0]), int(each[-1])) for each in stretches]

    @property
    def note(self) -> str | None:
        if self.public_from is None:
            return None
        held = f"From cycle {self.public_from:,} on, the core holds a public output that follows from it"
        if self.has_twin:
            return f"{held}. There the fixed value is compared with another that gives the same output."
        return f"{held}. Those {max(0, self.cycles - self.public_from):,} cycles are NOT TESTED."

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "leaks": self.leaks,
            "max_t": self.max_t,
            "threshold": self.threshold,
            "max_t_of_each_run": [float(abs(t).max()) for t in self.t],
            "cycles": self.cycles,
            "leaking_cycles": len(self.leaking_cycles),
            "leaking_spans": self.spans,
            "registers": [register._asdict() for register in self.registers],
            "note": self.note,
        }

    def __str__(self) -> str:
        reached = f"|t| reaches {self.max_t:.1f}{' in both runs' if len(self.t) > 1 else ''}"
        figures = f"{reached}, against a threshold of {self.threshold:g}"
        verdict = f"LEAKS in {len(self.leaking_cycles):,} of" if self.leaks else "no leak found in"
        lines = [f"{self.name}: {verdict} {self.cycles:,} cycles; {figures}"]
        lines += [f"  {self.note}"] if self.note else []
        if spans := [f"{first}-{last}" if last > first else str(first) for first, last in self.spans]:
            shown = [*spans[:_SHOWN_SPANS], *(["..."] if len(spans) > _SHOWN_SPANS else [])]
            lines.append(f"  cycles {', '.join(shown)}")
        if self.registers:
            headings = ("leaks most", "in cycle", "toggles, fixed - random", "t")
            table = tabulate(self.registers[:_SHOWN_REGISTERS], headings, floatfmt="+.2f")
            lines += [f"  {line}" for line in table.splitlines()]
        return "\n".join(lines)
