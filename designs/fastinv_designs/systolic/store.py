"""The memories."""

from amaranth import Cat, Elaboratable, Module, Signal, Value
from amaranth.lib import memory

from .plan import Plan
from .serial import delayed


class Store(Elaboratable):
    """Variables side by side in one RAM, each with its own write enable.

    `read` takes the words at `r_addr` on a clock edge with `r_en` high. Nothing uses a word that is read in
    the cycle that writes it, so the RAM needs no logic for such collisions.
    """

    def __init__(self, plan: Plan, names: str, init: int = 0) -> None:
        self._plan, self._init = plan, init
        self.r_addr, self.w_addr = Signal(range(plan.words)), Signal(range(plan.words))
        self.r_en = Signal(init=1)
        self.read = {name: Signal(plan.q, name=f"{name}_read", reset_less=True) for name in names}
        self._written: dict[str, tuple[Value, Value]] = {}

    def write(self, name: str, word: Value, enable: Value) -> None:
        """A variable that is never written is a ROM of the `init` value."""
        self._written[name] = word, enable

    def elaborate(self, platform: object) -> Module:
        m, plan = Module(), self._plan
        words = Cat(self.read.values())
        style = "block" if plan.block_ram else "distributed"
        m.submodules.ram = ram = memory.Memory(
            shape=len(words),
            depth=plan.words,
            init=[self._init >> at & (1 << plan.q) - 1 for at in range(0, self._init.bit_length(), plan.q)],
            attrs={"no_rw_check": 1, "ram_style": style} if self._written else {},
        )
        # Yosys honours `no_rw_check` only when it merges the output register into the RAM itself.
        read = ram.read_port(domain="comb")
        m.d.comb += read.addr.eq(self.r_addr)
        with m.If(self.r_en):
            m.d.sync += words.eq(read.data)
        if self._written:
            data, enables = zip(*(self._written[name] for name in self.read), strict=True)
            write = ram.write_port(granularity=plan.q)
            for name, value in {"addr": self.w_addr, "data": Cat(data), "en": Cat(enables)}.items():
                given = delayed(m, value, f"late_{name}") if plan.write_register else value
                m.d.comb += getattr(write, name).eq(given)
        return m
