"""AMD's 7 series and UltraScale+ under Yosys. No open router serves them."""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import pairwise
from typing import Any

from fastinv.core import Fabric
from fastinv.core.parameters import parameter
from fastinv.netlist import Bit, Netlist, bits_of
from fastinv.tools.measurement import StageFailure
from fastinv.tools.programs import Tool

from . import operators
from .harness import FlipFlop, add_port_registers
from .target import Delay, Product, Weights, Work
from .xilinx_parts import SERIES_7, ULTRASCALE_PLUS
from .yosys import SynthOptions, YosysTarget

WEIGHTS = Weights(ffs_per_lut=2, dsp=410, bram=785, half_bram=465)
FABRIC = Fabric(lut_inputs=6, lut_ram=True, block_ram=True, dsp=(25, 18))  # what every family has
_DSP = "DSP48E2"


class XilinxOptions(SynthOptions, frozen=True):
    by_operator: bool | None = parameter(
        None, "map each repeated multiplier or adder once; by default only in a core too large to map flat"
    )


class Xilinx(YosysTarget):
    weights = WEIGHTS
    options = {"synth": XilinxOptions}
    cells = {
        r"LUT[1-6](_2)?|INV|SRLC?(16|32)E?|RAM(16|32|64)X1S": {"luts": 1},
        r"RAM(16|32|64)X1D|RAM128X1S": {"luts": 2},
        r"RAM(32|64)M|RAM128X1D|RAM256X1S": {"luts": 4},
        r"RAM32M16|RAM64M8|RAM256X1D|RAM512X1S|RAM32X16DR8|RAM64X8SW": {"luts": 8},
        r"FD[RSCP]E(_1)?|LD[CP]E": {"ffs": 1},
        r"DSP48E[12]": {"dsps": 1},
        r"RAMB36E[12]": {"brams": 1},
        r"RAMB18E[12]": {"brams": 0.5, "half_brams": 1},
        r"CARRY[48]|MUXF[789]": {},
    }

    def synth(self, work: Work) -> Product:
        by_operator = work.options["synth"].by_operator
        if by_operator is None:
            by_operator = operators.too_large_for_flat_synthesis(work.netlist, self.fabric.lut_inputs)
        return self._synth_by_operator(work) if by_operator else super().synth(work)

    def _synth_by_operator(self, work: Work) -> Product:
        """Gives cell counts but no clock, since the whole netlist is never put together."""
        folder, yosys = work.folder, Tool("yosys", work.native)
        (folder / "top.il").write_text(work.netlist, encoding="utf-8")
        yosys.run(["-q", "-p", f"read_rtlil top.il; {operators.WORD_LEVEL}; write_json whole.json"], folder)
        whole = Netlist.from_json((folder / "whole.json").read_bytes())
        split = operators.split(whole, self.fabric.lut_inputs)
        (folder / "split.json").write_text(whole.to_json(), encoding="utf-8")
        write = "opt_clean; select top; write_json -selected top.json"
        yosys.run(["-p", f"read_json split.json; {self.script(work.options['synth'])}; {write}"], folder)
        cells = split.cell_counts(Netlist.from_json((folder / "top.json").read_bytes()))
        cells["LUT6"] += split.table_luts
        remark = operators.REMARK
        if split.table_luts:
            remark += "; small ROMs count one LUT for each different output bit"
        return Product(self.count(cells) | {"remarks": [remark]})


class Series7(Xilinx):
    def synth(self, work: Work) -> Product:
        """Adds a clock from cell delays alone."""
        product = super().synth(work)
        if not product.synthesized:
            return product
        report = _timing_report(product.synthesized, work)
        if "has no timing arcs" in report:
            return product  # a cell such as RAM64X1S would count as free; the cell counts still stand
        if not (latest := re.search(r"Latest arrival time in 'top' is (\d+)", report)):
            raise StageFailure("tool_error", "Yosys sta found no timing path")
        clock = {"fmax_mhz": 1e6 / int(latest[1]), "timing_source": "estimated"}
        return replace(product, values=product.values | clock, path=_slowest_path(report))


def _timing_report(netlist: Netlist, work: Work) -> str:
    """It takes a new run of Yosys: synthesis has dropped the timing arcs."""
    add_port_registers(netlist, FlipFlop("FDRE", "C", "D", {"CE": "1", "R": "0"}))
    (work.folder / "timed.json").write_text(netlist.to_json(), encoding="utf-8")
    library = "read_verilog -lib -specify +/xilinx/cells_sim.v"
    commands = f"{library}; read_json timed.json; hierarchy -top top; tee -o sta.txt sta"
    Tool("yosys", work.native).run(["-p", commands], work.folder)
    return (work.folder / "sta.txt").read_text(errors="replace")


def _slowest_path(report: str) -> list[Delay]:
    """The report lists it from its end, in lines such as `541 name (LUT2.I0->O)`, with times in ps."""
    arrivals = re.findall(r"^ *(\d+) (\S+) \(\w+\.", report, re.MULTILINE)[::-1]
    times = pairwise([0, *(int(ps) for ps, _ in arrivals)])
    return [
        Delay(cell, (end - start) / 1000) for (_, cell), (start, end) in zip(arrivals, times, strict=True)
    ]


class UltraScalePlus(Xilinx):
    def finish(self, netlist: Netlist, work: Work) -> dict[str, Any]:
        """Yosys packs registers into the 7 series' DSP blocks, but not into these."""
        if not (count := _registers_beside_dsps(netlist)):
            return {}
        return {"remarks": [f"{count} of the flip-flops serve only DSP blocks, where Vivado can pack them"]}


def _registers_beside_dsps(netlist: Netlist) -> int:
    """Those that only DSP blocks read, and those that alone read a DSP block's output."""
    readers, drivers = defaultdict(list), dict[Bit, str]()
    for bit in (bit for port in netlist.ports.values() for bit in port.bits):
        readers[bit].append("port")
    for cell in netlist.cells.values():
        for bit in bits_of(cell.inputs):
            readers[bit].append(cell.type)
        drivers |= dict.fromkeys(bits_of(cell.outputs), cell.type)
    registers = (cell.pins for cell in netlist.cells.values() if cell.type == "FDRE")
    return sum(
        set(readers[q]) == {_DSP} or (drivers.get(d) == _DSP and len(readers[d]) == 1)
        for (d,), (q,) in ((pins["D"], pins["Q"]) for pins in registers)
    )


XC7 = Series7("xc7", "synth_xilinx -family xc7 -flatten -noiopad -noclkbuf", fabric=FABRIC, parts=SERIES_7)
XCUP = UltraScalePlus(
    "xcup",
    "synth_xilinx -family xcup -flatten -noiopad -noclkbuf",
    fabric=replace(FABRIC, dsp=(27, 18)),
    parts=ULTRASCALE_PLUS,
)
