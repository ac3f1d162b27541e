"""The sign of delta, with no carry between one step and the next.

Write delta = +-(1/2 + size). A step with delta > 0 and g even adds 1 to size; any other takes 1 away, down
to 0. The new delta is positive if size grew or was 0. So all that a step needs of size is whether it is 0.
"""

from amaranth import Cat, Module, Mux, Signal, Value

from ..blocks.unrolled import Track, Unrolled


def next_positive(steps: Unrolled, positive: Track, odd: Track, most: int) -> Track:
    """Whether delta > 0 after each step, given that and g's parity before it. size stays below `most`."""
    # A Johnson counter holds size mod 2*bits: long enough that `far` may be four cycles out of date.
    bits = 4 * steps.unroll + 2
    next_ring = steps.wires("next_ring", bits)
    ring = steps.previous("ring", next_ring, start=1)  # delta = -3/2, two halvings before step 0
    far = _far(steps.m, steps.clear, ring[0], laps=most // (2 * bits) + 1)

    zero = steps.each("size_is_zero", lambda ring: ~(ring[0] | ring[-1] | far), ring)
    grows = steps.each("size_grows", lambda positive, odd: positive & ~odd, positive, odd)

    def turn(ring: Value, grows: Value) -> Value:
        return Mux(grows, Cat(~ring[-1], ring[:-1]), Cat(ring[1:], ~ring[0] & (ring[-1] | far)))

    steps.drive(next_ring, turn, ring, grows)
    return steps.each("next_positive", lambda grows, zero: grows | zero, grows, zero)


def _far(m: Module, clear: Value, ring: Value, laps: int) -> Value:
    """Whether size > len(ring), from a count of how often the ring has passed its half-way mark."""
    count = Signal(range(laps + 1), reset_less=True)
    names = ("was_set", "passed", "backwards", "far")
    was_set, passed, backwards, far = (Signal(name=name, reset_less=True) for name in names)
    m.d.sync += [
        was_set.eq(ring[0]),
        passed.eq(ring[len(ring) // 2] & (ring[0] ^ was_set)),
        backwards.eq(ring[len(ring) // 2] & ring[0] & ~was_set),
        count.eq(count + Cat(passed, backwards.replicate(len(count)))),
        far.eq(count.any()),
    ]
    with m.If(clear):
        m.d.sync += Cat(passed, backwards, count, far).eq(0)
    return far
