"""Registers on every port of a synthesized core, so that Fmax covers its paths from and to the outside.

They are added after synthesis, and so can neither change the core nor be counted in it. Each input register
feeds itself, which leaves the clock as the only pin.
"""

from collections.abc import Iterator
from itertools import count
from typing import Any, NamedTuple

from .yosys import Module


class FlipFlop(NamedTuple):
    kind: str
    clock_pin: str
    data_pin: str
    ties: dict[str, Any] = {}
    parameters: dict[str, str] = {}


def fresh_nets(module: Module) -> Iterator[int]:
    named = [bit for net in module["netnames"].values() for bit in net["bits"]]
    wired = [
        bit for each in module["cells"].values() for bits in each["connections"].values() for bit in bits
    ]
    return count(1 + max(bit for bit in named + wired if isinstance(bit, int)))


def add_port_registers(module: Module, flip_flop: FlipFlop) -> None:
    clock, fresh = module["ports"].pop("clk"), fresh_nets(module)
    ties = {pin: [level] for pin, level in flip_flop.ties.items()}
    for name, port in module["ports"].items():
        for index, bit in enumerate(port["bits"]):
            if isinstance(bit, int):
                inputs = {flip_flop.clock_pin: clock["bits"], flip_flop.data_pin: [bit]} | ties
                outputs = {"Q": [bit if port["direction"] == "input" else next(fresh)]}
                register = cell(flip_flop.kind, flip_flop.parameters, inputs, outputs)
                module["cells"][f"$harness${name}${index}"] = register
    module["ports"] = {"clk": clock}


def cell(kind: str, parameters: dict[str, str], inputs: Module, outputs: Module) -> dict[str, Any]:
    directions = dict.fromkeys(inputs, "input") | dict.fromkeys(outputs, "output")
    return {
        "type": kind,
        "parameters": parameters,
        "port_directions": directions,
        "connections": inputs | outputs,
    }
