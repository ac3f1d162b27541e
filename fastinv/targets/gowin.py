"""Gowin's Arora family."""

from typing import Any

from fastinv.core import Fabric
from fastinv.netlist import Netlist

from .harness import HARNESS, FlipFlop
from .nextpnr import NextpnrTarget
from .target import Capacity, Product, Weights, Work
from .yosys import SynthOptions


class Gowin(NextpnrTarget):
    weights = Weights(ffs_per_lut=0.75, dsp=440, bram=700)  # a logic unit has 8 LUTs and 6 flip-flops
    cells = {
        r"LUT[1-4]|ALU": {"luts": 1},
        r"RAM16S(DP)?[124]": {"luts": 6},  # four LUTs hold the bits, and the write port blocks two more
        r"DFF\w*": {"ffs": 1},
        r"MULT9X9": {"dsps": 0.5},
        r"MULT18X18": {"dsps": 1},
        r"MULT36X36": {"dsps": 4},
        r"(SP|SDPB|DPB|SDP|DP)(X9B?)?": {"brams": 1},
        r"MUX2_LUT[5-8]|VCC|GND": {},
    }
    untimed = {
        r"RAM16S\w+": "the data that a LUT RAM writes",
        r"MULT\w+": "any path through a DSP block",
        r"DP\w*": "the address of a block RAM's second port",
    }
    router = "nextpnr-himbaechel-gowin"
    extra = "gowin"
    optimistic_timing = True
    flip_flop = FlipFlop("DFF", "CLK", "D")

    def script(self, options: SynthOptions) -> str:
        script = super().script(options.model_copy(update={"dff": False}))
        # synth_gowin runs the slow `autoname` in its step map_cells. Stop before that step, and run its
        # other commands here.
        cells = "techmap -map +/gowin/cells_map.v; opt_lut_ins -tech gowin"
        return script.replace(
            ":check", f":map_cells; {cells}; hilomap -singleton -hicell VCC V -locell GND G"
        )

    def finish(self, netlist: Netlist, work: Work) -> dict[str, Any]:
        values = super().finish(netlist, work)
        port, pad = netlist.ports["clk"], next(netlist.unused_nets())
        netlist.add_cell(f"{HARNESS}clock", "IBUF", {}, {"I": [pad]}, {"O": list(port.bits)})
        port.bits[:] = [pad]
        netlist.rename_signal("clk", "clock")
        return values

    def route(self, work: Work) -> Product:
        (work.folder / "clock.cst").write_text('IO_LOC "clk" 10;\n')  # a pin of the global clock network
        return super().route(work)

    def routed_luts(self, used: dict[str, int], log: str) -> int:
        return used["LUT4"]


GW2A18 = Gowin(
    "gowin-gw2a18",
    "synth_gowin -family gw2a -noiopads",
    "--device GW2AR-LV18QN88C8/I7 --vopt family=GW2A-18C --vopt cst=clock.cst",
    fabric=Fabric(lut_ram=True, block_ram=True, dsp=(18, 18)),
    parts={r"(gowin)?gw2ar?(lv)?18.*": Capacity(20_736, 48, 46)},
)
