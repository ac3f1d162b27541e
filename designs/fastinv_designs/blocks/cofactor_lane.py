"""The plus-minus step on d and e modulo an odd m, at full width: e = (e + t + k*m)/4.

t is one of 0, d, e and -d, and k the one of 0, 1, 2 and -1 that makes the sum a multiple of 4. On a swap, d
takes the old e. The commands come from a GCD's decisions.

The addend t + k*m is made a step ahead, beside the addition to e, so no path crosses two adders. Its adder
does not divide by 4, so it also makes the result. A bit costs three LUTs: k*m, and two adders whose
multiplexers fit their carry cells.

The limbs need 3 more bits than m has. Time counts steps from the end of `clear`:

- e starts at 0, and d at `start`. The head is given command i at time i, and limb j has it at time i + j.
  Command 0 is PLUS with a swap, which makes e = `start`/4 and d = 0.
- To read d, give PLUS, or MINUS for -d, from some time i on, with no swap. Raise `showing` from time i too,
  and `sample` at time i + top + 1 alone. From time i + 2*top + 3 the result is that value mod m, if |d| < m.
  With several steps a cycle it comes sooner: after the first cycle that starts no earlier than `sample`.
"""

from itertools import accumulate, pairwise
from typing import NamedTuple

from amaranth import Cat, Const, Mux, Signal, Value

from .adder import add
from .cofactor_head import CofactorHead
from .delay import delayed
from .skew import HEAD, Accumulator, Number, Skew
from .unrolled import Track, Unrolled

ZERO, PLUS, TWICE, MINUS = range(4)  # a digit modulo 4, which stands for t or for k


class Commands(NamedTuple):
    """What each limb is told, from `Skew.line`."""

    digit: Number
    swap: Number


class _Preload(NamedTuple):
    """A limb of `start` that waits for its turn in the register of k*m."""

    value: Value
    loading: Value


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
    staged: bool,
) -> Value:
    """The result. `modulus` must hold from a cycle before time 0, and `start` is read during `clear`.

    `staged` gives k*m a register, which takes a LUT off the slowest paths.
    """
    steps, digit, starts = skew.steps[0], commands.digit, skew.split(start)
    preloads: dict[int, _Preload] = {}
    if staged and skew.unroll == 1 and not isinstance(start, Const):
        # d follows e's adder, where a multiplexer would set the clock. k*m has time, and joins the same sum.
        preloads = {j: _Preload(starts[j], skew.steps[j].clear) for j in skew.body[1:]}
        starts[2:] = [Const(0, width) for width in skew.widths[2:]]
        skew = skew.resting(first=2)
    e = Accumulator(skew, "e", fill=0)  # |e| < m
    head = CofactorHead(steps, modulus, e.down[1])
    term, next_d_head = _term(skew, e, head.e, starts, commands)
    doubling = skew.line("doubling", [by == TWICE for by in digit[0]])

    # The addend's limb 1 takes in the head's bits too.
    next_addend = {j: skew.steps[j].wires(f"next_addend{j}", len(term[j][0])) for j in skew.body}
    negates = steps.previous("negates", [by == MINUS for by in digit[0]])
    skew.add("addend", next_addend, _multiple(skew, modulus, head.k, staged, preloads), term, negates)
    addend = {j: skew.steps[j].previous(f"addend{j}", next_addend[j]) for j in skew.body}  # below 4m in size
    signs = [now & bits[-1] for now, bits in zip(sample, addend[skew.top], strict=True)]
    hurried = skew.unroll > 1  # such a core is built for time, so the result gets an adder of its own

    own: Number = {j: list(map(_own, doubling[j + 1], e.value[j])) for j in skew.body}
    addend_ahead = _above_head(next_addend)
    ahead: Number = {j: list(map(_ahead, doubling[j], e.total[j], e.down[j], addend_ahead[j])) for j in own}
    e.drive(_above_head(addend), own, ahead, head.carry)
    head.drive(
        own=[bits[2:] for bits in map(_own, doubling[1], head.e)],
        next_doubling=doubling[0],
        next_term=steps.each("next_term0", _exact, digit[0], next_d_head, width=HEAD),
        addend_bit=[bits[HEAD - 1] for bits in next_addend[1]],
        forcing=showing,
        forced=[Const(0)] * skew.unroll if hurried else skew.steps[skew.top].since("negative", signs),
    )
    shown = [limb[0] for limb in addend.values()]
    return _reduced(skew, shown, modulus) if hurried else Cat(shown)


