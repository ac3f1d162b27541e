"""A delay of many cycles for wide data, in a RAM where that is smaller than registers."""

from amaranth import Module, Mux, Signal, Value
from amaranth.lib.memory import Memory

from .delay import delay_line, delayed

_SHORTEST_IN_RAM = 4


def long_delay(m: Module, value: Value, name: str, cycles: int) -> Signal:
    """The register that holds the bits of `value` `cycles` >= 1 later. It has no reset."""
    register: Signal
    if cycles < _SHORTEST_IN_RAM:
        register = delayed(m, delay_line(m, value, f"{name}_line", cycles - 1)[-1], name)
        return register

    # Each word is read in the cycle in which another takes its place.
    depth = cycles - 1
    ring = Memory(shape=len(value), depth=depth, init=[], attrs={"ram_style": "distributed"})
    m.submodules += ring
    read, write = ring.read_port(domain="comb"), ring.write_port()
    place = Signal(range(depth), name=f"{name}_place")
    m.d.comb += [read.addr.eq(place), write.addr.eq(place), write.data.eq(value), write.en.eq(1)]
    m.d.sync += place.eq(Mux(place == depth - 1, 0, place + 1))
    register = delayed(m, read.data, name)
    return register
