"""A delay of many cycles for wide data, in a RAM where that is smaller than registers."""

from amaranth import Module, Mux, Signal, Value
from amaranth.lib.memory import Memory

from .delay import delayed

_SHORTEST_IN_RAM = 4


def long_delay(m: Module, value: Value, name: str, cycles: int, *, when: Value | int = 1) -> Signal:
    """The register that holds `value` `cycles` >= 1 later. Only cycles with `when` high count."""
    if cycles < _SHORTEST_IN_RAM:
        for tap in range(1, cycles):
            value = delayed(m, value, f"{name}_{tap}", when=Value.cast(when))
        register: Signal = delayed(m, value, name, when=Value.cast(when))
        return register

    # Each word is read just before the one that follows it takes its place.
    depth = cycles - 1
    ring = Memory(shape=value.shape(), depth=depth, init=[], attrs={"ram_style": "distributed"})
    m.submodules += ring
    read, write = ring.read_port(domain="comb"), ring.write_port()
    place = Signal(range(depth), name=f"{name}_place")
    m.d.comb += [read.addr.eq(place), write.addr.eq(place), write.data.eq(value), write.en.eq(when)]
    with m.If(when):
        m.d.sync += place.eq(Mux(place == depth - 1, 0, place + 1))
    register = delayed(m, read.data, name, when=Value.cast(when))
    return register
