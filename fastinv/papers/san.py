"""San: Tables I to III."""

from typing import Any

from fastinv.core import NOMINAL_COUNT

from .cells import Cell, Paper, Table, Trend, compared, entry_cells, row_cells
from .evidence import Device, Evidence, Ours, Point, derived
from .printed import Account, Entry, Term, printed_rows

_VU9P = Device("Virtex UltraScale+", "xcup", "xcvu9p")
_AROUND = Term(2, "the paper stops at redundant digits, and ours adds them up and reduces below m")
_SET_FROM_PRINT = Account(objection="our mul_cycles is set to the printed count, so any count would match")
_RESOURCES = ("luts", "ffs", "dsps")


def _multipliers(table: str) -> list[Entry]:
    return [
        Entry(
            f"n={row['n_bits']} d={row['d_bits']}" + f", {row['cycles']} cycles" * (row["cycles"] > 1),
            Point.of("san", row["n_bits"], d=row["d_bits"], mul_cycles=row["cycles"]),
            _VU9P,
            {"cycles": row["cycles"], "period_ns": row["clock_period_ns"]} | {k: row[k] for k in _RESOURCES},
            lambda: _SET_FROM_PRINT,
        )
        for row in printed_rows(table)
        if row["cycles"]
    ]


def _squarer(row: dict[str, Any]) -> Entry:
    total, each = row["cycles_for_10000_squarings"], row["cycles_per_mult"]
    # A line through the three printed totals, which are 86, 103 and 137 above the squarings.
    reading = Term(
        -(69 + 17 * row["n_bits"] / 128),
        "the paper also counts reads, and gives no size for them",
        fitted=True,
    )
    return Entry(
        f"n={row['n_bits']} d={row['d_bits']}",
        Point.of("san_square", row["n_bits"], d=row["d_bits"], mul_cycles=each),
        _VU9P,
        {"cycles": total, "period_ns": row["total_delay_ns"]} | {k: row[k] for k in (*_RESOURCES, "brams")},
        lambda: Account([reading, _AROUND]),
        remarks={"brams": "the paper's block RAM may belong to its MicroBlaze system"},
    )


def _table3(evidence: Evidence) -> list[Cell]:
    cells = []
    no_split = Ours.missing("a result row holds the whole delay; its parts are in the router's log")
    for row in printed_rows("san_table3"):
        if row["luts"] is None:
            continue
        entry = _squarer(row)
        assert entry.point
        each = derived(lambda total: (total - _AROUND.size) / NOMINAL_COUNT, evidence.cycles(entry.point))
        cells.append(
            compared(
                entry.label, "cycles a squaring", row["cycles_per_mult"], each, _SET_FROM_PRINT, entry.point
            )
        )
        cells += row_cells(evidence, entry)
        for part in ("logic", "route"):
            cells.append(
                Cell(entry.label, f"{part} delay (ns)", row[f"{part}_delay_ns"], no_split, entry.point)
            )
    return cells


def _tables(evidence: Evidence) -> list[Table]:
    estimates = (
        "The paper's figures are estimates of Vivado HLS for a VU9P. Our multiplier is the corrected one "
        "(errata D1 to D5), which has one more digit, and it leaves out the partial products that nothing "
        "uses. Our cycles include two that turn redundant digits into a result below m."
    )
    return [
        Table("table1", "Table I: one cycle", estimates, entry_cells(evidence, _multipliers("san_table1"))),
        Table(
            "table2",
            "Table II: several cycles",
            "The paper's HLS tool chose how to share the multipliers; ours is `mul_cycles`, set to the "
            "printed count. Three rows that the paper leaves empty are left out.",
            entry_cells(evidence, _multipliers("san_table2")),
        ),
        Table(
            "table3",
            "Table III: 10,000 squarings",
            "The paper's figures are routed on a VCU118. Its row for 1024 bits was not implemented and is "
            "left out.",
            _table3(evidence),
        ),
    ]


def _entries() -> list[Entry]:
    squarers = [_squarer(row) for row in printed_rows("san_table3") if row["luts"]]
    return _multipliers("san_table1") + _multipliers("san_table2") + squarers


PAPER = Paper(
    "San: Low-Latency Montgomery Modular Multiplication Suitable for Verifiable Delay Functions",
    _entries,
    _tables,
    [Trend("san d=16", "n", [Point.of("san", n, d=16, mul_cycles=1) for n in (16, 32, 48, 64)])],
)
