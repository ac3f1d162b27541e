"""Lattice Nexus."""

from dataclasses import replace
from typing import Any, Self

from fastinv.core import Fabric
from fastinv.netlist import Netlist

from .harness import HARNESS, FlipFlop, add_port_registers
from .lattice import Lattice
from .target import Capacity, Product, Work

_OSCILLATOR = {"HF_OSC_EN": "ENABLED", "HF_CLK_DIV": "1 "}  # 225 MHz; the space marks a text parameter


class Nexus(Lattice):
    family = "Nexus"
    speed_grades = (7, 8, 9)
    cells = {
        r"LUT4|INV": {"luts": 1},
        r"CCU2|WIDEFN9": {"luts": 2},
        r"DPR16X4": {"luts": 6},
        r"FD1P3[BDIJ]X": {"ffs": 1},
        r"MULT9X9": {"dsps": 0.5},
        r"MULT(PREADD|ADDSUB)?18X18": {"dsps": 1},
        r"MULT(ADDSUB)?18X36|MULTADDSUB9X9WIDE|MULTADDSUB18X18WIDE": {"dsps": 2},
        r"MULT(ADDSUB)?36X36": {"dsps": 4},
        r"(DP|PDP|PDPSC|SP)16K": {"brams": 1},
        r"VHI|VLO": {},
    }
    untimed = {r"DPR16X4": "the write enable of a LUT RAM"}
    router = "nextpnr-nexus"
    algorithm = "router1"  # the default, router2, cannot route from the clock source to its buffer

    def at_speed_grade(self, grade: int) -> Self:
        device = self.device.replace(f"-{self.speed_grade}BG", f"-{grade}BG")
        return replace(self, name=f"{self.name}-{grade}", device=device, speed_grade=grade)

    def synthesize(self, work: Work) -> Netlist:
        netlist = super().synthesize(work)
        cells = netlist.cells
        # Yosys ties the unused input at the start of a carry chain low, which nextpnr refuses.
        lows = [each.pins["Z"] for each in cells.values() if each.type == "VLO"]
        for each in cells.values():
            if each.type == "CCU2" and each.pins.get("CIN") in lows:
                del each.pins["CIN"]
        return netlist

    def finish(self, netlist: Netlist, work: Work) -> dict[str, Any]:
        unused = netlist.unused_nets()
        # nextpnr accepts no constant bits and cannot route from every clock pin, so cells drive both.
        high, low, clock = next(unused), next(unused), netlist.ports["clk"].bits
        netlist.add_cell(f"{HARNESS}high", "VHI", {}, {}, {"Z": [high]})
        netlist.add_cell(f"{HARNESS}low", "VLO", {}, {}, {"Z": [low]})
        netlist.add_cell(f"{HARNESS}clock", "OSCA", _OSCILLATOR, {"HFOUTEN": [high]}, {"HFCLKOUT": clock})
        add_port_registers(
            netlist, FlipFlop("FD1P3IX", "CK", "D", {"SP": high, "CD": low}, {"GSR": "DISABLED"})
        )
        netlist.keep_ports([])
        return {}

    def route(self, work: Work) -> Product:
        # The oscillator's frequency overrides `--freq`, and only a constraint overrides the oscillator's.
        period = 1000 / work.options["route"].freq
        (work.folder / "clock.pdc").write_text(f"create_clock -period {period:.4f} [get_nets clk]\n")
        return super().route(work)

    def routed_luts(self, used: dict[str, int], log: str) -> int:
        return used["OXIDE_COMB"] + 2 * used["RAMW"]


_GRADE_AND_PACKAGE = r"((?P<grade>\d)([a-z]{2,3}\d{2,3}[a-z]*\d?)?)?"  # as in LIFCL-40-7BG400C and nexus-40-7

NEXUS_40 = Nexus(
    "nexus-40",
    "synth_nexus -noiopad",
    "--device LIFCL-40-9BG400C --pdc clock.pdc",
    fabric=Fabric(lut_ram=True, block_ram=True, dsp=(18, 18)),
    parts={
        "nexus|crosslinknx|certusnx": None,
        f"(nexus|lifcl|lfd2nx)17{_GRADE_AND_PACKAGE}": Capacity(13_824, 24, 24),
        f"(nexus|lifcl|lfd2nx)40{_GRADE_AND_PACKAGE}": Capacity(32_256, 56, 84),
    },
    speed_grade=9,
)
