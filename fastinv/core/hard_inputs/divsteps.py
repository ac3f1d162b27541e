"""Operands that need nearly as many divsteps as the proven bounds allow.

Every way of running divsteps backwards from f = 1, g = 0 ends in a coprime pair, and the slowest pairs are
those on which f and g grow least. A beam search looks for them. How much a state must still grow depends
only on delta and on the ratio of f to g, so it is tabulated once and guides the search at any width.

Throughout, `d` is twice delta: even for plain divsteps and odd for half-delta ones.
"""

from collections import deque
from functools import cache
from itertools import zip_longest
from typing import Any

import numpy as np

_PLAIN, _HALF_DELTA = 2, 1  # d before the first step
_PAIRS_OF_EACH = 3
_LOWEST_D, _HIGHEST_D = -8, 10  # slow runs keep delta small
_CELLS = 4096  # of the table, for each sign of g
_HORIZON = 60  # steps that the table looks ahead
_BEAM_BITS = 1 << 14  # states in the beam, times n
_WIDEST_BEAM = 64
_OVERSHOOT_BITS = 6  # a state this much too large leads to no pair that fits


def slow_pairs(n: int) -> list[tuple[int, int]]:
    """Coprime (m, x) with m odd and 0 < x < m < 2^n. Plain and half-delta ones alternate, slowest first."""
    turns = zip_longest(_slowest(n, _PLAIN), _slowest(n, _HALF_DELTA))
    return list(dict.fromkeys(pair for turn in turns for pair in turn if pair))


def _predecessors(d: int, f: Any, g: Any) -> list[tuple[int, Any, Any]]:
    """The states from which one divstep leads here. f and g are numbers, or arrays of them."""
    twice = g + g
    states = [(d - 2, f, twice)] if d - 2 >= _LOWEST_D else []  # g was even
    if _LOWEST_D <= d - 2 <= 0:
        states.append((d - 2, f, twice - f))  # g was odd
    if 2 - d > 0:
        states.append((2 - d, f - twice, f))  # g was odd, and took the place of f
    return states


@cache
def _least_growth(first_d: int) -> dict[int, list[float]]:
    """By d and by g / (f + |g|) for f > 0: the least factor by which f + |g| grows over the horizon.

    Only exactly rounded operations are used, so that the table is the same on every machine.
    """
    g = np.arange(-_CELLS, _CELLS + 1) / _CELLS
    moves: dict[int, list[tuple[int, Any, Any]]] = {}
    for d in range(_LOWEST_D + first_d % 2, _HIGHEST_D + 1, 2):
        moves[d] = []
        for old_d, old_f, old_g in _predecessors(d, 1 - abs(g), g):
            size = abs(old_f) + abs(old_g)
            cell = np.rint(np.where(old_f < 0, -old_g, old_g) / size * _CELLS).astype(int) + _CELLS
            moves[d].append((old_d, size, cell))
    growth = dict.fromkeys(moves, np.ones_like(g))
    for _ in range(_HORIZON):
        growth = {
            d: np.minimum.reduce([size * growth[old_d][cell] for old_d, size, cell in moves[d]])
            for d in moves
        }
    return {d: factors.tolist() for d, factors in growth.items()}


@cache
def _slowest(n: int, first_d: int) -> tuple[tuple[int, int], ...]:
    growth, width = _least_growth(first_d), max(1, min(_WIDEST_BEAM, _BEAM_BITS // n))
    beam = [(d, 1, 0) for d in growth]
    found: deque[tuple[int, int]] = deque(maxlen=_PAIRS_OF_EACH)
    while (bits := beam[0][1].bit_length()) <= n + _OVERSHOOT_BITS:
        dropped = max(bits - 60, 0)  # the leading bits are enough to rank by
        ranked = []
        for state in beam:
            for d, f, g in _predecessors(*state):
                if f < 0:  # divsteps treat (f, g) and (-f, -g) alike
                    f, g = -f, -g
                if d == first_d and 0 < g < f and f.bit_length() <= n:
                    found.appendleft((f, g))
                if g:
                    short_g = g >> dropped
                    size = (f >> dropped) + abs(short_g)
                    ranked.append((size * growth[d][round(short_g / size * _CELLS) + _CELLS], d, f, g))
        beam = [(d, f, g) for _, d, f, g in sorted(ranked)[:width]]
    return tuple(found)
