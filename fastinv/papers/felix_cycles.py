"""FELIX's cycle counts, which the paper computes as (max(N/Q, L) + 1) x iterations, against ours."""

import random
from functools import cache
from math import ceil, sqrt
from statistics import fmean, stdev

from .evidence import Evidence, Ours, Point, derived
from .printed import Account, Term, printed_rows
from .simulating import simulated_input

_SAMPLES = 100
_MODEL = f"mean of the model over {_SAMPLES} seeded inputs"
_CORRECTED_MEANS = {(2048, 16): 1629, (6479, 8): 5853, (6479, 32): 4846}  # of Table II, by (N, R)
_MOST_EXTRA_PASSES = 4  # the rest of the load, the step that sees the zero, the final sum and its sign


@cache
def _sampled(n: int, r: int) -> tuple[float, float]:
    """The mean number of iterations, and three standard errors plus the rounding of print."""
    design, rng = Point.of("felix", n, mode="variable", re=r, ro=r).design, random.Random(n)
    counts = [design.iterations(**design.job.uniform(design, rng)) for _ in range(_SAMPLES)]
    return fmean(counts), 3 * stdev(counts) / sqrt(_SAMPLES) + 0.5


@cache
def printed_iterations(n: int, r: int) -> int:
    return next(
        x["avg_iterations"] for x in printed_rows("felix_table2") if (x["n_bits"], x["r_e"]) == (n, r)
    )


def mean_iterations(n: int, r: int) -> Ours:
    return Ours(_sampled(n, r)[0], (_MODEL,))


def iterations_account(n: int, r: int, cycles_each: float = 1) -> Account:
    printed = printed_iterations(n, r)
    off = Term(
        (_CORRECTED_MEANS.get((n, r), printed) - printed) * cycles_each, "erratum: Table II is 1.4% off"
    )
    return Account([off], Term(_sampled(n, r)[1] * cycles_each, "sampling error of the mean"))


def mean_cycles(evidence: Evidence, point: Point) -> Ours:
    """The simulated input's cycles, moved from its own number of iterations to the mean."""
    design = point.design
    own = design.iterations(**simulated_input(design))
    return derived(
        lambda cycles, mean: cycles + (mean - own) * design.cycles_per_iteration,
        evidence.cycles(point),
        mean_iterations(design.n, design.re),
    )


def account(evidence: Evidence, point: Point, printed: int) -> Account:
    design = point.design
    n, q, latency = design.n, design.q, 2 * design.ro.bit_length() - 1
    fractional, whole, wide = (max(words, latency) + 1 for words in (n / q, ceil(n / q), ceil((n + 3) / q)))
    if design.variable_time:
        iterations, simulated = printed_iterations(n, design.re), design.iterations(**simulated_input(design))
        rest = iterations_account(n, design.re, wide)
    else:
        iterations, rounded = 1.51 * n + 1, ceil(1.51 * n + 1)
        simulated = 2 * n - 1 if design.sound else rounded
        rest = Account(
            [
                Term((rounded - iterations) * wide, "erratum: 1.51N + 1 is not rounded up"),
                Term((simulated - rounded) * wide, "C1: 2N - 1 iterations are needed"),
            ],
            Term(1, "rounding"),
        )
    outside = (evidence.cycles(point).value or 0) - simulated * wide
    misprint = (n, q, design.re, printed) == (1024, 128, 16, 7335)
    terms = [
        Term(misprint * (fractional * iterations - printed), "erratum: print ignores that L exceeds N/Q"),
        Term((whole - fractional) * iterations, "erratum: N/Q is not rounded up"),
        Term((wide - whole) * iterations, "C4: N + 3 bits take one more word"),
        Term(min(max(outside, 0), _MOST_EXTRA_PASSES * wide), "definition: print omits the final passes"),
    ]
    return Account([*terms, *rest.terms], rest.slack)
