"""Seeded random inputs that a design accepts."""

import random
from functools import cache
from typing import TYPE_CHECKING

import gmpy2

from .jobs import Values

if TYPE_CHECKING:
    from .design import Design


@cache
def _prime_below(bound: int) -> int:
    return int(gmpy2.prev_prime(max(bound, 4)))


def modulus_near(design: "Design", m: int) -> int:
    """The modulus closest to m, from below, that the design takes."""
    if fixed := design.built_in_modulus:
        return fixed
    return _prime_below(m + 1) if design.needs_prime else max(m, 3)


def uniform_inputs(design: "Design", rng: random.Random, count: int = 1) -> Values:
    """Uniform operands under an odd modulus of full length; for XGCD both are odd, as in the papers."""
    n, job = design.n, design.job
    if "m" not in job.operands:
        return {name: rng.getrandbits(n) | 1 for name in job.operands}
    m = modulus_near(design, rng.getrandbits(n) | 1 << (n - 1) | 1)
    inputs = {name: rng.randrange(m if name in job.residues else 1 << n) for name in job.operands}
    return inputs | {"m": m} | ({job.count: count} if job.count else {})
