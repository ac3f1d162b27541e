"""Cores that pass a word through a short path and a long one. They are only ever measured."""

from amaranth import Elaboratable, Module, Signal

from fastinv.core import INVERSE, Core, Design, VerilogDesign


class Stage(Elaboratable):
    def __init__(self, source, is_long):
        self.source, self.is_long = source, is_long
        self.result = Signal.like(source)

    def elaborate(self, platform):
        m, x = Module(), self.source
        if self.is_long:
            m.d.sync += self.result.eq(((x + x.rotate_left(3))[: len(x)].rotate_left(9) + x) ^ x)  # planted
        else:
            m.d.sync += self.result.eq(x ^ x.rotate_left(1))
        return m


class Stages(Core):
    def elaborate(self, platform):
        m = Module()
        m.submodules.quick = quick = Stage(self.i.payload.data, is_long=False)
        m.submodules.slow = slow = Stage(quick.result, is_long=True)
        m.d.comb += self.o.payload.data.eq(slow.result)
        return m


class SlowStage(Core):
    def elaborate(self, platform):
        m = Module()
        m.submodules.slow = slow = Stage(self.i.payload.data, is_long=True)
        m.d.comb += self.o.payload.data.eq(slow.result)
        return m


class InAmaranth(Design):
    job = INVERSE

    @property
    def word_bits(self):
        return self.n

    def model(self, inputs):
        return self.outcome(compute_cycles=1, inverse=0)

    def hardware(self):
        return Stages(self)


class FromThePort(InAmaranth):
    def hardware(self):
        return SlowStage(self)


class InVerilog(VerilogDesign):
    job = INVERSE
    sources = ["long_path.v"]
    module = "long_path"

    @property
    def word_bits(self):
        return self.n
