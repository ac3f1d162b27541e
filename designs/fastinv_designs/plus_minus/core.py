"""Streams and sequencing. A counter alone drives both handshakes."""

from amaranth import Const, Module, Mux, Signal, Value

from fastinv.core import Core, Design

from ..blocks.cofactor_lane import _sticky, cofactor_lane
from ..blocks.skew import Skew
from ..blocks.unrolled import Track
from .plan import Plan
from .remainders import remainders


class PlusMinusCore(Core):
    """Takes m, x and y as one word each, without those that are built in, and gives y/x as one word."""

    def __init__(self, design: Design, plan: Plan, built_in_y: int | None) -> None:
        super().__init__(design)
        self._plan, self._built_in_m, self._built_in_y = plan, design.built_in_modulus, built_in_y

    def elaborate(self, platform: object) -> Module:
        m, plan, word = Module(), self._plan, self.i.payload.data
        wants_m, wants_x, *wants_y = zip(*(self._wants(m, j) for j in range(len(plan.widths))), strict=True)
        loading = wants_y[0] if wants_y else wants_x
        skew = Skew(m, plan.widths, plan.unroll, clears=loading)
        head = skew.steps[0]
        m.d.comb += self.i.ready.eq(loading[0] & ~wants_m[0] if self._built_in_m else loading[0])

        modulus: Value = (
            Const(self._built_in_m, plan.n)
            if self._built_in_m
            else Signal(plan.n, name="modulus", reset_less=True)
        )
        if not self._built_in_m:
            low = 0
            for width, wanted in zip(plan.widths, wants_m, strict=True):
                with m.If(wanted):
                    m.d.sync += modulus[low : low + width].eq(word[low : low + width])
                low += width

        elapsed = Signal(range(plan.compute_cycles + 1), reset_less=True)  # stops once the result is valid
        m.d.sync += elapsed.eq(Mux(loading[0], 0, Mux(self.o.valid, elapsed, elapsed + 1)))

        def at(name: str, time: int) -> Track:
            cycle, step = divmod(time, plan.unroll)
            pulse = Signal(name=name, reset_less=True)
            m.d.sync += pulse.eq(Mux(loading[0], 0, elapsed == cycle - 1))
            return [pulse if each == step else Const(0) for each in range(plan.unroll)]

        finishing = _sticky(head, "finishing", at("last_step", plan.showing - 2))
        sample = at("sample", plan.sample)
        commands, unit = remainders(skew, modulus, word, wants_x, finishing)
        y = word if self._built_in_y is None else Const(self._built_in_y, plan.n)
        result = cofactor_lane(
            skew, modulus, y << 2, commands, showing=head.previous("showing", finishing), sample=sample
        )
        coprime = _sticky(
            skew.steps[-1], "coprime", [now & flag for now, flag in zip(sample, unit, strict=True)]
        )

        m.d.comb += [
            self.o.payload.data.eq(result),
            self.o.payload.last.eq(1),
            self.o.payload.error.eq(~(coprime[0] & modulus[0])),
        ]
        with m.If(self.o.valid):
            m.d.sync += self.o.valid.eq(~self.o.ready)
        with m.Else():
            m.d.sync += self.o.valid.eq((elapsed == plan.compute_cycles - 1) & ~loading[0])
        return m

    def _wants(self, m: Module, limb: int) -> list[Signal]:
        """For m, x and perhaps y, a flag that is high until that word has come. Each limb has its own copy.

        A register follows the bus while its flag is high, so `i.valid` has no wide fan-out.
        """
        flags = [
            Signal(init=1, name=f"wants_{name}{limb}") for name in "mxy"[: 2 + (self._built_in_y is None)]
        ]
        for earlier, flag in zip([Const(0), *flags], flags, strict=False):
            # A built-in modulus still takes its cycle, in which the registers are cleared.
            comes = Const(1) if flag is flags[0] and self._built_in_m else self.i.valid & ~earlier
            m.d.sync += flag.eq(flag & ~comes | self.o.valid & self.o.ready)
        return flags
