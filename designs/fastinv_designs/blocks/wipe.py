"""A clear for every register and memory word of finished hardware.

Amaranth has no public way to add logic to an elaborated design, so its internals meet here.
"""

from collections.abc import Iterator
from typing import Any

from amaranth.hdl import Array, Const, Fragment, Instance, MemoryInstance, Module, Mux, Value
from amaranth.hdl._xfrm import LHSMaskCollector

from fastinv.core import Unsupported


def wipe_cycles(hardware: Fragment) -> int:
    """A cycle for each word of the deepest RAM. A clocked read port needs one more, to read a wiped word."""
    memories = [each for each in _within(hardware) if isinstance(each, MemoryInstance)]
    depths = [memory._data.depth for memory in memories if memory._write_ports]
    return max([1 + any(_clocked_reads(memory) for memory in memories), *depths])


def add_wipe(hardware: Fragment, wiping: Value, address: Value) -> None:
    """While `wiping` is high, each register takes its initial value, as does the word `address` of each RAM.

    A RAM keeps its ports, and so its kind: the wipe takes over the first write port.
    """
    for fragment in _within(hardware):
        if isinstance(fragment, Instance):
            raise Unsupported(f"zeroize cannot reach the state inside the Verilog module {fragment.type}")
        if isinstance(fragment, MemoryInstance):
            _sweep(fragment, wiping, address)
        else:
            _clear(fragment, wiping)


def _clear(fragment: Fragment, wiping: Value) -> None:
    m = Module()
    for domain in [name for name in fragment.statements if name != "comb"]:
        registers = LHSMaskCollector()
        registers.visit_stmt(fragment.statements[domain])
        with m.If(wiping):
            for signal, start, stop in registers.chunks():
                m.d[domain] += signal[start:stop].eq(Const(signal.init, signal.shape())[start:stop])
    for domain, statements in Fragment.get(m, None).statements.items():
        fragment.add_statements(domain, statements)  # the last assignment wins


def _sweep(memory: MemoryInstance, wiping: Value, address: Value) -> None:
    for port in _clocked_reads(memory):
        port._addr, port._en = _unless(wiping, port._addr, 0), port._en | wiping
    if not memory._write_ports:
        return
    first, *others = memory._write_ports
    # In a shallow RAM the address wraps around, and writes each word's own value again.
    place, initial = address[: len(first._addr)], list(memory._data.init._raw)
    word, enable = (Array(initial)[place], Mux(place < len(initial), -1, 0)) if any(initial) else (0, -1)
    first._addr = _unless(wiping, first._addr, place)
    first._data = _unless(wiping, first._data, word)
    first._en = _unless(wiping, first._en, enable)
    for port in others:
        port._en = _unless(wiping, port._en, 0)


def _unless(wiping: Value, usual: Value, instead: Any) -> Value:
    return Mux(wiping, instead, usual)[: len(usual)]


def _clocked_reads(memory: MemoryInstance) -> list[Any]:
    return [port for port in memory._read_ports if port._domain != "comb"]


def _within(fragment: Fragment) -> Iterator[Fragment]:
    yield fragment
    for inner, *_ in fragment.subfragments:
        yield from _within(inner)
