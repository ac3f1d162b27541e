"""The steps on d and e modulo m, which follow the decisions."""

from dataclasses import dataclass

from amaranth import Cat, Const, Mux, Signal, Value

from ..blocks import limbs
from ..blocks.unrolled import Track, Unrolled
from .plan import Plan


@dataclass(frozen=True)
class Commands:
    """The command for each step: e becomes (e + term + c*m)/2, with the c that makes it whole."""

    add: Track  # the term is +-d, not 0
    negate: Track  # the term is -d, if there is one
    swap: Track  # d becomes the old e
    downwards: Track  # c is 0 or -1, not 0 or 1


def cofactors(early: Unrolled, plan: Plan, modulus: Value, commands: Commands, settled: Value) -> Value:
    """The result: d, plus m if d < 0. `settled` says that d is final and the term is +d for good.

    Registers hold d and e without their lowest bits. The addend, term + c*m, is prepared a step ahead,
    beside the addition to e. Its adder does not halve, so it also makes the final correction.
    """
    m, layout = early.m, plan.cofactor_limbs
    lines = _decode(early, commands)
    add, subtract, swap = (lines.pop(name) for name in ("add", "subtract", "swap"))  # for bit 0 alone
    clear = Signal(reset_less=True)  # a cycle late, which halves the fan-out of each
    m.d.sync += clear.eq(early.clear)
    steps = Unrolled(m, plan.unroll, clear)

    names = ("next_e", "next_d", "next_addend", "term", "multiple")
    next_e, next_d, next_addend, term, multiple = (layout.wires(steps, name) for name in names)
    e = limbs.halved(steps, "e", next_e)
    d = limbs.previous(steps, "d", next_d)  # inverted ahead of each step that would subtract it
    start = [Const.cast(limb).value for limb in layout.seed(Const(plan.first_e))]
    addend = limbs.previous(steps, "e_addend", next_addend, start)

    negative = Signal(reset_less=True)
    m.d.sync += negative.eq(settled & d[-1][0][-1])

    # The lowest bits of e, the term and c*m sum to 0, 2 or 4: a carry into each of the two adders.
    e0, next_d0 = [value[0] for value in next_e[0]], steps.wires("next_d0")
    d0 = steps.previous("d0", next_d0)
    steps.drive(next_d0, Mux, swap, e0, d0)
    c = steps.each("c", lambda e0, d0, add: (e0 ^ add & d0) & ~settled | negative, e0, d0, add)
    carry = steps.each("next_e_carry", _carry, e0, d0, add, subtract)
    addend_carry = steps.each("addend_carry", lambda d0, sub: sub | d0 & negative, d0, subtract)

    at = {name: steps.delays(name, track, len(layout)) for name, track in (lines | {"c": c}).items()}
    for j, limb in enumerate(layout.split(modulus[1:])):
        steps.drive(term[j], _term, d[j], e[j], at["from_e"][j], at["variant"][j])
        steps.drive(next_d[j], _next_d, d[j], e[j], at["swapped"][j], at["flip"][j])
        steps.drive(multiple[j], _multiple, [limb] * plan.unroll, at["c"][j], at["downwards"][j])
    limbs.add(steps, "e_addend", next_addend, term, multiple, addend_carry)
    limbs.add(steps, "e", next_e, e, addend, steps.previous("e_carry", carry))
    return Cat(d0[0] ^ negative, *(limb[0] for limb in addend))[: plan.n]


def _decode(steps: Unrolled, commands: Commands) -> dict[str, Track]:
    """The control lines, unroll + 1 steps later. Each multiplexer gets two, and so fits one 4-input LUT."""
    next_negate = commands.negate
    add, negate, swap, downwards = (steps.previous(name, track) for name, track in vars(commands).items())
    swapped = steps.previous("swapped", swap)
    lines = {
        "add": add,
        "swap": swap,
        "swapped": swapped,
        "subtract": steps.each("subtract", lambda a, b: a & b, add, negate),
        "downwards": downwards,
        "from_e": steps.each("from_e", lambda a, b: a & b, add, swapped),
        "variant": steps.each("variant", lambda a, s, n: a & (~s | n), add, swapped, negate),
        "flip": steps.each("flip", lambda s, n, next_n: next_n ^ n & ~s, swapped, negate, next_negate),
    }
    return {name: steps.delays(f"{name}_line", track, steps.unroll + 1)[-1] for name, track in lines.items()}


def _carry(e0: Value, d0: Value, add: Value, subtract: Value) -> Value:
    return Mux(subtract, e0 & ~d0, e0 | add & d0)


def _term(d: Value, e: Value, from_e: Value, variant: Value) -> Value:
    """0, d, e or NOT e. After a swap it comes straight from e, to save a level of logic."""
    mask = variant.replicate(len(d))
    return Mux(from_e, e ^ mask, d & mask)


def _next_d(d: Value, e: Value, swapped: Value, flip: Value) -> Value:
    return Mux(swapped, e, d) ^ flip.replicate(len(d))


def _multiple(modulus: Value, c: Value, downwards: Value) -> Value:
    return (modulus ^ downwards.replicate(len(modulus))) & c.replicate(len(modulus))
