from amaranth.hdl import Module, Mux, Signal

from fastinv.core import Core, Design

from .job import MOD_ADD


class Adder(Design):
    """Takes m, a and b, and shows their sum in the next cycle."""

    name = "adder"
    job = MOD_ADD

    @property
    def word_bits(self):
        return self.n

    def model(self, inputs):
        total = inputs["a"] + inputs["b"]
        return self.outcome(total=total - inputs["m"] * (total >= inputs["m"]), compute_cycles=0)

    def hardware(self):
        return AdderCore(self)


class AdderCore(Core):
    def elaborate(self, platform):
        m, i, o = Module(), self.i, self.o
        modulus, a, b = (Signal.like(i.payload.data) for _ in range(3))
        taken = Signal(2)  # words; at 3 the result is shown
        m.d.comb += [i.ready.eq(taken != 3), o.valid.eq(taken == 3), o.payload.last.eq(1)]
        m.d.comb += o.payload.data.eq(Mux(a + b >= modulus, a + b - modulus, a + b))
        with m.If(i.valid & i.ready):
            m.d.sync += [modulus.eq(a), a.eq(b), b.eq(i.payload.data), taken.eq(taken + 1)]
        with m.If(o.valid & o.ready):
            m.d.sync += taken.eq(0)
        return m
