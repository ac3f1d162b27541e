"""Lattice ECP5."""

from fastinv.core import Fabric

from .harness import FlipFlop
from .lattice import Lattice
from .target import Capacity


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
    untimed = {r"TRELLIS_DPR16X4": "a LUT RAM from its write clock to its read data"}
    router = "nextpnr-ecp5"
    flip_flop = FlipFlop(
        "TRELLIS_FF", "CLK", "DI", {"LSR": "0"}, {"GSR": "DISABLED", "CEMUX": "1 ", "REGSET": "RESET"}
    )

    def routed_luts(self, used: dict[str, int], log: str) -> int:
        return used["TRELLIS_COMB"]  # with the two LUTs that each RAM write port blocks


def _device(size: str, parts: dict[str, Capacity | None]) -> Ecp5:
    device = f"--{size} --package CABGA381 --speed 8 --lpf-allow-unconstrained"
    fabric = Fabric(lut_ram=True, block_ram=True, dsp=(18, 18))
    return Ecp5(f"ecp5-{size}", "synth_ecp5", device, fabric=fabric, parts=parts)


_SIZES = {12: (12_144, 28, 32), 25: (24_288, 28, 56), 45: (43_848, 72, 108), 85: (83_640, 156, 208)}
ECP5_25K = _device("25k", {})
ECP5_85K = _device(
    "85k", {"ecp5": None} | {rf"lfe5u(m|m5g)?{k}(f.*)?": Capacity(*v) for k, v in _SIZES.items()}
)
