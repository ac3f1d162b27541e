"""The clock of a mapped netlist, before layout: from OpenSTA, or else from ABC."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from fastinv.netlist import Bit, Cell, Netlist, Pins, bits_of
from fastinv.tools.measurement import StageFailure
from fastinv.tools.programs import Tool

from ..harness import HARNESS
from ..target import Delay, Product
from .liberty import Library

MAX_FAN_OUT = 32  # ABC buffers to 8 within its logic, so far more means a net that it did not see
_PERIOD_NS = 1000  # any will do, since the shortest period follows from the slack
# The ports are timed as if each had a register outside. Only options that all versions of OpenSTA know.
_SCRIPT = """{read_libraries}
read_verilog timed.v
link_design top
set_cmd_units -time ns
create_clock -name clk -period {period} [get_ports clk]
set_input_delay 0 -clock clk [get_ports in*]
set_output_delay 0 -clock clk [all_outputs]
set_driving_cell -lib_cell {{{buffer}}} [get_ports in*]
foreach launch {{-rise_from -fall_from}} {{
  foreach capture {{-rise_to -fall_to}} {{
    report_checks -path_delay max $launch [get_clocks clk] $capture [get_clocks clk] -digits 4 >> timing.txt
  }}
}}
"""
# Lines of a path in the report. Each starts with its delay and the time so far; `v` and `^` are edges.
_PIN_DELAY, _INPUT_DELAY, _SETUP_TIME = (
    re.compile(rf"(-?[\d.]+) +-?[\d.]+ +{what}")
    for what in (r"[v^] (cell\d+)/(\w+)", r"[v^] in\d+ \(in\)", "library setup time")
)


class OpenSta(Tool):
    version_flag = "-version"


OPENSTA = OpenSta("sta", native=True)


class SetupPath(NamedTuple):
    period_ns: float  # the shortest that the path allows
    pins: list[tuple[str, str, float]]  # the instance, the pin and the delay of each step, launch first
    input_ns: float  # of the cell that drives an input port, if the path starts at one
    setup_ns: float


def by_opensta(netlist: Netlist, library: Library, files: Sequence[str], folder: Path) -> Product:
    """The timing columns of a row, and its path. `files` are the library's files in `folder`."""
    (folder / "timed.v").write_text(_verilog(netlist, library), encoding="utf-8")
    reads = "\n".join(f"read_liberty {name}" for name in files)
    script = _SCRIPT.format(read_libraries=reads, period=_PERIOD_NS, buffer=library.buffer)
    (folder / "timing.tcl").write_text(script, encoding="utf-8")
    OPENSTA.run(["-no_init", "-no_splash", "-exit", "timing.tcl"], folder)
    # After an error OpenSTA carries on, reports on what it has read so far, and exits with 0.
    if error := re.search(r"^Error\b.*", (folder / "tool.log").read_text(errors="replace"), re.MULTILINE):
        raise StageFailure("tool_error", f"OpenSTA: {error[0]}")
    path = slowest_path((folder / "timing.txt").read_text(errors="replace"))

    cells = {f"cell{index}": cell for index, cell in enumerate(netlist.cells.values())}
    steps = [(cells[instance], pin) for instance, pin, _ in path.pins]
    nets = [cell.outputs[pin][0] for cell, pin in steps if pin in cell.outputs]
    loads = Counter(bit for cell in cells.values() for bit in bits_of(_timed_inputs(cell, library)))
    fan_out = max((loads[net] for net in nets), default=0)
    if steps and steps[-1][1] not in steps[-1][0].outputs:  # the path ends in a register: name that too
        nets += bits_of(steps[-1][0].outputs)
    names = netlist.net_names()
    values = {
        "fmax_mhz": 1000 / path.period_ns,
        "critical_path": [names[net] for net in nets if net in names],
        "remarks": [f"an output on the critical path drives {fan_out} pins"] if fan_out > MAX_FAN_OUT else [],
    }
    delays = [Delay(HARNESS, path.input_ns)] if path.input_ns else []
    delays += [Delay(cells[instance].name, ns) for instance, _, ns in path.pins]
    delays.append(Delay(delays[-1].cell, path.setup_ns))
    return Product(values, path=delays)


def slowest_path(report: str) -> SetupPath:
    """Of the paths in OpenSTA's report, the setup path of the core's clock that needs the longest period."""
    paths = []
    for text in report.split("Startpoint:")[1:]:
        edges = re.findall(r"([\d.]+) +clock clk'? \((?:rise|fall) edge\)", text)
        slack = re.search(r"(-?[\d.]+) +slack", text)
        is_setup = re.search(r"^Path Group: clk$", text, re.M) and re.search(r"^Path Type: max$", text, re.M)
        if is_setup and slack and len(edges) == 2:
            window = float(edges[1]) - float(edges[0])  # half the period, between unlike edges
            period = (window - float(slack[1])) * _PERIOD_NS / window
            data_path = text.partition("data arrival time")[0]
            pins = [(cell, pin, float(ns)) for ns, cell, pin in _PIN_DELAY.findall(data_path)]
            input_ns = sum(map(float, _INPUT_DELAY.findall(data_path)))
            paths.append(SetupPath(period, pins, input_ns, -sum(map(float, _SETUP_TIME.findall(text)))))
    if not paths or max(paths).period_ns <= 0:
        raise StageFailure(
            "tool_error", "OpenSTA found no setup path of the core's clock that takes any time"
        )
    return max(paths)


def by_abc(folder: Path) -> Product:
    delays = re.findall(r"Delay *= *([\d.]+) ps", (folder / "abc.txt").read_text(errors="replace"))
    if not delays or not float(delays[-1]):
        raise StageFailure("tool_error", "ABC reported no delay")
    remark = "without OpenSTA, the clock is ABC's delay of the logic, and leaves out that of the flip-flops"
    return Product({"fmax_mhz": 1e6 / float(delays[-1]), "remarks": [remark]})


def _timed_inputs(cell: Cell, library: Library) -> Pins:
    """An asynchronous reset gets its buffer tree in layout, as the clock does, so its pins load nothing."""
    asynchronous = library.cells[cell.type].asynchronous_pins
    return {
        pin: bits for pin, bits in cell.inputs.items() if pin not in asynchronous or bits[0] in ("0", "1")
    }


def _verilog(netlist: Netlist, library: Library) -> str:
    """Only instances and one-bit nets, since OpenSTA stops at much that Yosys writes, as at `assign {a, b}`.

    An output that is a constant, or repeats another port, starts no path of its own and is left out.
    """
    names: dict[Bit, str] = {"0": "1'b0", "1": "1'b1", netlist.ports["clk"].bits[0]: "clk"}
    declarations = {"clk": "input"}

    def declare(bits: list[Bit], kind: str, prefix: str) -> None:
        for bit in bits:
            if bit not in names:
                names[bit] = f"{prefix}{bit}"
                declarations[names[bit]] = kind

    for port in sorted(netlist.ports.values(), key=lambda port: not port.is_input):
        declare(port.bits, *(("input", "in") if port.is_input else ("output", "out")))
    ports, instances = ", ".join(declarations), []
    for index, cell in enumerate(netlist.cells.values()):
        pins = _timed_inputs(cell, library) | cell.outputs
        declare(bits_of(pins), "wire", "net")
        connections = ", ".join(f".{pin}({names[bit]})" for pin, (bit,) in pins.items())
        instances.append(f"\\{cell.type} cell{index} ({connections});")
    lines = [
        f"module top ({ports});",
        *(f"{kind} {name};" for name, kind in declarations.items()),
        *instances,
    ]
    return "\n".join([*lines, "endmodule\n"])
