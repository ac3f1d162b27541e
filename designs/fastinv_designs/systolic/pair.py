"""Two stages of the ring."""

from itertools import pairwise
from typing import NamedTuple

from amaranth import Cat, Elaboratable, Module, Mux, Signal, Value

from ..blocks.delay import delayed
from ..blocks.serial import Marks, doubled, subtract_late, subtract_promptly
from .delta import Leaning


class Words:
    """One word of each variable. `first` marks the lowest."""

    def __init__(self, q: int) -> None:
        self.f, self.g, self.d, self.e, self.m = (Signal(q, name=name) for name in "fgdem")
        self.first = Signal()


class Choice(NamedTuple):
    """What one divstep does. With neither set, it only halves."""

    add: Value
    swap: Value

    @classmethod
    def of(cls, odd: Value, positive: Value) -> "Choice":
        return cls(add=odd & ~positive, swap=odd & positive)

    def delayed(self, m: Module, name: str, *, when: Value | None = None) -> "Choice":
        return Choice(*delayed(m, Cat(self), name, when=when))


def divstep(m: Module, f: Value, g: Value, choice: Choice, marks: Marks, name: str) -> tuple[Value, Value]:
    """Twice the f and g of the next step, or twice its d and e: f moves left where g would move right."""
    term = Mux(choice.swap, f, Mux(choice.add, ~f, 0))
    kept = doubled(m, Mux(choice.swap, g, f), marks.before, name)
    return kept, subtract_late(m, g, term, marks.first, choice.add, name)


