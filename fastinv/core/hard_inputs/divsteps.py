"""Operands that need nearly as many divsteps as the proven bounds allow.

Throughout, `d` is twice delta: even for plain divsteps and odd for half-delta ones.
"""

from itertools import zip_longest
from typing import Any

from .backwards import Algorithm, Pair, slowest

_PLAIN, _HALF_DELTA = 2, 1  # d before the first step
_LOWEST_D, _HIGHEST_D = -8, 10  # slow runs keep delta small


def slow_pairs(n: int) -> list[Pair]:
    """Coprime (m, x) with m odd and 0 < x < m < 2^n. Plain and half-delta ones alternate, slowest first."""
    turns = zip_longest(*(slowest(_divsteps(d), n).reduced for d in (_PLAIN, _HALF_DELTA)))
    return list(dict.fromkeys(pair for turn in turns for pair in turn if pair))


def _divsteps(first_d: int) -> Algorithm:
    every_d = tuple(range(_LOWEST_D + first_d % 2, _HIGHEST_D + 1, 2))
    return Algorithm(_predecessors, every_d, first=(first_d,), last=every_d)


def _predecessors(d: int, f: Any, g: Any) -> list[tuple[int, Any, Any]]:
    """The states from which one divstep leads here. f and g are numbers, or arrays of them."""
    twice = g + g
    states = [(d - 2, f, twice)] if d - 2 >= _LOWEST_D else []  # g was even
    if _LOWEST_D <= d - 2 <= 0:
        states.append((d - 2, f, twice - f))  # g was odd
    if 2 - d > 0:
        states.append((2 - d, f - twice, f))  # g was odd, and took the place of f
    return states
