"""The inputs that `verify` tries: hard ones, edge cases and seeded random ones."""

import random
from collections.abc import Iterable, Iterator
from itertools import product, zip_longest
from math import prod

import gmpy2

from .design import Design
from .errors import InputError
from .hard_inputs.carries import carry_products, carry_squares
from .hard_inputs.divsteps import slow_pairs
from .jobs import INVERSE, MOD_MUL, MOD_SQUARE, XGCD, Values
from .limits import MAX_EXHAUSTIVE_CASES
from .numbers import NAMED_MODULI
from .sampling import modulus_near, uniform_inputs

_RANDOM_CASES = 12
_EXHAUSTIVE_COUNTS = range(4)


def default_cases(design: Design, seed: int = 0) -> list[Values]:
    """The kinds take turns, so that a slow design, which simulates only the first few, meets each."""
    rng = random.Random(seed)
    uniform = [uniform_inputs(design, rng, count=1 + index) for index in range(_RANDOM_CASES)]
    edges = _xgcd_edges(design.n, rng) if design.job is XGCD else _modular_edges(design, rng)
    kinds = (uniform, design.hard_cases(), _hard_cases(design, uniform[0]), edges)
    cases = _accepted(design, (case for turn in zip_longest(*kinds) for case in turn if case))
    return list({tuple(case.values()): case for case in cases}.values())


def all_cases(design: Design) -> list[Values]:
    """Every input that the design takes; a count runs from 0 to 3."""
    job, size = design.job, 1 << design.n
    moduli = [design.built_in_modulus] if design.built_in_modulus else range(3, size, 2)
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
    return [
        ({"m": m} if m else {}) | dict(zip(others, values, strict=True))
        for m, sizes in spaces
        for values in product(*map(range, sizes))
    ]


def _accepted(design: Design, cases: Iterable[Values]) -> Iterator[Values]:
    for case in cases:
        try:
            yield design.checked(case)
        except InputError:
            continue  # made for the job at large, and outside this design's moduli


def _moduli(design: Design, rng: random.Random) -> list[int]:
    """Full-length ones first: a standard prime if one fits, all ones, and the smallest; then short ones."""
    n = design.n
    standard = [m for m in NAMED_MODULI.values() if m.bit_length() == n][:1]
    three_times_odd = 3 * (rng.getrandbits(max(n - 2, 1)) | 1)
    wanted = [*standard, (1 << n) - 1, (1 << n - 1) + 1, three_times_odd, rng.getrandbits(n // 2) | 1, 9, 3]
    return list(dict.fromkeys(modulus_near(design, m) for m in wanted))


def _modular_edges(design: Design, rng: random.Random) -> Iterator[Values]:
    job, top = design.job, (1 << design.n) - 1
    for rank, m in enumerate(_moduli(design, rng)):
        high_bit = 1 << m.bit_length() - 1
        residues = [m - 1, 0, 1, 3, high_bit, m // 3, 2, high_bit >> m.bit_length() // 2, m // 2 + 1]
        residues = residues if rank < 2 else [*residues[:6], rng.randrange(m)]
        exponents = [top, 0, 1, 2, m - 1, top // 2 + 1, rng.getrandbits(design.n)]
        for index, residue in enumerate(residues):
            partner = residues[index * 2 % len(residues)] if index % 3 != 2 else rng.randrange(m)
            case = dict.fromkeys(job.operands, exponents[(index + rank) % len(exponents)])
            case |= dict(zip(job.residues, (residue % m, partner % m), strict=False))
            yield case | {"m": m} | ({job.count: (1, 2, 0, 3, 40)[(index + rank) % 5]} if job.count else {})


def _xgcd_edges(n: int, rng: random.Random) -> Iterator[Values]:
    top, high_bit = (1 << n) - 1, 1 << n - 1
    odd, even = rng.getrandbits(n) | 1, rng.getrandbits(n) & ~1
    factor = rng.getrandbits(n // 2) | 1
    multiples = factor * (rng.getrandbits(n // 2) | 1), factor * rng.getrandbits(n // 2)
    pairs = [(even, odd), (0, odd), multiples, (even, high_bit), (top - 1, top), (high_bit, top)]
    pairs += [(2, top), (3, top), (top - 2, top), (high_bit + 1, high_bit), (1 << n // 2, odd), (factor, odd)]
    pairs += [(0, 0), (0, 1), (1, 1), (1, 2), (0, 2), (3, 9), (top, top), (odd, odd), (1, high_bit)]
    pairs += [(x, m) for m in NAMED_MODULI.values() if m.bit_length() == n for x in (1, 3)][:2]
    for a, b in pairs:
        yield from ({"a": a, "b": b}, {"a": b, "b": a})


def _hard_cases(design: Design, uniform: Values) -> Iterator[Values]:
    """Inputs that take the most iterations of each known algorithm, or force its rarest carries."""
    n, job = design.n, design.job
    if job in (INVERSE, XGCD):
        # All ones is the worst case of plus-minus GCDs, 2^(n-1)+1 that of Kaliski's, the rest of divsteps.
        for m, x in [((1 << n) - 1, 1), *slow_pairs(n), ((1 << n - 1) + 1, 1 << n - 1)]:
            yield from [{"m": m, "x": x}] if job is INVERSE else [{"a": x, "b": m}, {"a": m, "b": x}]
    if job is MOD_MUL:
        yield from (
            {"m": uniform["m"], "a": a, "b": b} for a, b in carry_products(uniform["m"], design.scale_bits)
        )
    if job is MOD_SQUARE:
        yield from (
            {"m": uniform["m"], "x": x, "t": 1} for x in carry_squares(uniform["m"], design.scale_bits)
        )
