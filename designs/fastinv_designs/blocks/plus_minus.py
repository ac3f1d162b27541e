"""The plus-minus step, on whole integers, and how many of them an inverter must run.

Every step is g = (g + t)/4, where t is the one of 0, g, f and -f that the low bits of f and g choose. f stays
odd, gcd(f, g) stays the same, and neither outgrows the larger of the two. It ends with g = 0 and f = +-gcd.
"""

from collections.abc import Iterator
from typing import NamedTuple


def plus_minus_steps(n: int) -> int:
    """Steps that reach g = 0 from z = 0, any odd f and any g with |f|, |g| <= 2^n."""
    return (1642 * n + 1164) // 1000


class Decision(NamedTuple):
    """One step: g becomes (own*g + other*f)/4, and on a swap f becomes the old g."""

    own: int  # 2 if g = 2 (mod 4), else 1
    other: int  # 0 if g is even, else the one of 1 and -1 that makes the sum a multiple of 4
    swap: bool  # g is odd and z >= 0


def step(z: int, f: int, g: int) -> tuple[Decision, int, int, int]:
    """The decision for this state, and the next z, f and g."""
    if g % 2 == 0:
        decision = Decision(own=2 if g % 4 else 1, other=0, swap=False)
    else:
        decision = Decision(own=1, other=-1 if (g + f) % 4 else 1, swap=z >= 0)
    next_g = (decision.own * g + decision.other * f) // 4
    return (decision, -z, g, next_g) if decision.swap else (decision, z + 1, f, next_g)


def run(f: int, g: int, steps: int) -> Iterator[tuple[Decision, int, int]]:
    """The decision of each step from z = 0, with f and g after it."""
    z = 0
    for _ in range(steps):
        decision, z, f, g = step(z, f, g)
        yield decision, f, g


def quarter(value: int, m: int) -> int:
    """value/4 modulo the odd m: (value + k*m)/4, with the k of -1, 0, 1 and 2 that makes it whole."""
    k = (1 - (value & 3) * (m & 3)) % 4 - 1  # m is its own inverse modulo 4
    return (value + k * m) // 4


def divide(m: int, x: int, y: int, steps: int) -> tuple[int, bool]:
    """y/x modulo the odd m, and whether it does not exist.

    d and e take the steps of f and g modulo m, so d*x = f*y and e*x = g*y throughout.
    If y <= m, then |d|, |e| <= m.
    """
    f, d, e = m, 0, y
    for (own, other, swap), next_f, _ in run(m, x, steps):
        f, d, e = next_f, e if swap else d, quarter(own * e + other * d, m)
    return f * d % m, abs(f) != 1
