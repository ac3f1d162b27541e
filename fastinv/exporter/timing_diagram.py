"""One simulated operation as a waveform: a reset, the operands, the result, and the next first word."""

from dataclasses import dataclass
from itertools import pairwise

from fastinv.core import Design, FastinvError, Values
from fastinv.sim.simulation import Bench

from . import svg

_LEFT, _TOP, _ROW, _SWING = 80, 30, 30, 18
_Level = bool | str | None  # a level, a word's name, or None where it does not matter
_PAUSES = "pauses"  # a handshake that is high in some of these cycles


@dataclass(frozen=True)
class _Transfer:
    """The words of one side, and the cycles of the first and the last."""

    names: list[str]
    first: int
    last: int

    @property
    def steady(self) -> bool:
        return self.last - self.first + 1 == len(self.names)

    @property
    def shown(self) -> set[int]:
        return {self.first - 1, self.first, self.first + self.steady, self.last, self.last + 1}

    def moves(self, cycle: float) -> _Level:
        if not self.steady and self.first < cycle < self.last:
            return _PAUSES
        return self.first <= cycle <= self.last

    def word(self, cycle: float) -> _Level:
        if not self.first <= cycle <= self.last:
            return None
        return self.names[-1 if cycle == self.last else int(cycle) - self.first] if cycle % 1 == 0 else "..."


def timing_diagram(bench: Bench, inputs: Values, zeroized: bool) -> str:
    design, operation = bench.design, bench.operation(inputs, bench.predict(inputs))
    traces = bench.simulate([operation, operation._replace(probe=True)])
    if traces[-1].fault:
        raise FastinvError(f"nothing was exported, because simulation failed: {traces[-1].fault.text}")
    trace, again = traces[0], traces[1].first_in
    i = _Transfer(_word_names(design, design.input_words), trace.first_in, trace.last_in)
    o = _Transfer(_word_names(design, design.output_words), trace.first_out, trace.last_out)

    def levels(cycle: float) -> dict[str, _Level]:
        offered = 1 < cycle <= i.last or cycle > o.last
        return {
            "rst": cycle == 1,
            "i_valid": offered,
            "i_ready": (i.moves(cycle) or cycle == again) if offered else None,
            "i_data": (i.word(cycle) or i.names[0]) if offered else None,
            "o_valid": o.moves(cycle),
            "o_ready": True,
            "o_data": o.word(cycle) or ("0" if zeroized else None),
            "o_last": cycle == o.last if zeroized or o.word(cycle) else None,
        }

    cycles = sorted(cycle for cycle in {1, 2, again} | i.shown | o.shown if cycle <= again)
    columns: list[float] = [1]  # a half stands for the cycles that are left out
    for before, cycle in pairwise(cycles):
        columns += [before + 0.5] * (cycle > before + 1) + [cycle]
    step = svg.LETTER * max(6, *map(len, i.names + o.names)) + 14
    rows = [levels(cycle) for cycle in columns]
    bottom = _TOP + _ROW * (len(rows[0]) + 1)

    shapes = [svg.text(_LEFT - 8, 18, "cycle", "end"), svg.text(_LEFT - 8, _TOP + 14, "clk", "end")]
    for column, moment in enumerate(columns):
        x, gap = _LEFT + step * column, moment % 1
        shapes.append(svg.line((x, 6), (x, bottom), stroke="#d5dae0"))
        number = f"{int(moment) - i.first + 1:,}" if moment >= i.first else ""
        shapes.append(svg.text(x + step / 2, 18, "..." if gap else number, "middle"))
        edges = [(0, _SWING), (0, 0), (step / 2, 0), (step / 2, _SWING), (step, _SWING)]
        clock = svg.line(*((x + right, _TOP + down) for right, down in edges))
        shapes.append(svg.text(x + step / 2, _TOP + 14, "...", "middle") if gap else clock)
    for row, name in enumerate(rows[0], 1):
        shapes.append(svg.text(_LEFT - 8, _TOP + _ROW * row + 14, name, "end"))
        shapes += _wave([each[name] for each in rows], _TOP + _ROW * row, step)
    y, start = bottom + 8, _LEFT + step * columns.index(i.first)
    end = _LEFT + step * (columns.index(o.last) + 1)
    shapes += [svg.arrow(start, end, y), svg.arrow(end, start, y)]
    shapes.append(svg.text((start + end) / 2, y + 16, f"{trace.cycles:,} cycles", "middle"))
    shapes += [] if design.sound else [svg.text(8, y + 16, "UNSOUND", bold=True)]
    return svg.picture(_LEFT + step * len(columns) + 10, y + 28, shapes)


def _wave(levels: list[_Level], top: float, step: float) -> list[str]:
    shapes, low = [], top + _SWING
    changes = [at for at in range(1, len(levels)) if levels[at] != levels[at - 1]]
    for first, end in pairwise([0, *changes, len(levels)]):
        level, left, right = levels[first], _LEFT + step * first, _LEFT + step * end
        if isinstance(level, bool):
            y = top if level else low
            shapes.append(svg.line(*[(left, top + low - y)] * bool(first), (left, y), (right, y)))
        elif level is None:
            shapes.append(svg.box(left, top, right - left, _SWING, "#c9ced4", "none"))
        else:
            shapes.append(svg.box(left, top, right - left, _SWING, "white" if level == "0" else "#dfe9f5"))
            shapes.append(svg.text((left + right) / 2, top + 13, level, "middle"))
    return shapes


def _word_names(design: Design, words: dict[str, int]) -> list[str]:
    if design.packed_inputs and words == design.input_words:
        words = {"inputs": sum(words.values())}
    return [name + f"[{index}]" * (count > 1) for name, count in words.items() for index in range(count)]
