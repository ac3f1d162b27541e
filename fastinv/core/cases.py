"""The inputs that `verify` tries: hard ones, edge cases and seeded random ones."""

import random
from collections.abc import Iterable, Iterator
from itertools import product, zip_longest
from math import prod

import gmpy2

from .design import Design
from .errors import InputError
from .jobs.job import Values
from .limits import MAX_EXHAUSTIVE_CASES

_RANDOM_CASES = 12
_EXHAUSTIVE_COUNTS = range(4)


def default_cases(design: Design, seed: int = 0) -> list[Values]:
    """The kinds take turns, so that a slow design, which simulates only the first few, meets each."""
    job, rng = design.job, random.Random(seed)
    uniform = [job.uniform(design, rng, count=1 + index) for index in range(_RANDOM_CASES)]
    kinds = (uniform, design.hard_cases(), job.hard_cases(design, uniform[0]), job.edge_cases(design, rng))
    cases = _accepted(design, (case for turn in zip_longest(*kinds) for case in turn if case))
    return list({tuple(case.values()): case for case in cases}.values())


def all_cases(design: Design) -> list[Values]:
    """Every input that the design takes; a count runs from 0 to 3."""
    job, size = design.job, 1 << design.n
    moduli = [design.built_in_modulus] if design.built_in_modulus else job.moduli(design.n)
    others = [name for name in job.inputs if name != "m"]
    spaces, total = [], 0
    for m in moduli if "m" in job.operands else [0]:
        if design.needs_prime and not gmpy2.is_prime(m):
            continue
        sizes = [
            len(_EXHAUSTIVE_COUNTS) if k == job.count else m if k in job.residues else size for k in others
        ]
        total += prod(sizes)
        if total > MAX_EXHAUSTIVE_CASES or design.n > 32:
            raise InputError(
                f"{design.name} at n={design.n} has more valid inputs than the limit of "
                f"{MAX_EXHAUSTIVE_CASES:,} for --exhaustive; choose a smaller n"
            )
        spaces.append((m, sizes))
    cases: list[Values] = [
        ({"m": m} if m else {}) | dict(zip(others, values, strict=True))
        for m, sizes in spaces
        for values in product(*map(range, sizes))
    ]
    return list(_accepted(design, cases)) if design.needs_invertible else cases


def _accepted(design: Design, cases: Iterable[Values]) -> Iterator[Values]:
    for case in cases:
        try:
            yield design.checked(case)
        except InputError:
            continue  # made for the job at large, and outside this design's moduli
