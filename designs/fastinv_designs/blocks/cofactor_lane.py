"""The plus-minus step on d and e modulo an odd m, at full width: e = (e + t + k*m)/4.

t is one of 0, e, d and -d, and k the one of 0, 1, -1 and 2 that makes the sum a multiple of 4. On a swap, d
takes the old e. The commands come from a GCD's decisions, or from the digits of a factor: with `twice="d"`
the lane is a radix-4 Montgomery multiplier.

The addend t + k*m is made a step ahead, beside the addition to e, so no path crosses two adders. Its adder
does not divide by 4, so it also makes the result. A bit costs three LUTs, with the multiplexers in the
carry cells.

To use it, give the limbs 3 more bits than m has (4 with `twice="d"`), and count the steps from the end of
`clear`:

- At time i the head is given command i, and limb j has it at time i + j. e starts at 0, and d at `start`.
- To read d, keep giving PLUS, or MINUS for -d, with no swap, from some time i on. Raise `showing` from time
  i too, and `sample` at time i + top + 1 alone. From time i + 2*top + 3, the result is that value mod m, if
  |d| < m.
"""

from dataclasses import dataclass
from typing import Literal

from amaranth import Cat, Const, Mux, Signal, Value

from .adder import add_in_gates
from .skew import HEAD, Accumulator, Number, Skew
from .unrolled import Track, Unrolled

ZERO, PLUS, TWICE, MINUS = range(4)  # a digit modulo 4: t = 0, d, e or -d; also k = 0, 1, 2 or -1


@dataclass(frozen=True)
class Commands:
    """What each limb is told, as made by `Skew.line`."""

    digit: Number
    swap: Number


def times(digit: Value, once: Value, twice: Value | int = 0) -> Value:
    """0, `once`, `twice` or NOT `once`: one LUT a bit, or none in front of a carry cell."""
    high = digit[1].replicate(len(once))
    return Mux(digit[0], once ^ high, twice & high)[: len(once)]


def cofactor_lane(
    skew: Skew,
    modulus: Value,
    start: Value,
    commands: Commands,
    *,
    showing: Track,
    sample: Track,
    twice: Literal["d", "e"] = "e",
) -> Value:
    """The result. `modulus` must hold from a cycle before time 0, and `start` is read while limbs are clear.

    TWICE adds e to itself, or with `twice="d"` adds 2d, which must then not have changed since `clear`.
    """
    head, digit = skew.steps[0], commands.digit
    e = Accumulator(skew, "e", fill=0)
    next_low = head.wires("next_e0", 2)
    e_head = [Cat(*parts) for parts in zip(head.previous("e0", next_low), e.down[1], strict=True)]
    d, next_d_head = _d(skew, e, e_head, start, commands.swap)
    doubles = head.each("doubles", lambda digit: (digit == TWICE) & (twice == "e"), digit[0])
    doubling = skew.line("doubling", doubles)

    # The lowest adder of the addend serves the head and limb 1 together.
    next_k = head.wires("next_k", 2)
    k = skew.line("k", head.previous("k1", next_k), first=1)
    once, double = (_joined(skew.split(value)) for value in (modulus, Cat(Const(0, 1), modulus)))
    multiple = {j: [times(each, once[j], double[j]) for each in k[j]] for j in skew.body}
    multiple[1] = [Cat(each[0], bits[1:]) for each, bits in zip(k[1], multiple[1], strict=True)]  # -m is odd
    term: Number = {}
    for j in skew.body:
        below = d[j - 1][0][-1] if j > 1 else Const(0, 1)
        term[j] = [
            times(by, bits, Cat(below, bits) * (twice == "d"))
            for by, bits in zip(digit[j], d[j], strict=True)
        ]
    next_addend = {j: skew.steps[j].wires(f"next_addend{j}", len(d[j][0])) for j in skew.body}
    negates = head.previous("negates", [each == MINUS for each in digit[0]])
    skew.add("addend", next_addend, multiple, term, negates)
    addend = {j: skew.steps[j].previous(f"addend{j}", next_addend[j]) for j in skew.body}
    result = Cat(addend[j][0] for j in skew.body)

    # The head only needs e's next two bits, to choose the next k, and its carry follows from those.
    top = skew.steps[skew.top]
    negative = _sticky(
        top, "negative", [now & bits[-1] for now, bits in zip(sample, addend[skew.top], strict=True)]
    )
    own = head.each("own0", _own, doubling[1], e_head, [Const(0, 1)] * skew.unroll, width=HEAD)
    next_term = head.each("next_term0", lambda by, d: _exact(by, d, twice), digit[0], next_d_head, width=HEAD)
    ceilings = _ceilings(head, modulus)
    head.drive(next_low, _next_low, e_head, own, head.previous("term0", next_term), k[1], ceilings)
    head.drive(next_k, _next_k, next_low, next_term, doubles, [modulus[1]] * skew.unroll, showing, negative)
    next_carry = head.each("next_e_carry1", _carry_out, own, next_addend[1], next_low)

    operand, ahead = {}, {}
    for j in skew.body:
        skip, steps = HEAD * (j == 1), skew.steps[j]
        addend[j] = [bits[skip:] for bits in addend[j]]
        operand[j] = [
            Mux(now, bits << 1, bits)[: len(bits)]
            for now, bits in zip(doubling[j + 1], e.value[j], strict=True)
        ]
        next_own = steps.each(
            f"next_own{j}",
            _own,
            doubling[j],
            [bits[2:4] for bits in e.total[j]],
            [bits[1] for bits in e.down[j]],
            width=2,
        )
        ahead[j] = [own ^ bits[skip : skip + 2] for own, bits in zip(next_own, next_addend[j], strict=True)]
    e.drive(addend, operand, ahead, head.previous("e_carry1", next_carry))
    return result


