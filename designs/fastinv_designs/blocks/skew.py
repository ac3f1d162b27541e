"""Sums that lose two bits a step, in limbs that each run one step behind the limb below.

A carry has a whole step to climb a limb, and so has a command. The two bits that a division by 4 moves down
from limb j+1 are made in the very step in which limb j adds them, as its top bits.

Limb 0, the head, is where decisions are made, so its user builds it from plain gates. Lists of limbs are
dicts by limb number, and most start at 1.
"""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from amaranth import Cat, Const, Module, Mux, Signal, Value

from fastinv.core import ceil_div

from .unrolled import Track, Unrolled

HEAD = 4  # two bits that decide a step, and the two that will decide the next
NECK = 9  # limb 1 takes its commands straight from the head, so it is a light load
Number = dict[int, Track]


def limb_widths(bits: int, q: int) -> tuple[int, ...]:
    """Limbs of at most q >= 4 bits that hold `bits`. None has fewer than 4: two to hand down, two to keep."""
    neck = max(4, min(NECK, q, bits - HEAD))
    rest = max(0, bits - HEAD - neck)
    count = ceil_div(rest, q)
    return HEAD, neck, *(max(4, (rest + j) // count) for j in range(count))


class Skew:
    """Limb j is built by `steps[j]`, and takes its start values while `clears[j]` is high."""

    def __init__(self, m: Module, widths: Sequence[int], unroll: int, clears: Sequence[Value]) -> None:
        self.m, self.widths, self.unroll = m, widths, unroll
        self.steps = [Unrolled(m, unroll, clear) for clear in clears]
        self.top = len(widths) - 1
        self.body = range(1, self.top + 1)

    def resting(self, first: int) -> "Skew":
        """With one step a cycle: the same limbs, but from `first` on each stays cleared until its turn."""
        clears = [steps.clear for steps in self.steps]
        rests = clears[:1] + [Signal(name=f"resting{j}", reset_less=True) for j in self.body]
        self.m.d.sync += [rests[j].eq(clears[j] | rests[j - 1]) for j in self.body]
        return Skew(self.m, self.widths, self.unroll, clears[:first] + rests[first:])

    def split(self, value: Value) -> list[Value]:
        """The limbs of an unsigned value."""
        padded = Cat(value, Const(0, sum(self.widths)))
        return [padded[low:high] for low, high in pairwise(accumulate(self.widths, initial=0))]

    def line(self, name: str, track: Track, first: int = 0) -> Number:
        """What limb `first` sees, as each limb above sees it, up to one beyond the top."""
        taps = {first: track}
        for j in range(first + 1, self.top + 2):
            taps[j] = self.steps[min(j, self.top)].previous(f"{name}{j}", taps[j - 1])
        return taps

    def wires(self, name: str) -> Number:
        return {j: self.steps[j].wires(f"{name}{j}", self.widths[j]) for j in self.body}

    def add(
        self, name: str, total: Number, a: Number, b: Number, carry: Track
    ) -> tuple[dict[int, Value], Track]:
        """Drive total = a + b + carry. Returns each limb's carry in the first step, and the carry out."""
        carries = {1: carry[0]} | {j: Signal(name=f"{name}_carry{j}", reset_less=True) for j in self.body[1:]}
        carry_out = self.steps[self.top].wires(f"{name}_carry_out")
        # The limbs that do the same addition in the same cycle lie on a diagonal, and share a carry chain.
        starts = [(j, 0, carries[j]) for j in self.body] + [(1, s, carry[s]) for s in range(1, self.unroll)]
        for limb, step, carry_in in starts:
            cells = list(zip(range(limb, self.top + 1), range(step, self.unroll), strict=False))
            x, y, out = (Cat(number[j][s] for j, s in cells) for number in (a, b, total))
            limb, step = cells[-1]
            end = carry_out[step] if limb == self.top else Signal(name=f"{name}_carry_out{limb}")
            self.m.d.comb += Cat(out, end).eq(x + y + carry_in)
            if limb < self.top:
                self.m.d.sync += carries[limb + 1].eq(Mux(self.steps[limb].clear, 0, end))
        return carries, carry_out


class Accumulator:
    """A signed `value` that becomes (a + b + carry)/4 in each step. It starts with every bit `fill`."""

    def __init__(self, skew: Skew, name: str, fill: int) -> None:
        self._skew, self._name, self._fill = skew, name, fill
        self.total = skew.wires(f"{name}_total")  # before the division
        self.down = {j: skew.steps[j].wires(f"{name}_down{j}", 2) for j in skew.body}  # its low bits, sooner
        self.down[1] = skew.steps[1].kept_wires(f"{name}_down1", 2)  # the head waits for these
        self.value: Number = {}
        for j in skew.body:
            start = fill * (2 ** (skew.widths[j] - 2) - 1)
            kept = skew.steps[j].previous(f"{name}{j}", [total[2:] for total in self.total[j]], start)
            tops = self.down.get(j + 1) or [bits[-1].replicate(2) for bits in kept]
            self.value[j] = [Cat(bits, top) for bits, top in zip(kept, tops, strict=True)]

    def drive(self, a: Number, b: Number, ahead: Number, carry: Track) -> Track:
        """Returns the top carry out. `ahead` is the next step's a ^ b, in each limb's low two bits.

        With that in a register, the bits that go down are one LUT deep, and in time for the limb below.
        """
        skew, name = self._skew, self._name
        differ = {j: skew.steps[j].previous(f"{name}_differ{j}", ahead[j], 3 * self._fill) for j in skew.body}
        b = {j: [Cat(p ^ x[:2], y[2:]) for p, x, y in zip(differ[j], a[j], b[j], strict=True)] for j in b}
        carries, carry_out = skew.add(name, self.total, a, b, carry)
        for j in skew.body:
            known = carry if j == 1 else [carries[j]]  # the other carries are inside a chain
            early = [_low_sum(*each) for each in zip(differ[j], a[j], known, strict=False)]
            skew.steps[j].drive(self.down[j], lambda bits: bits[:2], [*early, *self.total[j][len(early) :]])
        return carry_out


def _low_sum(differ: Value, a: Value, carry: Value) -> Value:
    return differ ^ Cat(carry, Mux(differ[0], carry, a[0]))
