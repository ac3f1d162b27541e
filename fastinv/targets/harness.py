"""Registers on every port of a synthesized core, so that Fmax covers its paths from and to the outside.

They are added after synthesis, and so can neither change the core nor be counted in it. Each input register
feeds itself, which leaves the clock as the only pin.
"""

from typing import NamedTuple

from fastinv.netlist import Bit, Netlist, Pins

HARNESS = "$harness$"  # starts the name of each cell that is added around the core


class FlipFlop(NamedTuple):
    kind: str
    clock_pin: str
    data_pin: str
    ties: dict[str, Bit] = {}
    parameters: dict[str, str] = {}


def add_port_registers(netlist: Netlist, flip_flop: FlipFlop) -> None:
    ports, unused = netlist.ports, netlist.unused_nets()
    clock, ties = ports.pop("clk"), {pin: [level] for pin, level in flip_flop.ties.items()}
    for name, port in ports.items():
        for index, bit in enumerate(port.bits):
            if isinstance(bit, int):
                inputs: Pins = {flip_flop.clock_pin: list(clock.bits), flip_flop.data_pin: [bit], **ties}
                output: Bit = bit if port.is_input else next(unused)
                register = f"{HARNESS}{name}${index}"
                netlist.add_cell(register, flip_flop.kind, flip_flop.parameters, inputs, {"Q": [output]})
    netlist.keep_ports(["clk"])
