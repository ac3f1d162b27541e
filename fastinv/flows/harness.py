"""Registers on every port of a synthesized core, so that Fmax covers its paths from and to the outside.

They are added after synthesis, and so can neither change the core nor be counted in it. Each input register
feeds itself, which leaves the clock as the only pin.
"""

from itertools import count
from typing import Any

# Per family: the flip-flop, its clock and data pins, its tied inputs and its parameters.
_FLIP_FLOPS: dict[str, tuple[str, str, str, dict[str, str], dict[str, str]]] = {
    "ecp5": ("TRELLIS_FF", "CLK", "DI", {"LSR": "0"}, {"GSR": "DISABLED", "CEMUX": "1 ", "REGSET": "RESET"}),
    "nexus": ("FD1P3IX", "CK", "D", {"SP": "1", "CD": "0"}, {"GSR": "DISABLED"}),
    "ice40": ("SB_DFF", "C", "D", {}, {}),
    "xilinx": ("FDRE", "C", "D", {"CE": "1", "R": "0"}, {}),
}


def add_port_registers(module: dict[str, Any], family: str) -> None:
    """Change `module`, a module of Yosys's JSON format, in place."""
    kind, clock_pin, data_pin, ties, parameters = _FLIP_FLOPS[family]
    clock = module["ports"].pop("clk")["bits"]
    nets = [bit for net in module["netnames"].values() for bit in net["bits"] if isinstance(bit, int)]
    fresh = count(max(nets) + 1)
    for name, port in module["ports"].items():
        for index, bit in enumerate(port["bits"]):
            if isinstance(bit, int):
                q = bit if port["direction"] == "input" else next(fresh)
                inputs = {clock_pin: clock, data_pin: [bit]} | {pin: [tie] for pin, tie in ties.items()}
                module["cells"][f"$harness${name}${index}"] = _cell(kind, parameters, inputs, {"Q": [q]})
    module["ports"] = {"clk": {"direction": "input", "bits": clock}}
    if family == "nexus":  # its nextpnr adds no input buffer
        pad = [next(fresh)]
        module["cells"]["$harness$pad"] = _cell("IB", {}, {"I": pad}, {"O": clock})
        module["ports"] = {"pad": {"direction": "input", "bits": pad}}


def _cell(
    kind: str, parameters: dict[str, str], inputs: dict[str, Any], outputs: dict[str, Any]
) -> dict[str, Any]:
    directions = dict.fromkeys(inputs, "input") | dict.fromkeys(outputs, "output")
    return {
        "type": kind,
        "parameters": parameters,
        "port_directions": directions,
        "connections": inputs | outputs,
    }
