"""Two stages of the ring."""

from typing import NamedTuple

from amaranth import Cat, Const, Elaboratable, Module, Mux, Signal, Value

from .delta import Leaning
from .serial import Marks, delayed, doubled, subtract


class Words:
    """One word of each variable. `first` marks the lowest."""

    def __init__(self, q: int) -> None:
        self.f, self.g, self.d, self.e, self.m = (Signal(q, name=name) for name in "fgdem")
        self.first = Signal()


class Choice(NamedTuple):
    """What one divstep does. With neither set, it only halves."""

    add: Value
    swap: Value

    def delayed(self, m: Module, name: str, *, when: Value | None = None) -> "Choice":
        return Choice(*delayed(m, Cat(self), name, when=when))


def divstep(m: Module, f: Value, g: Value, choice: Choice, marks: Marks, name: str) -> tuple[Value, Value]:
    """Twice the f and g of the next step, or twice its d and e: f moves left where g would move right."""
    term = Mux(choice.swap, f, Mux(choice.add, ~f, 0))
    kept = doubled(m, Mux(choice.swap, g, f), marks, name)
    return kept, subtract(m, g, term, marks.first, choice.add, name)


class Pair(Elaboratable):
    """Takes f, g, d, e and m times 2^k, where k mod q = `position`, and gives them two divsteps later.

    | cycle | f, g      | d, e                   |
    |-------|-----------|------------------------|
    | 0     | decide    | choose `digit`         |
    | 1     | step 1    | e += (digit - 1) * m   |
    | 2     | step 2    | step 1                 |
    | 3     | (output)  | step 2, unregistered   |

    When `fused`, step 2 shares the cycle of step 1. `decided` is high in cycle 1, and `swaps` only then.
    With `multiply` set nothing is swapped and f is not added to g, so e gains g * d.
    """

    def __init__(self, i: Words, leaning: Leaning, multiply: Value, *, position: int, fused: bool) -> None:
        self._i, self._leaning, self._multiply = i, leaning, multiply
        self._position, self._fused = position, fused
        self.o = Words(len(i.f))
        self.decided = Signal(reset_less=True)
        self.swaps = Signal(2, reset_less=True)
        self.digit = Signal(2, reset_less=True)

    def elaborate(self, platform: object) -> Module:
        m, i, o = Module(), self._i, self.o
        firsts: list[Value] = [i.first, self.decided]
        m.d.sync += self.decided.eq(i.first)
        for cycle in range(2, 5):
            firsts.append(delayed(m, firsts[-1], f"first{cycle}"))
        marks = [Marks(*both) for both in zip(firsts, firsts[1:], strict=False)]  # from cycle 1 on

        for_fg, for_de = self._decide(m)
        f, g = self._two_steps(m, i.f, i.g, for_fg, marks, "fg")
        d, e, modulus = delayed(m, i.d, "d0"), delayed(m, i.e, "e0"), delayed(m, i.m, "m0")
        twice = doubled(m, modulus, marks[0], "m0")
        term = Mux(self.digit[1], ~Mux(self.digit[0], twice, modulus), Mux(self.digit[0], 0, modulus))
        e = subtract(m, e, term, self.decided, self.digit[1], "adjusted")
        d, e = self._two_steps(m, d, e, for_de, marks[1:], "de")

        modulus = delayed(m, doubled(m, twice, marks[0], "m1"), "m2")
        cycles = 2 if self._fused else 3
        m.d.comb += [
            o.f.eq(delayed(m, f, "f_out")),
            o.g.eq(delayed(m, g, "g_out")),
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
        f1 = f[1] | self._multiply  # as if f were -1
        swap = g[0] & positive
        then_odd = g[1] ^ (g[0] & (f1 == positive))
        then_positive = Mux(swap, near, positive | near)
        choices = [
            Choice(g[0] & ~positive, swap),
            Choice(then_odd & ~then_positive, then_odd & then_positive),
        ]
        m.d.sync += self.swaps.eq(Mux(i.first, Cat(choice.swap for choice in choices), 0))

        # digit - 1 = (d*g*f - e) * m mod 4, spelled out so that e, which comes last, meets one gate.
        wanted = Cat(d[0] & g[0], (d[0] & g[1]) ^ (d[1] & g[0]) ^ (d[0] & g[0] & f1))
        upper = wanted[1] ^ Mux(e[0], ~wanted[0] & modulus[1], wanted[0] & ~modulus[1])
        with m.If(i.first):
            m.d.sync += self.digit.eq(Cat(e[0] == wanted[0], e[1] ^ upper))

        held = [choice.delayed(m, f"choice{k}", when=i.first) for k, choice in enumerate(choices)]
        for_de = [choice.delayed(m, f"de_choice{k}") for k, choice in enumerate(held)]
        if isinstance(self._multiply, Const):
            return held, for_de
        adds = delayed(m, Cat(choice.add & ~self._multiply for choice in choices), "fg_adds", when=i.first)
        return [Choice(add, choice.swap) for add, choice in zip(adds, held, strict=True)], for_de

    def _two_steps(
        self, m: Module, f: Value, g: Value, choices: list[Choice], marks: list[Marks], name: str
    ) -> tuple[Value, Value]:
        """Registers f and g, and gives the result of the second step without a register."""
        f, g = delayed(m, f, f"{name[0]}1"), delayed(m, g, f"{name[1]}1")
        f, g = divstep(m, f, g, choices[0], marks[0], f"{name}_step1")
        if self._fused:
            return divstep(m, f, g, choices[1], marks[0], f"{name}_step2")
        f, g = delayed(m, f, f"{name[0]}2"), delayed(m, g, f"{name[1]}2")
        return divstep(m, f, g, choices[1].delayed(m, f"{name}_choice2"), marks[1], f"{name}_step2")