class Pair(Elaboratable):
    """Takes f, g, d, e and m times 2^k, where k mod q = `position`, and gives them two divsteps later.

    | cycle | f, g      | d, e                   |
    |-------|-----------|------------------------|
    | 0     | decide    | choose `digit`         |
    | 1     | step 1    | e += (digit - 1) * m   |
    | 2     | step 2    | step 1                 |
    | 3     | (output)  | step 2, unregistered   |

    When `fused`, step 2 shares the cycle of step 1. `decided` is high in cycle 1, and `swaps` only then.
    """

    def __init__(self, i: Words, leaning: Leaning, *, position: int, fused: bool) -> None:
        self._i, self._leaning = i, leaning
        self._position, self._fused = position, fused
        self.o = Words(len(i.f))
        self.decided = Signal(reset_less=True)
        self.swaps = Signal(2, reset_less=True)
        self.digit = Signal(2)

    def elaborate(self, platform: object) -> Module:
        m, i, o = Module(), self._i, self.o
        firsts: list[Value] = [i.first, self.decided]
        m.d.sync += self.decided.eq(i.first)
        for cycle in range(2, 5):
            firsts.append(delayed(m, firsts[-1], f"first{cycle}"))
        marks = [Marks(*both) for both in pairwise(firsts)]  # from cycle 1 on

        for_fg, for_de = self._decide(m)
        f, g = self._step_fg(m, for_fg, marks)
        modulus = delayed(m, i.m, "m1")
        twice = doubled(m, modulus, marks[0].before, "m1")
        term = Mux(self.digit[1], ~Mux(self.digit[0], twice, modulus), Mux(self.digit[0], 0, modulus))
        e = subtract_late(m, delayed(m, i.e, "e1"), term, self.decided, self.digit[1], "e_adjusted")
        d, e = self._step_de(m, delayed(m, i.d, "d1"), e, for_de, marks[1:])

        modulus = delayed(m, doubled(m, twice, marks[0].before, "twice"), "m2")
        cycles = 2 if self._fused else 3
        m.d.comb += [
            o.f.eq(delayed(m, f, "f3")),
            o.g.eq(delayed(m, g, "g3")),
            o.d.eq(d),
            o.e.eq(e),
            o.m.eq(modulus if self._fused else delayed(m, modulus, "m3")),
            # After q steps the lowest word is all zeros, and is dropped by marking the next one.
            o.first.eq(firsts[cycles + (self._position + 2 == len(i.f))]),
        ]
        return m

    def _decide(self, m: Module) -> tuple[list[Choice], list[Choice]]:
        """Both choices for f and g from cycle 1 on, and for d and e from cycle 2 on."""
        i, (positive, near) = self._i, self._leaning
        f, g, d, e, modulus = (word[self._position :][:2] for word in (i.f, i.g, i.d, i.e, i.m))
        swap = g[0] & positive
        then_odd = g[1] ^ (g[0] & (f[1] == positive))
        then_positive = Mux(swap, near, positive | near)
        first, second = Choice.of(g[0], positive), Choice.of(then_odd, then_positive)
        m.d.sync += self.swaps.eq(Mux(i.first, Cat(first.swap, second.swap), 0))
        wanted = Cat(d[0] & g[0], (d[0] & g[1]) ^ (g[0] & (d[1] ^ (d[0] & f[1]))))
        self._choose_digit(m, wanted, e, modulus[1])

        held = [first.delayed(m, "choice1", when=i.first), second.delayed(m, "choice2", when=i.first)]
        return held, [held[0].delayed(m, "de_choice1"), held[1].delayed(m, "de_choice2")]

    def _choose_digit(self, m: Module, wanted: Value, e: Value, m1: Value) -> None:
        """digit - 1 = (wanted - e) * m mod 4, where wanted = d*g*f mod 4 and m1 is bit 1 of m."""

        def digit(wanted: Value, e: Value, m1: Value) -> Value:
            carry = Mux(e[0], ~wanted[0] & m1, wanted[0] & ~m1)
            return Cat(e[0] == wanted[0], e[1] ^ wanted[1] ^ carry)

        first = self._i.first
        if self._fused:  # e comes through two adders, and the cycle that uses the digit has time to spare
            known = delayed(m, Cat(wanted, e, m1), "digit_inputs", when=first)
            m.d.comb += self.digit.eq(digit(known[:2], known[2:4], known[4]))
        else:
            m.d.comb += self.digit.eq(delayed(m, digit(wanted, e, m1), "held_digit", when=first))

    def _step_fg(self, m: Module, choices: list[Choice], marks: list[Marks]) -> tuple[Value, Value]:
        f, g = delayed(m, self._i.f, "f1"), delayed(m, self._i.g, "g1")
        f, g = divstep(m, f, g, choices[0], marks[0], "fg_step1")
        if self._fused:
            return divstep(m, f, g, choices[1], marks[0], "fg_step2")
        f, g, choice = delayed(m, f, "f2"), delayed(m, g, "g2"), choices[1].delayed(m, "fg_choice2")
        return divstep(m, f, g, choice, marks[1], "fg_step2")

    def _step_de(
        self, m: Module, d: Value, e: Value, choices: list[Choice], marks: list[Marks]
    ) -> tuple[Value, Value]:
        d, e = divstep(m, delayed(m, d, "d2"), delayed(m, e, "e2"), choices[0], marks[0], "de_step1")
        if self._fused:
            return divstep(m, d, e, choices[1], marks[0], "de_step2")
        # The next digit waits for this adder, so its term comes straight from a register. Step 1's
        # multiplexer inverts d and the register's reset masks it, which trades a LUT a bit for a flip-flop.
        flipped = Signal(len(d))
        m.d.comb += flipped.eq(Mux(choices[1].add, ~d, d))
        term = delayed(m, Mux(choices[1].add | choices[1].swap, flipped, 0), "term")
        d, e, choice = delayed(m, flipped, "d3"), delayed(m, e, "e3"), choices[1].delayed(m, "de_choice3")
        kept = doubled(m, Mux(choice.swap, e, Mux(choice.add, ~d, d)), marks[1].before, "de_step2")
        return kept, subtract_promptly(m, e, term, marks[1].before, choices[1].add, "de_step2")