def _d(skew: Skew, e: Accumulator, e_head: Track, start: Value, swap: Number) -> tuple[Number, Track]:
    """d as the addend needs it, a step ahead of e, and the head's share of that a step further ahead.

    A swap takes e straight from its adder, so d needs only a clock enable. The two bits that come down
    from the limb above are a step later, and take a multiplexer.
    """
    starts, d = skew.split(start), {}
    d_head, next_d_head = _kept(skew.steps[0], "d0", swap[1], e_head, starts[0])
    for j in skew.body:
        steps = skew.steps[j]
        low, _ = _kept(steps, f"d{j}", swap[j], [bits[2:] for bits in e.total[j]], starts[j][:-2])
        _, top = _kept(steps, f"d_top{j}", swap[j + 1], [bits[-2:] for bits in e.value[j]], starts[j][-2:])
        d[j] = [Cat(*parts) for parts in zip(*[d_head] * (j == 1), low, top, strict=True)]
    return d, next_d_head


def _kept(steps: Unrolled, name: str, take: Track, new: Track, start: Value) -> tuple[Track, Track]:
    """A value that holds until it takes `new`: before each step, and after it."""
    after = steps.wires(f"next_{name}", len(start))
    before = steps.previous(name, after, start)
    return before, steps.drive(after, Mux, take, new, before)


def _sticky(steps: Unrolled, name: str, rises: Track) -> Track:
    after = steps.wires(f"next_{name}")
    before = steps.previous(name, after)
    steps.drive(after, lambda a, b: a | b, before, rises)
    return before


def _joined(limbs: list[Value]) -> dict[int, Value]:
    return dict(enumerate([Cat(limbs[:2]), *limbs[2:]], start=1))


def _own(doubling: Value, e: Value, below: Value) -> Value:
    return Mux(doubling, Cat(below, e[:-1]), e)


def _exact(digit: Value, d: Value, twice: str) -> Value:
    """t modulo 16, or 0 for t = e."""
    negated = Cat(d[i] ^ d[:i].any() for i in range(len(d)))
    return Mux(digit == MINUS, negated, times(digit, d, (d << 1) * (twice == "d")))


def _ceilings(head: Unrolled, modulus: Value) -> Track:
    """Bits of m from which one LUT makes each bit of ceil(k*m/4) mod 4."""
    high = Signal(2, name="ceiling_high", reset_less=True)
    head.m.d.sync += high.eq(modulus[1:3] ^ modulus[2:4])
    return [Cat(modulus[1:3], high)] * head.unroll


def _next_low(e: Value, own: Value, term: Value, k: Value, ceilings: Value) -> Value:
    """The next e mod 4, as floor((own + t)/4) + ceil(k*m/4)."""
    m1, m2, twice_high, once_high = ceilings
    ceiling = Mux(k[0], Cat(m2 ^ ~k[1], once_high), Mux(k[1], Cat(~m1, twice_high), 0))
    floor = add_in_gates(own[2:], term[2:], add_in_gates(e[:2], term[:2], Const(0)).carry).bits
    return add_in_gates(floor, ceiling, Const(0)).bits


def _next_k(e: Value, term: Value, doubles: Value, m1: Value, showing: Value, negative: Value) -> Value:
    """-(e + t)/m mod 4, where m is its own inverse."""
    low = add_in_gates(_own(doubles, e, Const(0, 1)), term[:2], Const(0)).bits
    return Mux(showing, negative, Cat(low[0], low[1] ^ low[0] & ~m1))


def _carry_out(own: Value, addend: Value, total: Value) -> Value:
    a, b = own[HEAD - 1], addend[HEAD - 1]
    return a & b | (a | b) & ~total[-1]
