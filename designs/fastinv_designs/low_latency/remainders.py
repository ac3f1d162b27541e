"""The divsteps on f and g, which make the decisions."""

from dataclasses import dataclass

from amaranth import Cat, Module, Mux, Signal, Value

from . import limbs
from .delta import next_positive
from .plan import Plan
from .unrolled import Track, Unrolled


@dataclass(frozen=True)
class Decisions:
    """At time t, what step t finds."""

    odd: Track  # g is odd
    positive: Track  # delta > 0; never after the last divstep, so that f stays
    f_negative: Track  # bit 1 of f
    error: Value  # |f| != 1, a few cycles after f has settled


def remainders(steps: Unrolled, plan: Plan, modulus: Value, x: Value, finished: Track) -> Decisions:
    """Registers hold f and g without their lowest bits: (g +- f)/2 = (g >> 1) + (f >> 1, or its NOT) + 1.

    At time t the lowest limb adds for step t-1, and beside that prepares the addend of step t. A step
    therefore costs one addition, with no multiplexer before or after it.
    """
    layout = plan.remainder_limbs
    next_g, next_f, next_addend = (layout.wires(steps, name) for name in ("next_g", "next_f", "next_addend"))
    next_odd, next_pos = [value[0] for value in next_g[0]], steps.wires("next_pos")

    g = limbs.halved(steps, "g", next_g)
    f = limbs.previous(steps, "f", next_f, layout.split(modulus[1:]))
    addend = limbs.previous(steps, "addend", next_addend, layout.seed(x))  # step -1 makes g = 0 + x
    odds = steps.delays("odd", next_odd, len(layout) + 1)
    positives = steps.delays("positive", next_pos, len(layout) + 1)
    odd, positive = odds[1], positives[1]

    limbs.add(steps, "g", next_g, g, addend, carry=odd)
    unmasked = next_positive(steps, positive, odd, most=plan.steps)
    steps.drive(next_pos, lambda value, finished: value & ~finished, unmasked, finished)

    swaps = steps.delays("swap", steps.each("swap", lambda a, b: a & b, odd, positive), len(layout))
    for j in range(len(layout)):
        steps.drive(next_f[j], Mux, swaps[j], g[j], f[j])
        steps.drive(next_addend[j], _addend, next_f[j], odds[j], positives[j])

    error = _differ(steps.m, Cat(limb[0] for limb in f)[: plan.n])
    return Decisions(next_odd, next_pos, [value[0] for value in next_f[0]], error)


def _addend(f: Value, odd: Value, subtract: Value) -> Value:
    return (f ^ subtract.replicate(len(f))) & odd.replicate(len(f))


def _differ(m: Module, bits: Value) -> Value:
    """Whether `bits` has both ones and zeros, through a register after every two levels of LUTs."""
    flags = bits[1:] ^ bits[:-1]
    group = 12
    while len(flags) > 1:
        merged = Cat(flags[at : at + group].any() for at in range(0, len(flags), group))
        flags, group = Signal(len(merged), name="f_differs", reset_less=True), 16
        m.d.sync += flags.eq(merged)
    return flags
