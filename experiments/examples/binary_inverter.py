"""A design of your own in Amaranth: the textbook binary inverter, made constant-time.

    fastinv verify binary_inverter.py:BinaryInverter n=64 --constant-time

fastinv runs this file as Python code, so name only files that you trust.
"""

from amaranth.hdl import Module, Mux, Signal

from fastinv.core import INVERSE, Core, Design, Outcome, Values


class BinaryInverter(Design):
    """One subtraction and halving a cycle, at full width."""

    name = "binary_inverter"
    job = INVERSE

    @property
    def word_bits(self) -> int:
        return self.n

    @property
    def steps(self) -> int:
        return 2 * self.n - 1  # each step takes a bit off a or b, and b keeps at least one

    def model(self, inputs: Values) -> Outcome:
        m = inputs["m"]
        a, b, u, v = inputs["x"], m, 1, 0  # a = u*x and b = v*x modulo m, and b is odd
        for _ in range(self.steps):
            if a % 2 and a < b:
                a, b, u, v = b, a, v, u
            if a % 2:
                a, u = a - b, (u - v) % m
            a, u = a // 2, (u + u % 2 * m) // 2
        return self.outcome(inverse=v, error=b != 1, compute_cycles=self.steps)

    def hardware(self) -> Core:
        return BinaryCore(self)


class BinaryCore(Core):
    def __init__(self, design: BinaryInverter) -> None:
        super().__init__(design)
        self.design = design

    def elaborate(self, platform: object) -> Module:
        n, steps = self.design.n, self.design.steps
        m = Module()

        # A counter alone drives the handshakes: 0 takes m, 1 takes x, then come the steps, then the result.
        phase = Signal(range(steps + 3))
        m.d.comb += [self.i.ready.eq(phase < 2), self.o.valid.eq(phase == steps + 2)]
        with m.If(Mux(self.i.ready, self.i.valid, ~self.o.valid | self.o.ready)):
            m.d.sync += phase.eq(Mux(self.o.valid, 0, phase + 1))

        # a, b <= modulus and u, v < modulus, so n bits hold each.
        modulus, a, b, u, v = (Signal(n, name=name, reset_less=True) for name in ("modulus", *"abuv"))
        swap = a[0] & (a < b)
        high, low, u_high, u_low = Mux(swap, b, a), Mux(swap, a, b), Mux(swap, v, u), Mux(swap, u, v)
        difference = u_high - Mux(a[0], u_low, 0)
        reduced = (difference + Mux(difference < 0, modulus, 0))[:n]
        with m.If(phase == 0):
            m.d.sync += [modulus.eq(self.i.payload.data), b.eq(self.i.payload.data)]
        with m.Elif(phase == 1):
            m.d.sync += [a.eq(self.i.payload.data), u.eq(1), v.eq(0)]
        with m.Elif(~self.o.valid):
            m.d.sync += [a.eq((high - Mux(a[0], low, 0)) >> 1), b.eq(low)]
            m.d.sync += [u.eq((reduced + Mux(reduced[0], modulus, 0)) >> 1), v.eq(u_low)]

        result = self.o.payload
        m.d.comb += [result.data.eq(v), result.last.eq(1), result.error.eq(b != 1)]
        return m
