"""The constant-time proof: no operand bit can reach a handshake signal.

Every net that `i_data` can influence, in any cycle, is marked. If no handshake output is among them, two runs
that differ only in their operands show the same handshakes in every cycle. The marking errs on the safe side:
it goes bit by bit through gates, multiplexers, registers and memory columns, and takes other cells whole.
"""

import json
from collections import defaultdict, deque
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from fastinv.core import Design, registry
from fastinv.flows import yosys
from fastinv.flows.netlist import elaborate

_HANDSHAKES = ("i_ready", "o_valid", "o_last")
_BITWISE = {"$and", "$or", "$xor", "$xnor", "$not", "$pos", "$buf"}
_LANES = {"$mux": ("A", "B"), "$pmux": ("A", "B"), "$dff": ("D",), "$adff": ("D",), "$dffe": ("D",)}


@dataclass(frozen=True)
class Proof:
    path: list[str]  # a shortest chain of signals from an operand bit to a handshake; empty if there is none

    @property
    def holds(self) -> bool:
        return not self.path

    def __bool__(self) -> bool:
        return self.holds

    def __str__(self) -> str:
        if self.holds:
            return "constant time: no bit of i.payload.data can reach i.ready, o.valid or o.payload.last"
        return "NOT constant time: an operand bit reaches a handshake through\n  " + "\n  -> ".join(self.path)


def prove_constant_time(design: str | Design, /, **params: Any) -> Proof:
    """Prove on the netlist, at its real width, that the cycle count is independent of the operands."""
    return prove_netlist(elaborate(registry.design(design, **params)))


def prove_netlist(rtlil: str) -> Proof:
    text = yosys.convert(rtlil, f"{yosys.FLATTEN}; opt_expr -keepdc; opt_clean; write_json out")
    module = json.loads(text)["modules"]["top"]
    successors = defaultdict(list)
    for name, cell in module["cells"].items():
        for source, sink in _influences(name, cell, module):
            if not isinstance(source, str):  # a string is a constant bit
                successors[source].append(sink)

    sinks = {module["ports"][port]["bits"][0]: port for port in _HANDSHAKES}
    reached_from: dict[Hashable, Hashable] = dict.fromkeys(module["ports"]["i_data"]["bits"])
    queue = deque(reached_from)
    while queue:
        node = queue.popleft()
        if node in sinks:
            return Proof([*_named_path(node, reached_from, module), sinks[node]])
        for successor in successors[node]:
            if successor not in reached_from:
                reached_from[successor] = node
                queue.append(successor)
    return Proof([])


def _influences(
    name: str, cell: dict[str, Any], module: dict[str, Any]
) -> Iterator[tuple[Hashable, Hashable]]:
    """Edges of the influence graph. Its nodes are nets (numbers), whole cells and memory columns (tuples)."""
    kind, pins, directions = cell["type"], cell["connections"], cell["port_directions"]
    inputs = {pin: bits for pin, bits in pins.items() if directions[pin] != "output"}
    outputs: list[Any] = [bit for pin, bits in pins.items() if directions[pin] != "input" for bit in bits]

    if memory := cell["parameters"].get("MEMID", "").removeprefix("\\"):
        width = module["memories"][memory]["width"]
        columns = [("memory", memory, index % width) for index in range(len(pins["DATA"]))]
        if outputs:
            yield from zip(columns, outputs, strict=True)
        else:
            outputs = columns
            yield from zip(inputs.pop("DATA"), columns, strict=True)
    elif kind in _BITWISE:
        for pin in list(inputs):
            bits, signed = inputs.pop(pin), int(cell["parameters"].get(f"{pin}_SIGNED", "0"), 2)
            yield from zip(bits + bits[-1:] * signed * len(outputs), outputs, strict=False)
    elif kind in _LANES:
        lanes = [bit for pin in _LANES[kind] for bit in inputs.pop(pin)]
        yield from ((bit, outputs[index % len(outputs)]) for index, bit in enumerate(lanes))
        if kind == "$mux":  # the select cannot matter where both sides are the same net
            outputs = [y for y, a, b in zip(outputs, pins["A"], pins["B"], strict=True) if a != b]

    yield from ((bit, ("cell", name)) for bits in inputs.values() for bit in bits)
    yield from ((("cell", name), bit) for bit in outputs)


def _named_path(last: Hashable, reached_from: dict[Hashable, Hashable], module: dict[str, Any]) -> list[str]:
    names: dict[Hashable, str] = {}
    for name, net in sorted(module["netnames"].items(), key=lambda item: item[0] != "i_data"):
        if "$" not in name and name not in _HANDSHAKES:
            for index, bit in enumerate(net["bits"]):
                names.setdefault(bit, f"{name}[{index}]" if len(net["bits"]) > 1 else name)
    path, node = [], last
    while node is not None:
        is_memory = isinstance(node, tuple) and node[0] == "memory"
        path.append(f"memory {node[1]}" if isinstance(node, tuple) and is_memory else names.get(node))
        node = reached_from[node]
    # One entry for a run of bits of the same signal, as in a shift register.
    runs = groupby(filter(None, reversed(path)), key=lambda name: name.partition("[")[0])
    return [next(run) for _, run in runs]
