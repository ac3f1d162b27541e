"""The steps on f and g, which make the decisions. A bit costs two LUTs: g's adder, and the way into f.

Loading has no multiplexer of its own. While the core waits, g is all ones and f follows NOT 4x. Then two
commands climb the limbs ahead of the steps. A carry makes g = 0. A swap makes g = -x, with f taking m, not g.
"""

from collections.abc import Sequence

from amaranth import Cat, Const, Mux, Signal, Value

from ..blocks.adder import add_in_gates
from ..blocks.cofactor_lane import MINUS, PLUS, Commands, times
from ..blocks.skew import Accumulator, Number, Skew
from ..blocks.unrolled import Track, Unrolled


def remainders(
    skew: Skew, modulus: Value, x: Value, wants_x: Sequence[Value], finishing: Track
) -> tuple[Commands, Track]:
    """The commands, and a flag that tells, a step after the first showing one reaches the top, if |f| = 1.

    A step after `finishing` rises, the digit is for good the one that adds -|f| to g = 0, if |f| = 1. Then,
    and only then, f or NOT f is all ones above its low two bits, and a carry runs out of the top.
    """
    head = skew.steps[0]
    next_digit, next_swap = head.wires("next_digit", 2), head.wires("next_swap")
    digit = skew.line("digit", head.previous("digit0", next_digit, PLUS))
    swap = skew.line("swap", head.previous("swap0", next_swap, 1))
    placing = skew.line("placing", head.once("placing0", Const(1)))

    g = Accumulator(skew, "g", fill=1)
    # Bit 1 of an odd g is that of f if the digit is MINUS.
    next_f, f = {0: head.wires("next_f0", 4), **skew.wires("next_f")}, {}
    f1s = head.wires("f1")
    g_head = [Cat(Const(1), f1 ^ ~by[1], down) for f1, by, down in zip(f1s, digit[0], g.down[1], strict=True)]
    limbs = zip({0: g_head, **g.value}.items(), skew.split(modulus), skew.split(x << 2), strict=True)
    for (j, g_limb), m_limb, x_limb in limbs:
        register = Signal(len(m_limb), name=f"f{j}", reset_less=True)
        f[j] = [register, *next_f[j][:-1]]
        skew.steps[j].drive(next_f[j], _next_f, f[j], g_limb, [m_limb] * skew.unroll, swap[j], placing[j])
        if j and skew.unroll == 1:
            # g is all ones while x comes in, and 0 while m does, so one select line does for three sources.
            source = Mux(wants_x[j] | placing[j][0], g_limb[0] & ~x_limb | ~g_limb[0] & m_limb, g_limb[0])
            skew.m.d.sync += register.eq(Mux(wants_x[j] | swap[j][0], source, register))
        else:
            with skew.m.If(wants_x[j] | ~skew.steps[j].clear):
                skew.m.d.sync += register.eq(Mux(wants_x[j], ~x_limb, next_f[j][-1]))
    head.drive(f1s, lambda f: f[1], f[0])

    # The low two bits of g + t carry, unless both are 0.
    total = head.each("g_total0", _head_total, g.down[1], f[0], digit[0], width=3)
    head.drive(next_digit, _next_digit, total, next_f[0], finishing)
    positive = _next_positive(head, [bits[0] for bits in total], sum(skew.widths))
    head.drive(next_swap, lambda total, positive, end: total[0] & positive & ~end, total, positive, finishing)

    term: Number = {}
    ahead: Number = {}
    for j in skew.body:
        term[j] = [times(*each) for each in zip(digit[j], f[j], g.value[j], strict=True)]
        ahead[j] = [
            bits[2:4] ^ times(by, other[:2], bits[2:4])
            for by, other, bits in zip(digit[j - 1], next_f[j], g.total[j], strict=True)
        ]
    carry_out = g.drive(g.value, term, ahead, head.previous("g_carry1", [bits[2] for bits in total], 1))
    return Commands(digit, swap), skew.steps[skew.top].previous("g_carried", carry_out)


def _next_f(f: Value, g: Value, modulus: Value, swap: Value, placing: Value) -> Value:
    return Mux(swap, Mux(placing, modulus, g), f)


def _head_total(g: Value, f: Value, digit: Value) -> Value:
    return add_in_gates(g, times(digit, f[2:], g), digit.any()).whole


def _next_digit(g: Value, f: Value, finishing: Value) -> Value:
    return Mux(finishing, Mux(f[1], PLUS, MINUS), Cat(g[0], g[1] ^ g[0] & ~f[1]))


def _next_positive(head: Unrolled, next_odd: Track, bits: int) -> Track:
    """Whether z >= 0 after each step, from its size: z if z >= 0, else -z - 1.

    The size grows by 1 if z >= 0 and g is even. Otherwise it falls by 1, down to 0. The new z is negative
    just when the size fell. While g is not 0 it grows at most bits/2 + 1 times in a row; later it may wrap.
    """
    width = (bits // 2).bit_length() + 1
    next_grows, next_count = head.wires("next_grows"), head.wires("next_count", width)
    grows = head.previous("grows", next_grows)
    count = head.previous("count", next_count, 2**width - 1)  # size - 1, so that its sign says size = 0

    def step(count: Value, grows: Value) -> Value:
        falls = ~grows & ~count[-1]
        return count + Cat(grows | falls, falls.replicate(width - 1))

    head.drive(next_count, step, count, grows)
    positive = head.each("next_positive", lambda grows, count: grows | count[-1], grows, count)
    head.drive(next_grows, lambda positive, odd: positive & ~odd, positive, next_odd)
    return positive