def _reduced(skew: Skew, limbs: list[Value], modulus: Value) -> Value:
    """The value, plus m if it is negative. The sum climbs as the limbs settle, before the sign is known."""
    value, sums, carry = Cat(limbs), [], Const(0)
    padded = Cat(modulus, Const(0, len(value)))
    ends = list(accumulate(map(len, limbs)))[:: -skew.unroll]  # of the limbs that settle in one cycle
    for low, high in pairwise([0, *reversed(ends)]):
        total = add(value[low:high], padded[low:high], carry).named(skew.m, "plus_modulus")
        sums.append(total.bits)
        carry = delayed(skew.m, total.carry, "plus_modulus_carry")
    return delayed(skew.m, Mux(value[-1], Cat(sums), value)[: len(modulus)], "reduced")  # below m


def _term(
    skew: Skew, e: Accumulator, e_head: Track, starts: list[Value], commands: Commands
) -> tuple[Number, Track]:
    """t a step ahead of e, but 0 for t = e and NOT d for -d; and the head's bits of d a step further ahead.

    A swap takes e straight from its adder, so d needs only a clock enable. The two bits that come down
    from the limb above are a step later, and take a multiplexer.
    """
    (digit, swap), term = commands, {}
    d_head, next_d_head = _held(skew.steps[0], "d0", swap[1], e_head, starts[0])
    for j in skew.body:
        steps = skew.steps[j]
        low, _ = _held(steps, f"d{j}", swap[j], [bits[2:] for bits in e.total[j]], starts[j][:-2])
        late = [bits[-2:] for bits in e.value[j]]
        old, high = _held(steps, f"d_high{j}", swap[j + 1], late, starts[j][-2:])
        d = list(map(Cat, low, high))
        term[j] = list(map(times, digit[j], map(Cat, d_head, d) if j == 1 else d))
        for s in range(1, skew.unroll):
            tops = (times(digit[j][s], Mux(swap[j + 1][s], each, old[s])) for each in (0, 3))
            term[j][s] = Cat(term[j][s][:-2], steps.chosen_late(f"term_top{j}", late[s], *tops))
    return dict(term), next_d_head


def _held(steps: Unrolled, name: str, take: Track, new: Track, start: Value) -> tuple[Track, Track]:
    """A value that holds until it takes `new`: before each step, and after it."""
    after = steps.wires(f"next_{name}", len(start))
    before = steps.previous(name, after, start)
    return before, steps.drive(after, Mux, take, new, before)


def _exact(digit: Value, d: Value) -> Value:
    """The head's bits of t, with the negation complete."""
    negated = Cat(d[i] ^ d[:i].any() for i in range(HEAD))
    return Mux(digit == MINUS, negated, times(digit, d))


def _multiple(
    skew: Skew, modulus: Value, first_k: Track, staged: bool, preloads: dict[int, _Preload]
) -> Number:
    """k*m. As m is odd, -m is NOT m with bit 0 set, and needs no carry."""
    k, once, twice = skew.line("k", first_k, first=1), skew.split(modulus), skew.split(modulus << 1)
    multiple: Number = {1: [times(by, Cat(once[:2]), Cat(twice[:2])) | by[0] for by in k[1]]}
    for j in skew.body[1:]:
        if j in preloads:
            held = Signal(skew.widths[j], name=f"multiple{j}", reset_less=True)
            value, loading = preloads[j]
            with skew.m.If(loading | ~skew.steps[j].clear):
                skew.m.d.sync += held.eq(Mux(loading, value, times(k[j - 1][0], once[j], twice[j])))
            multiple[j] = [held]
        elif staged:
            early = [times(by, once[j], twice[j]) for by in k[j - 1]]
            multiple[j] = skew.steps[j].previous(f"multiple{j}", early)
        else:
            multiple[j] = [times(by, once[j], twice[j]) for by in k[j]]
    return multiple


def _ahead(doubling: Value, total: Value, down: Value, addend: Value) -> Value:
    """A limb's next own ^ addend. A doubling takes back the top bit of those that the limb hands down."""
    return _own(doubling, total[2:4], down[1]) ^ addend[:2]


def _own(doubling: Value, e: Value, below: Value | int = 0) -> Value:
    """e, or 2e for t = e."""
    return Mux(doubling, Cat(below, e[:-1]), e)


def _above_head(number: Number) -> Number:
    return number | {1: [bits[HEAD:] for bits in number[1]]}
