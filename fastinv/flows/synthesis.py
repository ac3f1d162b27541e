"""Synthesis with Yosys."""

import json
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

from . import cells
from .carry import fill_carry
from .harness import add_port_registers
from .measurement import Measurement, StageFailure
from .options import SynthOptions
from .targets import Target
from .tools import Tool

_ICE40_OPTIONS = ("nobram", "dff")


def script(target: Target, options: SynthOptions) -> str:
    command = [word for word in target.synth if not (options.nodsp and word == "-dsp")]
    flags = [name for name, on in options if on and name != "fill_carry"]
    flags = [name for name in flags if target.family != "ice40" or name in _ICE40_OPTIONS]
    # Stopping before `check` leaves out `autoname`, which is slow and buries the names of real signals.
    command += [*(f"-{flag}" for flag in flags), "-top top -run :check"]
    if target.family == "ice40" or options.nolutram:  # without LUT RAM, a request for it is an error
        command.insert(0, "setattr -unset ram_style a:ram_style=distributed;")
    tidy = "delete t:$scopeinfo; opt_clean; check -noinit; stat"
    if target.family == "ecp5" and options.fill_carry:  # the script is this stage's cache key
        tidy += "; log fill_carry 2 follows"
    return f"read_rtlil top.il; {' '.join(command)}; {tidy}; select top; write_json -selected top.json"


def synthesize(
    rtlil: str, target: Target, options: SynthOptions, yosys: Tool, folder: Path
) -> tuple[Measurement, str]:
    """The core's resources, and its JSON netlist with registered ports."""
    (folder / "top.il").write_text(rtlil, encoding="utf-8")
    yosys.run(["-p", script(target, options)], folder)
    module = json.loads((folder / "top.json").read_bytes())["modules"]["top"]
    if target.family == "ecp5" and options.fill_carry:
        fill_carry(module)
    measurement = cells.count(target.family, Counter(cell["type"] for cell in module["cells"].values()))
    if target.family == "nexus":
        _free_carry_inputs(module["cells"].values())
    if target.family == "ice40":
        _part_carry_inputs(module["cells"].values())
    add_port_registers(module, target.family)
    netlist = json.dumps({"modules": {"top": module}}, separators=(",", ":"))
    if target.name == "xc7" and (fmax := _estimate_fmax(netlist, yosys, folder)):
        measurement = replace(measurement, fmax_mhz=fmax, timing_source="estimated")
    return measurement, netlist


def _free_carry_inputs(netlist: Collection[dict[str, Any]]) -> None:
    """Yosys ties the unused input at the start of a Nexus carry chain low, which nextpnr refuses."""
    low = [cell["connections"]["Z"] for cell in netlist if cell["type"] == "VLO"]
    for cell in netlist:
        if cell["type"] == "CCU2" and cell["connections"].get("CIN") in low:
            del cell["connections"]["CIN"]


def _part_carry_inputs(netlist: Collection[dict[str, Any]]) -> None:
    """nextpnr can loop for ever on one net at both inputs of an iCE40 carry. A 0 and a 1 pass it on too."""
    for ports in (cell["connections"] for cell in netlist if cell["type"] == "SB_CARRY"):
        if ports["I0"] == ports["I1"] and ports["CI"] in (["0"], ["1"]):
            ports["I1"] = ["1" if ports["CI"] == ["0"] else "0"]


def _estimate_fmax(netlist: str, yosys: Tool, folder: Path) -> float | None:
    """From cell delays alone. It takes a new run: after synthesis, Yosys has dropped the timing arcs."""
    (folder / "timed.json").write_text(netlist, encoding="utf-8")
    library = "read_verilog -lib -specify +/xilinx/cells_sim.v"
    commands = f"{library}; read_json timed.json; hierarchy -top top; tee -o sta.txt sta"
    yosys.run(["-p", commands], folder)
    report = (folder / "sta.txt").read_text(errors="replace")
    if "has no timing arcs" in report:
        return None  # a cell such as RAM64X1S would count as free; the cell counts still stand
    if not (latest := re.search(r"Latest arrival time in 'top' is (\d+)", report)):
        raise StageFailure("tool_error", "Yosys sta found no timing path")
    return 1e6 / int(latest[1])
