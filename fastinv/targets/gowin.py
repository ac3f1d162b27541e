"""Gowin's Arora family."""

from fastinv.core import Fabric

from .harness import FlipFlop
from .nextpnr import WRITE_TO_READ, NextpnrTarget
from .target import Capacity, Weights
from .yosys import SynthOptions


class Gowin(NextpnrTarget):
    weights = Weights(ffs_per_lut=0.75, dsp=440, bram=700)  # a logic unit has 8 LUTs and 6 flip-flops
    cells = {
        r"LUT[1-4]|ALU": {"luts": 1},
        r"RAM16S(DP)?[124]": {"luts": 6},  # four hold the bits, and the write port blocks two
        r"DFF\w*": {"ffs": 1},
        r"MULT9X9": {"dsps": 0.5},
        r"MULT18X18": {"dsps": 1},
        r"MULT36X36": {"dsps": 4},
        r"(SP|SDPB|DPB|SDP|DP)(X9B?)?": {"brams": 1},
        r"MUX2_LUT[5-8]|VCC|GND": {},
    }
    untimed = {r"RAM16S\w+": WRITE_TO_READ}
    router = "nextpnr-himbaechel-gowin"
    extra = "gowin"
    flip_flop = FlipFlop("DFF", "CLK", "D")

    def script(self, options: SynthOptions) -> str:
        return super().script(SynthOptions(**options.model_dump() | {"dff": False}))

    def routed_luts(self, used: dict[str, int], log: str) -> int:
        return used["LUT4"]


GW2A18 = Gowin(
    "gowin-gw2a18",
    "synth_gowin -family gw2a -noiopads",
    "--device GW2AR-LV18QN88C8/I7 --vopt family=GW2A-18C",
    fabric=Fabric(lut_ram=True, block_ram=True, dsp=(18, 18)),
    parts={r"gw2ar?(lv)?18.*": Capacity(20_736, 48, 46)},
)
