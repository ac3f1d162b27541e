"""Lattice ECP5."""

from .harness import FlipFlop
from .lattice import Lattice
from .nextpnr import WRITE_TO_READ


class Ecp5(Lattice):
    cells = {
        r"LUT4": {"luts": 1},
        r"CCU2C": {"luts": 2},
        r"TRELLIS_DPR16X4": {"luts": 6},  # four hold the bits, and the write port blocks two
        r"TRELLIS_FF": {"ffs": 1},
        r"MULT18X18D": {"dsps": 1},
        r"DP16KD|PDPW16KD": {"brams": 1},
        r"PFUMX|L6MUX21": {},
    }
    untimed = {r"TRELLIS_DPR16X4": WRITE_TO_READ}
    router = "nextpnr-ecp5"
    flip_flop = FlipFlop(
        "TRELLIS_FF", "CLK", "DI", {"LSR": "0"}, {"GSR": "DISABLED", "CEMUX": "1 ", "REGSET": "RESET"}
    )

    def routed_luts(self, used: dict[str, int], log: str) -> int:
        return used["TRELLIS_COMB"]  # with the two LUTs that each RAM write port blocks


ECP5_25K, ECP5_85K = (
    Ecp5(f"ecp5-{size}", "synth_ecp5", f"--{size} --package CABGA381 --speed 8 --lpf-allow-unconstrained")
    for size in ("25k", "85k")
)
