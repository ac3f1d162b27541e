"""The parameter `zeroize`, for any design: derive it from `Zeroizable` in place of `Design`."""

from collections.abc import Callable
from functools import cached_property, wraps
from typing import Any, Self

from amaranth import Module, Mux, Signal, Value, signed
from amaranth.hdl import Fragment

from fastinv.core import Core, Design, ceil_div, parameter

from .wipe import add_wipe, wipe_cycles


class Zeroizable(Design):
    """A subclass describes its plain core. With `zeroize`, `hardware` and `interval_after` follow from it.

    The model needs no change: the wipe lies between operations.
    """

    zeroize: bool = parameter(False, "wipe every register and RAM after each result, and after a reset")

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        members: dict[str, Any] = {"hardware": WipedCore, "interval_after": cls._wiped_interval}
        for name, wiped in members.items():
            if name in vars(cls):
                setattr(cls, name, _if_zeroize(wiped, otherwise=vars(cls)[name]))

    @property
    def plain(self) -> Self:
        return self.model_copy(update={"zeroize": False})

    @cached_property
    def wipe_cycles(self) -> int:
        return wipe_cycles(Fragment.get(self.plain.hardware(), None))

    @cached_property
    def operations_at_once(self) -> int:
        """The most that the wiped core admits: one, or twice what keeps a pipeline full."""
        cycles = self.timing().cycles
        interval = self.plain.interval_after(cycles) or cycles
        return 2 * ceil_div(int(cycles), int(interval)) if interval < cycles else 1

    def _wiped_interval(self, cycles: float) -> float | None:
        """A full pipeline is not wiped. A core that rests after a result may or may not after a wipe."""
        interval = self.plain.interval_after(cycles)
        if self.operations_at_once > 1:
            return interval
        return cycles + self.wipe_cycles if interval == cycles else None


def _if_zeroize(wiped: Callable[..., Any], otherwise: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(otherwise)
    def method(design: Zeroizable, *arguments: Any, **keywords: Any) -> Any:
        return (wiped if design.zeroize else otherwise)(design, *arguments, **keywords)

    return method


class WipedCore(Core):
    """A core that is wiped after a reset, and whenever a result's last word leaves it empty.

    It stays cleared until `i.valid` rises, so nothing that lingers on `i` gets in. `i.ready` follows a cycle
    later. `o` carries zeros while it is not valid.
    """

    def __init__(self, design: Zeroizable) -> None:
        super().__init__(design)
        self._design = design

    def elaborate(self, platform: object) -> Module:
        m, i, o = Module(), self.i, self.o
        core = self._design.plain.hardware()
        m.submodules.plain = hardware = Fragment.get(core, platform)

        last_address = wipe_cycles(hardware) - 1
        wiping = Signal(init=1, name="wiping")
        address = Signal(range(last_address + 1), name="wipe_address")  # 0 unless `wiping`
        add_wipe(hardware, wiping, address)
        full, emptied = self._occupancy(m)
        with m.If(~wiping):
            m.d.sync += wiping.eq(emptied)
        with m.Elif(address != last_address):
            m.d.sync += address.eq(address + 1)
        with m.Elif(i.valid):
            m.d.sync += [wiping.eq(0), address.eq(0)]

        m.d.comb += [
            core.i.payload.eq(i.payload),
            core.i.valid.eq(i.valid & ~full),
            i.ready.eq(core.i.ready & ~full & ~wiping),
            o.payload.eq(Mux(core.o.valid, core.o.payload, 0)),
            o.valid.eq(core.o.valid),
            core.o.ready.eq(o.ready),
        ]
        return m

    def _occupancy(self, m: Module) -> tuple[Value, Value]:
        """Whether the core may take no more words, and whether the last that it owes leaves in this cycle."""
        i, o, operations = self.i, self.o, self._design.operations_at_once
        words = sum(self._design.input_words.values())
        entering, leaving = i.valid & i.ready, o.valid & o.ready & o.payload.last
        most = operations * words - 1
        room = Signal(signed(most.bit_length() + 1), init=most, name="room")  # words, less one: -1 to `most`
        if operations == 1:
            m.d.sync += room.eq(Mux(leaving, most, room - entering))
            return room[-1], leaving
        m.d.sync += room.eq(room - entering + Mux(leaving, words, 0))
        return room[-1], leaving & ~entering & (room == most - words)
