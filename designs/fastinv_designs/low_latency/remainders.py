"""The divsteps on f and g, which make the decisions."""

from dataclasses import dataclass

from amaranth import Cat, Mux, Value

from ..blocks import limbs
from ..blocks.unrolled import Track, Unrolled
from ..blocks.wide_compare import bits_differ
from .delta import next_positive
from .plan import Plan


@dataclass(frozen=True)
class Decisions:
    """What each step finds, while its addend is prepared."""

    odd: Track  # g is odd
    positive: Track  # delta > 0; never after the last divstep, so that f stays
    f_negative: Track  # bit 1 of f
    error: Value  # |f| != 1, a few cycles after f has settled


def remainders(steps: Unrolled, plan: Plan, modulus: Value, x: Value, finished: Track) -> Decisions:
    """Registers hold f and g without their lowest bits: (g +- f)/2 = (g >> 1) + (f >> 1, or its NOT) + 1.

    Beside its addition for one step, a limb prepares the addend of the next. A step therefore costs one
    addition, with no multiplexer before or after it.
    """
    layout = plan.remainder_limbs
    next_g, next_f, next_addend = (layout.wires(steps, name) for name in ("next_g", "next_f", "next_addend"))
    next_odd, next_pos = [value[0] for value in next_g[0]], steps.wires("next_pos")

    g = limbs.halved(steps, "g", next_g)
    f, addend = limbs.previous(steps, "f", next_f), limbs.previous(steps, "addend", next_addend)
    odds = steps.delays("odd", next_odd, len(layout) + 1)
    next_swap = steps.each("next_swap", lambda odd, positive: odd & positive, next_odd, next_pos)
    swaps = steps.delays("swap", next_swap, len(layout) + 1)

    unmasked = next_positive(steps, steps.previous("positive", next_pos), odds[1], most=plan.steps)
    steps.drive(next_pos, lambda value, finished: value & ~finished, unmasked, finished)

    # All start at 0, and the operands come in through the spare input of a 4-input LUT: g = 0 + x in step -1.
    for j, (m_limb, x_limb) in enumerate(zip(layout.split(modulus[1:]), layout.seed(x), strict=True)):
        steps.drive(next_f[j], _next_f, f[j], g[j], swaps[j + 1], steps.once(f"m{j}", m_limb))
        steps.drive(next_addend[j], _addend, next_f[j], odds[j], swaps[j], steps.once(f"x{j}", x_limb))
    limbs.add(steps, "g", next_g, g, addend, carry=odds[1])

    error = bits_differ(steps.m, Cat(limb[0] for limb in f)[: plan.n], "f_differs")
    return Decisions(next_odd, next_pos, [value[0] for value in next_f[0]], error)


def _next_f(f: Value, g: Value, swap: Value, seed: Value) -> Value:
    return Mux(swap, g, f) | seed


def _addend(f: Value, odd: Value, subtract: Value, seed: Value) -> Value:
    return Mux(odd, f ^ subtract.replicate(len(f)), 0) | seed
