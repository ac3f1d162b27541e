"""Counting the resources in a synthesized netlist."""

import re
from collections import Counter

from .measurement import Measurement, StageFailure

# Per family: a pattern of cell types, and what each such cell occupies.
_XILINX: dict[str, dict[str, float]] = {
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
_COSTS: dict[str, dict[str, dict[str, float]]] = {
    "xilinx": _XILINX,
    "ecp5": {
        r"LUT4": {"luts": 1},
        r"CCU2C": {"luts": 2},
        r"TRELLIS_DPR16X4": {"luts": 6},  # four hold the bits, and the write port blocks two
        r"TRELLIS_FF": {"ffs": 1},
        r"MULT18X18D": {"dsps": 1},
        r"DP16KD|PDPW16KD": {"brams": 1},
        r"PFUMX|L6MUX21": {},
    },
    "nexus": {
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
    },
    "ice40": {
        r"SB_LUT4": {"luts": 1},
        r"SB_DFF\w*": {"ffs": 1},
        r"SB_MAC16": {"dsps": 1},
        r"SB_RAM40_4K\w*": {"brams": 1},
        r"SB_CARRY": {},  # shares a LUT's cell; those that do not are counted after packing
    },
}


def count(family: str, cells: Counter[str]) -> Measurement:
    """A cell that is not known here is an error, since leaving it out would understate the area."""
    totals: dict[str, float] = dict.fromkeys(("luts", "ffs", "dsps", "brams", "half_brams"), 0)
    for cell, number in cells.items():
        cost = next((cost for pattern, cost in _COSTS[family].items() if re.fullmatch(pattern, cell)), None)
        if cost is None:
            raise StageFailure("tool_error", f"synthesis left {number} cells of type {cell}, of unknown area")
        for resource, each in cost.items():
            totals[resource] += each * number
    luts, ffs, dsps, brams, half_brams = totals.values()
    return Measurement(int(luts), int(ffs), dsps, brams, int(half_brams))
