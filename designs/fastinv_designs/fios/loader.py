"""From the operand stream to signed words and digits."""

from dataclasses import dataclass

from amaranth import Array, Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import stream

from ..blocks.delay import delayed
from ..blocks.timer import Timer
from .banks import tally
from .plan import Plan


@dataclass(frozen=True)
class Load:
    """What to store in this cycle, if any flag of `storing` is high."""

    storing: dict[str, Value]  # by the name of the value
    bank: Value
    index: Value
    plain: Value  # the word as it came
    word: Value  # signed
    digit: Value  # signed
    loaded: Value  # the tally; it counts an operation in the cycle that stores its last word


def load(m: Module, plan: Plan, i: stream.Interface, delivered: Value) -> Load:
    """Walks through `plan.segments`. Steps that take no word add zeros, or cut another digit from a word."""
    segments = plan.segments
    current = Signal(len(segments), init=1)  # one-hot
    index = Signal(range(max(plan.digits, plan.period)), init=segments[0].first)
    ending = Signal(init=len(segments[0].takes) == 1)  # this is the last step of its segment
    takes = Signal(init=1)
    admitted, step, loaded = Signal(init=1), Signal(), tally(plan, "loaded")
    m.d.comb += [i.ready.eq(admitted & takes), step.eq(admitted & (i.valid | ~takes))]

    with m.If(step):
        for number, (segment, following) in enumerate(
            zip(segments, segments[1:] + segments[:1], strict=True)
        ):
            with m.If(current[number] & ending):
                m.d.sync += [index.eq(following.first), ending.eq(len(following.takes) == 1), takes.eq(1)]
            with m.Elif(current[number]):
                last = segment.first + len(segment.takes) - 1
                next_takes = Const(sum(bit << at for at, bit in enumerate(segment.takes[1:], segment.first)))
                m.d.sync += [index.eq(index + 1), ending.eq(index == last - 1)]
                m.d.sync += takes.eq(next_takes.bit_select(index, 1))
        with m.If(ending):
            m.d.sync += current.eq(current.rotate_left(1))

    # Operations start `interval` apart, so each finds its way in the ring free, and all take equally long.
    begun = Signal()
    rested = Timer(m, admitted & ~begun, first=plan.interval - 2, last=plan.interval - 2)
    bank_free = loaded != Cat(delivered[:-1], ~delivered[-1])
    with m.If(step):
        m.d.sync += begun.eq(1)
        with m.If(ending & current[-1]):
            m.d.sync += [begun.eq(0), admitted.eq(0), loaded.eq(loaded + 1)]
    with m.If(~admitted & bank_free & (rested.from_cycle(plan.interval - 2) if plan.bank_bits else 1)):
        m.d.sync += admitted.eq(1)

    within = {segment.name: flag for segment, flag in zip(segments, current, strict=True)}
    storing = {name: delayed(m, step & flag, f"storing_{name}") for name, flag in within.items()}
    plain, unsigned_digit = _cut(m, plan, Mux(takes, i.payload.data, 0), step, within["a"] & ~ending)
    stepped, ended = delayed(m, step, "stepped", reset=True), delayed(m, ending, "ended")
    word = _recoded(m, "word", plain, stepped, ended)
    digit = word if plan.d == plan.q else _recoded(m, "digit", unsigned_digit, stepped, ended)
    return Load(
        storing, delayed(m, loaded[:-1], "bank"), delayed(m, index, "place"), plain, word, digit, loaded
    )


def _cut(m: Module, plan: Plan, data: Value, step: Value, more_digits: Value) -> tuple[Value, Value]:
    """The word and the digit of the step that was made a cycle ago."""
    gear = Signal(range(plan.gears))
    with m.If(step):
        m.d.sync += gear.eq(Mux(more_digits & (gear != plan.gears - 1), gear + 1, 0))
    gears = range(plan.gears)
    shifts = step & Array(plan.top_word(each) > plan.top_word(each - 1) for each in gears)[gear]
    word = delayed(m, data, "plain", when=shifts)
    window = Cat(delayed(m, word, "earlier", when=shifts), word)
    offsets = [each * plan.d - (plan.top_word(each) - 1) * plan.q for each in gears]
    return word, Value.cast(
        Array(window[low : low + plan.d] for low in offsets)[delayed(m, gear, "last_gear")]
    )


def _recoded(m: Module, name: str, word: Value, valid: Value, last: Value) -> Value:
    """The same number in signed words: one that is negative borrows from the next."""
    carry = Signal(name=f"{name}_carry")
    total = word + carry
    with m.If(valid):
        m.d.sync += carry.eq((word[-1] | total[-2]) & ~last)
    return total[:-1]
