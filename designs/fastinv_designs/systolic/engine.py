"""What the inverter and the XGCD core have in common."""

from amaranth import Cat, Module, Mux, Signal, Value

from fastinv.core import Core

from .plan import Plan
from .ring import Return, Ring
from .sequencer import Sequencer
from .serial import delayed
from .store import Store


class Engine:
    """Adds to `m` the sequencer, the memories and the ring. The core says what to write and give out."""

    def __init__(self, m: Module, core: Core, plan: Plan, multiply: Value, *, fixed_modulus: int = 0) -> None:
        self._m, self._core, self._plan = m, core, plan
        m.submodules.sequencer = self.sequencer = seq = Sequencer(plan, operands=1 if fixed_modulus else 2)
        m.submodules.ring = self.ring = ring = Ring(plan, multiply)
        m.submodules.fg = self.fg = Store(plan, "fg")
        m.submodules.de = self.de = Store(plan, "de")
        m.submodules.modulus = self.modulus = Store(plan, "m", fixed_modulus)

        m.d.comb += [
            seq.valid.eq(core.i.valid),
            core.i.ready.eq(seq.ready),
            seq.advance.eq(core.o.ready | ~core.o.valid),
            seq.finished.eq(core.o.ready & core.o.valid & core.o.payload.last),
            ring.delta.restart.eq(seq.loading),
        ]
        for store in (self.fg, self.de, self.modulus):
            m.d.comb += [store.r_addr.eq(seq.r_addr), store.w_addr.eq(seq.w_addr)]
        self.read = self.fg.read | self.de.read | self.modulus.read
        for name, word in (self.read | {"first": seq.first}).items():
            entering = delayed(m, word, f"{name}_entering") if plan.block_ram else word
            m.d.comb += getattr(ring.i, name).eq(entering)

        self.incoming = delayed(m, Mux(seq.padding, 0, core.i.payload.data), "incoming")
        self.seeding = seq.writes_pass(m, plan.divstep_passes - 1, "seeding")
        scale_word = delayed(m, seq.index == plan.halvings // plan.q, "scale_word")
        self.scale = (seq.loading & scale_word).shift_left(plan.halvings % plan.q)  # e starts at 2^halvings

    def returning(self, name: str, live: Value) -> Return:
        return Return(self._m, self._plan, getattr(self.ring.o, name), self.sequencer, live, name)

    def fetched(self, value: Value, name: str) -> Signal:
        """`value` one place further on the way to the output stream, which stalls as a whole."""
        return delayed(self._m, value, name, when=self.sequencer.advance)

    def give_sum(self, a: Value, b: Value, first_carry: Value) -> None:
        """Give a + b + first_carry as each result. All three come with the words that were fetched."""
        m, seq, o = self._m, self.sequencer, self._core.o
        fetched = Signal()
        with m.If(seq.advance):
            m.d.sync += [fetched.eq(seq.fetching.any()), o.valid.eq(fetched)]
        ends = self.fetched(seq.value_ends, "ends")
        last = self.fetched(self.fetched(seq.value_ends & seq.fetching[-1], "all_end"), "last")
        continues = self.fetched(fetched & ~ends, "continues")

        carry = Signal(reset_less=True)
        total = Cat(1, self.fetched(a, "augend")) + Cat(carry, self.fetched(b, "addend"))
        with m.If(seq.advance):
            m.d.sync += carry.eq(Mux(continues, total[-1], first_carry))
        m.d.comb += [o.payload.data.eq(total[1:-1]), o.payload.last.eq(last)]
