"""The plus-minus step on values that arrive a word a cycle, least significant first.

Nothing moves right here, as that would wait for a higher word. Where the step divides g and e by 4, these
multiply f, d and m by 4. So after i steps all values are 4^i times too large, and their low bits are zeros.
"""

from collections.abc import Sequence
from functools import reduce
from operator import or_

from amaranth import Cat, Module, Mux, Value
from amaranth.lib import data

from .adder import add_in_gates
from .delay import delayed
from .serial import Marks, subtract_late

# A value as the OR of several, of which all but one are zero. A flip-flop's reset input makes such a zero for
# nothing, and a 6-input LUT has room to join three pieces on the way into an adder.
Pieces = Sequence[Value]


class Choice(data.Struct):
    """What one step does. To an even g it adds 0, or with `other_way` g. To an odd one f, or else -f.

    Adding 0 has to be all zeros: only then does the addend's multiplexer fit the ECP5's carry cell.
    """

    odd: 1  # type: ignore[valid-type]
    other_way: 1  # type: ignore[valid-type]
    swap: 1  # type: ignore[valid-type]

    @classmethod
    def of(cls, f: Value, g: Value, may_swap: Value) -> "Choice":
        """From the two lowest bits of f and g."""
        return cls(Cat(g[0], g[1] ^ (g[0] & ~f[1]), g[0] & may_swap))

    @property
    def subtracts(self) -> Value:
        return self.odd & self.other_way

    @property
    def doubles(self) -> Value:
        return ~self.odd & self.other_way

    def addend(self, f: Value, g: Value) -> Value:
        """Less the carry that completes a negation."""
        return Mux(self.odd, Mux(self.other_way, ~f, f), Mux(self.other_way, g, 0))


def joined(pieces: Pieces) -> Value:
    return reduce(or_, pieces)


def quadrupled(m: Module, word: Value, before: Value, name: str) -> Value:
    """Four times the value: each word's two top bits move into the next word."""
    return Cat(delayed(m, Mux(before, 0, word[-2:]), f"{name}_spill"), word[:-2])


def step(m: Module, f: Pieces, g: Value, choice: Choice, marks: Marks, *, join: bool) -> tuple[Pieces, Value]:
    """Four times the next f and g, or the same for d and e before m is added. `choice` holds throughout.

    The new f has one piece if `join`, and else one more than the old, for no logic.
    """
    total = subtract_late(m, g, ~choice.addend(joined(f), g), marks.first, ~choice.subtracts, "sum")
    if join:
        return [quadrupled(m, Mux(choice.swap, g, joined(f)), marks.before, "kept")], total
    old = [Mux(choice.swap, 0, quadrupled(m, piece, marks.before, "kept")) for piece in f]
    return [*old, Mux(choice.swap, quadrupled(m, g, marks.before, "taken"), 0)], total


def digit_for(choice: Choice, d: Value, e: Value, modulus: Value) -> Value:
    """k modulo 4, where k*m makes the sum of this step a multiple of 4. From the two lowest bits of each."""
    low = add_in_gates(e, choice.addend(d, e), choice.subtracts).bits
    return Cat(low[0], low[1] ^ (low[0] & ~modulus[1]))


def add_multiple(m: Module, value: Value, modulus: Value, digit: Value, marks: Marks) -> tuple[Value, Value]:
    """value + k*m and 4*m, where k is the one of -1, 0, 1 and 2 that equals `digit` modulo 4."""
    four_times = quadrupled(m, modulus, marks.before, "modulus")
    twice = Cat(four_times[1], modulus[:-1])
    multiple = Mux(digit[0], Mux(digit[1], ~modulus, modulus), Mux(digit[1], twice, 0))
    return subtract_late(m, value, ~multiple, marks.first, ~digit.all(), "reduced"), four_times
