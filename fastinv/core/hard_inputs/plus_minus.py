"""Operands that need nearly as many plus-minus steps as the proven bound allows.

A state is z, and whether g is odd. The signs of f and g do not change the length of a run, so both are
kept positive.
"""

from typing import Any

from .backwards import Algorithm, Slowest, slowest

_DEPTH = 3  # slow runs keep |z| small
_State = tuple[int, bool]


def slow_runs(n: int) -> Slowest:
    return slowest(_PLUS_MINUS, n)


def _predecessors(state: _State, f: Any, g: Any) -> list[tuple[_State, Any, Any]]:
    z, odd = state
    g = abs(g)
    others = (abs(4 * g - f), 4 * g + f)  # the odd numbers that, with f, give 4g
    states = []
    if z > -_DEPTH:
        states.append(((z - 1, False), f, 4 * g))
        if odd:
            states.append(((z - 1, False), f, 2 * g))
        if z <= 0:
            states += [((z - 1, True), f, other) for other in others]
    if z <= 0:  # g was odd, and took the place of f
        states += [((-z, True), other, f) for other in others]
    return states


_STATES = tuple((z, odd) for z in range(-_DEPTH, _DEPTH + 1) for odd in (False, True))
_PLUS_MINUS = Algorithm(_predecessors, _STATES, first=((0, False), (0, True)), last=_STATES[::2])
