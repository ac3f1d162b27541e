"""Registers on every port of a synthesized core, so that Fmax covers its paths from and to the outside.

They are added after synthesis, and so can neither change the core nor be counted in it. Each input register
feeds itself, which leaves the clock as the only pin.
"""

from itertools import count
from typing import Any

# Per family: the flip-flop, its clock and data pins, its tied inputs and its parameters.
_FLIP_FLOPS: dict[str, tuple[str, str, str, dict[str, Any], dict[str, str]]] = {
    "ecp5": ("TRELLIS_FF", "CLK", "DI", {"LSR": "0"}, {"GSR": "DISABLED", "CEMUX": "1 ", "REGSET": "RESET"}),
    "nexus": ("FD1P3IX", "CK", "D", {}, {"GSR": "DISABLED"}),
    "ice40": ("SB_DFF", "C", "D", {}, {}),
    "xilinx": ("FDRE", "C", "D", {"CE": "1", "R": "0"}, {}),
}
_OSCILLATOR = {"HF_OSC_EN": "ENABLED", "HF_CLK_DIV": "1 "}  # 225 MHz; the space marks a text parameter


def add_port_registers(module: dict[str, Any], family: str) -> None:
    """Change `module`, a module of Yosys's JSON format, in place."""
    kind, clock_pin, data_pin, ties, parameters = _FLIP_FLOPS[family]
    clock = module["ports"].pop("clk")["bits"]
    nets = [bit for net in module["netnames"].values() for bit in net["bits"] if isinstance(bit, int)]
    fresh = count(max(nets) + 1)
    cells, pins = module["cells"], {"clk": {"direction": "input", "bits": clock}}
    if family == "nexus":  # its nextpnr takes no constant bits, and cannot route every clock pin
        ties, pins = {"SP": next(fresh), "CD": next(fresh)}, {}
        cells["$harness$high"] = _cell("VHI", {}, {}, {"Z": [ties["SP"]]})
        cells["$harness$low"] = _cell("VLO", {}, {}, {"Z": [ties["CD"]]})
        cells["$harness$clock"] = _cell("OSCA", _OSCILLATOR, {"HFOUTEN": [ties["SP"]]}, {"HFCLKOUT": clock})
    for name, port in module["ports"].items():
        for index, bit in enumerate(port["bits"]):
            if isinstance(bit, int):
                q = bit if port["direction"] == "input" else next(fresh)
                inputs = {clock_pin: clock, data_pin: [bit]} | {tied: [level] for tied, level in ties.items()}
                cells[f"$harness${name}${index}"] = _cell(kind, parameters, inputs, {"Q": [q]})
    module["ports"] = pins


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
