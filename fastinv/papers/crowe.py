"""Crowe, Daly and Marnane: Table 1, whose last column gives their points of Figure 4."""

from .cells import Paper, Table, Trend, entry_cells
from .evidence import Device, Evidence, Point
from .printed import Entry, printed_rows

# No current tool knows the Virtex-E. Its slice has two 4-input LUTs, as that of an ECP5 has.
_VIRTEX_E = Device("Virtex-E", "ecp5-85k", luts_per_slice=2)
_ADDERS = {"basic": "ripple", "carry_select": "carry_select"}


def _entries() -> list[Entry]:
    return [
        Entry(
            f"{row['width_bits']} bits, {row['design'].replace('_', '-')}",
            Point.of("crowe", row["width_bits"], adder=_ADDERS[row["design"]]),
            _VIRTEX_E,
            {
                "cycles": 2 * row["width_bits"] + 3,
                "fmax_mhz": row["freq_mhz"],
                "slices": row["slices"],
                "throughput": row["throughput_mbps"],
                "tps": row["throughput_per_area_kbps_per_slice"],
            },
        )
        for row in printed_rows("crowe_table1")
    ]


def _tables(evidence: Evidence) -> list[Table]:
    caption = (
        "The paper's device is a Virtex-E XCV2000E-6, which no current tool knows. Our ECP5 also "
        "has two 4-input LUTs to a slice. The published cycles are the 2m + 3 of its text. Our core also has "
        "an error flag (B5) and the extra register bits of B2."
    )
    return [
        Table("table1", "Table 1: basic and carry-select designs", caption, entry_cells(evidence, _entries()))
    ]


PAPER = Paper(
    "Crowe, Daly and Marnane: Optimised Montgomery Domain Inversion on FPGA",
    _entries,
    _tables,
    [
        Trend(f"crowe adder={adder}", "n", [Point.of("crowe", n, adder=adder) for n in (64, 128, 256)])
        for adder in _ADDERS.values()
    ],
    figure4=True,
)
