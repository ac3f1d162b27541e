"""San: Tables I to III, and their delays as far as we can estimate them."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any

from fastinv.core import NOMINAL_COUNT

from .cells import Cell, Paper, Table, Trend, compared, entry_cells, row_cells
from .claims import FAILS, UNTESTABLE, Claim, Finding, judged, listed, span, value
from .evidence import Device, Evidence, Ours, Point, derived, measured
from .printed import Account, Entry, Term, printed_rows

_VU9P = Device("Virtex UltraScale+", "xcup", "xcvu9p")
_AROUND = Term(2, "the paper stops at redundant digits, and ours adds them up and reduces below m")
_SET_FROM_PRINT = Account(objection="our mul_cycles is set to the printed count, so any count would match")
_RESOURCES = ("luts", "ffs", "dsps")

_XC7, _CELLS = "xc7", "asic:sky130hd_tt.lib.gz"
_ESTIMATES = {_XC7: "period, xc7 estimate (ns)", _CELLS: "period, standard cells (ns)"}
# (n, d, cycles) of the points whose delay is estimated. Larger ones take many minutes each.
_TIMED = {
    _XC7: [
        (16, 16, 1),
        (32, 16, 1),
        (64, 16, 1),
        (128, 16, 1),
        (64, 32, 1),
        (128, 32, 1),
        (128, 64, 1),
        (64, 32, 2),
    ],
    _CELLS: [(16, 16, 1), (32, 16, 1), (64, 16, 1)],
}


def _point(n: int, d: int, cycles: int = 1) -> Point:
    return Point.of("san", n, d=d, mul_cycles=cycles)


def _label(n: int, d: int, cycles: int) -> str:
    return f"n={n} d={d}" + f", {cycles} cycles" * (cycles > 1)


def _multipliers(table: str) -> list[Entry]:
    return [
        Entry(
            _label(row["n_bits"], row["d_bits"], row["cycles"]),
            _point(row["n_bits"], row["d_bits"], row["cycles"]),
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


def _period(evidence: Evidence, point: Point, target: str) -> Ours:
    return derived(lambda mhz: 1000 / mhz, evidence.estimated_mhz(point, target))


def _delays(evidence: Evidence) -> list[Cell]:
    printed = {entry.point: entry.printed["period_ns"] for entry in _entries()}
    cells = []
    for target, sizes in _TIMED.items():
        for size in sizes:
            ours = _period(evidence, point := _point(*size), target)
            cells.append(
                Cell(_label(*size), _ESTIMATES[target], printed.get(point), ours, point, by_trend=True)
            )
    return cells


def _tables(evidence: Evidence) -> list[Table]:
    estimates = (
        "The paper's figures are estimates of Vivado HLS for a VU9P. Our multiplier is the corrected one "
        "(errata D1 to D5), which has one more digit, and it leaves out the partial products that nothing "
        "uses. Our cycles include two that turn redundant digits into a result below m. The largest "
        "points are synthesized operator by operator: each repeated multiplier and adder is mapped once and "
        "counted for every instance, so those counts are not those of flat synthesis."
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
        Table(
            "delay",
            "Delay: estimates without routing",
            "Most of the paper's points do not fit an ECP5, so these stand in for its periods. One estimate "
            "adds up the delays of 7-series cells, and the other those of SkyWater's 130 nm standard cells. "
            "Neither counts wires, so compare only their trends. The published periods are those of Tables I "
            "and II, which start at 64 bits. Only the sizes below were timed.",
            _delays(evidence),
        ),
    ]


def _entries() -> list[Entry]:
    squarers = [_squarer(row) for row in printed_rows("san_table3") if row["luts"]]
    return _multipliers("san_table1") + _multipliers("san_table2") + squarers


def _doublings(periods: Iterable[float]) -> list[float]:
    return [after / before for before, after in pairwise(periods)]


def _growth(evidence: Evidence, target: str, narrowest: int = 0) -> tuple[list[float], str]:
    """With d = 16, the factors by which twice the width lengthens the period, and the widths timed."""
    widths = [n for n, d, _ in _TIMED[target] if d == 16 and n >= narrowest]
    periods = (value(_period(evidence, _point(n, 16), target)) for n in widths)
    return _doublings(periods), f"{span(widths, 'd')} bits"


def _slow_growth(evidence: Evidence) -> Finding:
    (fpga, fpga_widths), (cells, cell_widths) = (_growth(evidence, target) for target in (_XC7, _CELLS))
    return judged(
        max(*fpga, *cells) < 2,
        f"With d = 16, twice the width takes {span(fpga, '.2f')} times as long by the `xc7` estimate "
        f"({fpga_widths}), and {span(cells, '.2f')} times on standard cells ({cell_widths}).",
    )


def _printed_growth(evidence: Evidence) -> Finding:
    printed = _doublings(row["clock_period_ns"] for row in printed_rows("san_table1") if row["d_bits"] == 16)
    ours, widths = _growth(evidence, _XC7, narrowest=64)
    return judged(
        max(ours) < 1.1,
        f"Table I has factors of {span(printed, '.2f')}, and our `xc7` estimate {span(ours, '.2f')} "
        f"({widths}; wider cores were not timed).",
    )


def _best_digit(evidence: Evidence) -> Finding:
    periods = {d: value(_period(evidence, _point(128, d), _XC7)) for d in (16, 32, 64)}
    return judged(
        periods[16] == min(periods.values()),
        f"At 128 bits the `xc7` estimate is {listed(periods.values(), '.1f')} ns for d = {listed(periods)}.",
    )


def _one_cycle(evidence: Evidence) -> Finding:
    def nanoseconds(cycles: int) -> float:
        row = evidence.routed(_point(64, 32, cycles), _VU9P)
        return 1000 * cycles / value(measured(row, "fmax_mhz"))

    one, two = nanoseconds(1), nanoseconds(2)
    return judged(
        one <= two,
        f"With both routed, n=64 d=32 takes {one:.1f} ns in one cycle and {two:.1f} ns in two. "
        "The paper's wider pairs do not fit an ECP5.",
    )


def _fewer_luts(evidence: Evidence) -> Finding:
    def luts(n: int, d: int) -> float:
        return value(measured(evidence.resources(_point(n, d), _VU9P), "luts"))

    # At 512 bits only one of the two is synthesized operator by operator.
    ours = {n: luts(n, 64) / luts(n, 16) for n in (128, 256, 1024)}
    printed = {entry.point: entry.luts for entry in _entries()}
    shares = [printed[_point(n, 64)] / printed[_point(n, 16)] for n in ours]
    return judged(
        max(ours.values()) < 1,
        f"At {listed(ours)} bits, d = 64 takes {listed(ours.values(), '.2f')} times the LUTs of d = 16 under "
        f"Yosys, and {listed(shares, '.2f')} times in the paper.",
    )


_CLAIMS = [
    Claim("The delay grows more slowly than the width.", _slow_growth),
    Claim("Twice the width adds less than 10% to the delay.", _printed_growth),
    Claim("From 128 bits on, digits of 16 bits give the shortest delay.", _best_digit),
    Claim("A product in several cycles is no faster than in one.", _one_cycle),
    Claim("Digits of 64 bits need far fewer LUTs.", _fewer_luts),
    Claim(
        "The printed algorithms compute Montgomery products.",
        Finding(
            FAILS, "They lose carries, and chained squarings overflow (errata D1 to D4). Ours is corrected."
        ),
    ),
    Claim(
        "A product of 512 bits takes 46.72 ns on a VU9P, against 25.6 ns for Ozturk's method.",
        Finding(
            UNTESTABLE, "No open router times that part, and none of these cores fits an ECP5 at that width."
        ),
    ),
]

PAPER = Paper(
    "San: Low-Latency Montgomery Modular Multiplication Suitable for Verifiable Delay Functions",
    _entries,
    _tables,
    [Trend("san d=16", "n", [_point(n, 16) for n in (16, 32, 48, 64)])],
    _CLAIMS,
    # With about a hundred DSP blocks, the wiring is too congested for the default router.
    route_options={
        point: {"router": "router2"}
        for point in (_point(128, 32, 3), Point.of("san_square", 128, d=16, mul_cycles=1))
    },
)
