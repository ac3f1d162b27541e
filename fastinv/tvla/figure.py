"""t against time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from fastinv.analysis.figures.drawing import INK, Scale, set_title
from fastinv.analysis.figures.layout import compose
from fastinv.analysis.figures.legend import Entry, Legend
from fastinv.analysis.figures.styles import Size
from fastinv.analysis.naming import printable
from fastinv.core import InputError, ceil_div

from .findings import OperandTest

_RUNS: list[dict[str, Any]] = [{"color": "#0072b2", "linewidth": 0.6}, {"color": "#e69f00", "linewidth": 0.4}]
_THRESHOLD: dict[str, Any] = {"color": INK, "linewidth": 0.7, "linestyle": "--"}
_LEAK: dict[str, Any] = {"color": "#cc3311", "marker": "|", "markersize": 5, "linestyle": "none"}
_PUBLIC: dict[str, Any] = {"color": "#e5e5e5", "linewidth": 6, "solid_capstyle": "butt"}
_MOST_POINTS = 2000  # of a line; a longer trace is drawn by its extremes


def draw(caption: str, tests: Sequence[OperandTest], ax: Axes | None, size: Size) -> Figure:
    if ax is not None and len(tests) > 1:
        raise InputError(f"ax holds one operand; name one of {', '.join(each.name for each in tests)}")
    return compose([_Panel(each, printable(caption)) for each in tests], ax, size)


@dataclass(frozen=True)
class _Panel:
    test: OperandTest
    caption: str

    def draw(self, ax: Axes, width: float) -> None:
        test, cycles = self.test, max(map(len, self.test.t))
        step = ceil_div(cycles, _MOST_POINTS)
        for t, look in zip(test.t, _RUNS, strict=False):
            starts = np.arange(0, len(t), step)
            extremes = np.column_stack([np.minimum.reduceat(t, starts), np.maximum.reduceat(t, starts)])
            ax.plot(starts.repeat(2), extremes.ravel(), **look)
        if test.public_from is not None:
            ax.axvspan(test.public_from, cycles, color=_PUBLIC["color"], linewidth=0)
        for level in (-test.threshold, test.threshold):
            ax.axhline(level, **_THRESHOLD)
        top = 1.2 * max(test.threshold, *(abs(t).max() for t in test.t))
        marked = np.unique(np.array(test.leaking_cycles, int) // step) * step
        ax.plot(marked, np.full(len(marked), -0.94 * top), **_LEAK)
        Scale(-0.01 * cycles, 1.01 * cycles, log=False).apply(ax, "x", "Cycle", width)
        Scale(-top, top, log=False).apply(ax, "y", "Welch's t", 0.6 * width)
        leaking = len(test.leaking_cycles)
        verdict = f"leaks in {leaking:,} of {cycles:,} cycles" if leaking else "no leak found"
        set_title(ax, f"{test.name}: {verdict}", width)

    def legend(self, room: float) -> Legend:
        entries = [Entry(f"run {number + 1}", _RUNS[number]) for number in range(len(self.test.t))]
        entries.append(Entry(f"±{self.test.threshold:g}", _THRESHOLD))
        entries += [Entry("both cross", _LEAK)] if self.test.leaking_cycles else []
        if self.test.public_from is not None:
            treated = "against a twin" if self.test.has_twin else "not tested"
            entries.append(Entry(f"public output: {treated}", _PUBLIC))
        return Legend([entries], f"{self.caption}. Simulated toggles, without glitches.", room)

    def label(self, ax: Axes) -> None:
        """The legend names the lines."""
