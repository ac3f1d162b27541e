"""What `explain` finds, and how it is printed."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from tabulate import tabulate

Resources = dict[str, float]  # by the names of the result columns: luts, ffs, dsps, brams, or area in cells

_HEADINGS = {"luts": "LUTs", "ffs": "FFs", "dsps": "DSPs", "brams": "BRAMs", "area": "Area", "gates": "Gates"}
_FIGURES = _HEADINGS | {"cycles": "Cycles", "fmax_mhz": "MHz", "time_us": "Time (us)", "atp": "Area x time"}
_DELAYS = {"logic_ns": "Logic (ns)", "routing_ns": "Routing (ns)"}


@dataclass(frozen=True)
class PathStep:
    """The neighbouring cells on the critical path that come from one line of one module."""

    module: str
    source: str | None  # `file:line`
    cells: int
    logic_ns: float
    routing_ns: float | None  # of the wires that lead to these cells; None on a target that is not routed

    @property
    def delay_ns(self) -> float:
        return self.logic_ns + (self.routing_ns or 0)


@dataclass(frozen=True)
class Explanation:
    point: str
    target: str
    figures: dict[str, float]  # the columns of the point's row
    modules: dict[str, Resources]  # each without its submodules; together they are the row's resources
    path: list[PathStep]  # empty if no tool gave one
    signals: list[str]  # those on the path that kept their names
    busy_cycles: dict[str, int]  # of each unit, for a design that says so
    remarks: list[str]  # what the figures leave out

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def __str__(self) -> str:
        return "\n\n".join([f"{self.point} on {self.target}", *self._sections()])

    def _sections(self) -> Iterator[str]:
        yield ", ".join(
            f"{name} {_shown(self.figures[x])}" for x, name in _FIGURES.items() if self.figures.get(x)
        )
        if self.modules:
            yield self._module_table()
        if self.path:
            yield self._path_table()
        if self.busy_cycles:
            cycles = self.figures["cycles"]
            busy = [[unit, count, f"{count / cycles:.0%}"] for unit, count in self.busy_cycles.items()]
            yield _table(["Unit", "Busy cycles", "Of all cycles"], busy)
        if self.remarks:
            yield _notes(self.remarks)

    def _used_resources(self) -> list[str]:
        return [x for x in _HEADINGS if any(each.get(x) for each in self.modules.values())]

    def _module_table(self) -> str:
        used = self._used_resources()
        rows = [[name, *(each.get(x, 0) for x in used)] for name, each in self.modules.items()]
        total = ["All", *(self.figures[x] for x in used)]
        return _table(["Module", *map(_HEADINGS.__getitem__, used)], [*rows, total])

    def _path_table(self) -> str:
        timed = [x for x in _DELAYS if getattr(self.path[0], x) is not None]

        def line(module: str, source: str | None, steps: Sequence[PathStep]) -> list[Any]:
            delays = (sum(getattr(step, x) for step in steps) for x in timed)
            return [module, source, sum(step.cells for step in steps), *(f"{ns:.2f}" for ns in delays)]

        rows = [*(line(step.module, step.source, [step]) for step in self.path), line("All", None, self.path)]
        table = _table(["Critical path", "Source", "Cells", *map(_DELAYS.__getitem__, timed)], rows)
        return f"{table}\n{_wrapped('Signals: ' + ', '.join(self.signals))}" if self.signals else table

    def differences(self, other: "Explanation") -> str:
        """This point, A, beside another, B: their figures, the modules that differ, and their paths."""
        both = [x for x in _FIGURES if self.figures.get(x) or other.figures.get(x)]
        pairs = [(_FIGURES[x], self.figures.get(x), other.figures.get(x)) for x in both]
        figures = [[name, a, b, f"{b / a:.2f}x" if a and b is not None else ""] for name, a, b in pairs]
        used = list(dict.fromkeys([*self._used_resources(), *other._used_resources()]))
        modules = []
        for name in self.modules | other.modules if self.modules and other.modules else ():
            in_a, in_b = self.modules.get(name, {}), other.modules.get(name, {})
            if any(changes := [in_b.get(x, 0) - in_a.get(x, 0) for x in used]):
                modules.append([name, *(_signed(change) for change in changes)])
        sections = [
            f"A: {self.point} on {self.target}\nB: {other.point} on {other.target}",
            _table(["", "A", "B", "B / A"], figures),
            _table(["Module, B - A", *map(_HEADINGS.__getitem__, used)], modules) if modules else "",
            *(f"{name}:\n{each._path_table()}" for name, each in (("A", self), ("B", other)) if each.path),
            _notes(self._remarks_beside(other)),
        ]
        return "\n\n".join(filter(None, sections))

    def _remarks_beside(self, other: "Explanation") -> Iterator[str]:
        for remark in dict.fromkeys([*self.remarks, *other.remarks]):
            in_a, in_b = remark in self.remarks, remark in other.remarks
            yield remark if in_a and in_b else f"in {'A' if in_a else 'B'}, {remark}"


def _notes(remarks: Iterable[str]) -> str:
    return "\n".join(_wrapped(f"Note: {remark}.") for remark in remarks)


def _wrapped(text: str) -> str:
    return textwrap.fill(text, 100, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False)


def _table(headings: Sequence[str], rows: Sequence[Sequence[Any]]) -> str:
    cells = [[x if isinstance(x, str) else _shown(x) for x in row] for row in rows]
    sides = ["left" if heading in (headings[0], "Source") else "right" for heading in headings]
    return tabulate(cells, headings, colalign=sides, disable_numparse=True)


def _shown(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def _signed(change: float) -> str:
    return f"{'+' if change > 0 else '-'}{_shown(abs(change))}" if change else ""
