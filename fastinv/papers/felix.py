"""FELIX: Tables I to VII."""

from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any

from fastinv.targets.xilinx import WEIGHTS as XILINX

from . import deshpande, felix_cycles
from .cells import Cell, Paper, Table, Trend, compared, entry_cells
from .claims import UNTESTABLE, Claim, Finding, judged, listed, span, value
from .evidence import Device, Evidence, Ours, Point
from .printed import Account, Entry, printed_rows
from .quantities import Figures

_KINTEX = Device("Kintex-7", "xc7", "xc7k410t")
_COLUMNS = {
    "cycles": ("cycles",),
    "luts": ("luts",),
    "ffs": ("ffs",),
    "slices": ("slices", "clbs"),
    "brams": ("brams_18k",),
    "fmax_mhz": ("fmax_mhz",),
    "time_us": ("latency_us",),
    "throughput": ("throughput_mbps",),
    "tps": ("tps_kbps_per_slice", "tps_kbps_per_clb"),
    "ens": ("ens_kslices",),
    "atp": ("atp_klut_us",),
    "eatp": ("eatp_kslice_us",),
}
_OTHER_CLB_COUNT = "erratum: the printed TPS, ENS and eATP of this row all imply 275 CLBs"


def _point(row: dict[str, Any], bound: str = "paper") -> Point:
    if row["r_e"] == 2:
        return Point.of("felix", row["n_bits"], q=row["q_bits"], bound=bound)
    return Point.of("felix", row["n_bits"], q=row["q_bits"], mode="variable", re=row["r_e"], ro=row["r_o"])


def _felix(label: str, point: Point, device: Device, printed: dict[str, Any]) -> Entry:
    variable = ("mode", "variable") in point.settings
    return Entry(
        label,
        point,
        device,
        printed,
        partial(felix_cycles.account, point=point, printed=printed["cycles"]),
        partial(felix_cycles.mean_cycles, point=point) if variable else None,
        remarks={"slices": _OTHER_CLB_COUNT} if (point.n, printed.get("slices")) == (2048, 467) else {},
        built=printed.get("luts") is not None,
    )


def _entry(row: dict[str, Any]) -> Entry:
    printed = {key: row[name] for key, names in _COLUMNS.items() for name in names if name in row}
    device = _KINTEX if row["device"] == _KINTEX.name else deshpande.ZYNQ
    if "Deshpande" in row["design"]:
        point = deshpande.bare(row["n_bits"], row["q_bits"])
        return Entry(f"Deshpande arch={row['q_bits']}", point, device, printed)
    if row["design"] != "FELIX":
        return Entry(row["design"], None, device, printed)
    label = f"Q={row['q_bits']} ({row['r_e']},{row['r_o']})" + " as printed" * (row["r_e"] == 2)
    return _felix(label, _point(row), device, printed)


def _implementation(evidence: Evidence, table: str) -> list[Cell]:
    """The table's rows, and below each constant-time one its cycles and time with enough iterations."""
    entries = []
    for row in printed_rows(table):
        entries.append(entry := _entry(row))
        if row["design"] == "FELIX" and row["r_e"] == 2:
            timing = {key: entry.printed[key] for key in ("cycles", "fmax_mhz", "time_us", "throughput")}
            label = entry.label.replace("as printed", "corrected")
            entries.append(replace(_felix(label, _point(row, "proven"), entry.device, timing), built=False))
    cells = entry_cells(evidence, entries)
    return [cell for cell in cells if not (cell.row.endswith("corrected") and cell.by_trend)]


def _latencies() -> list[Cell]:
    cells, same = [], Account(objection="both sides are the formula for L in the paper's text")
    for row in printed_rows("felix_table1"):
        point = Point.of("felix", 1024, mode="variable", re=row["r_e"], ro=row["r_o"])
        ours = Ours(point.design.latency, ("a constant of our design",))
        label = f"({row['r_e']},{row['r_o']})"
        cells.append(compared(label, "latency L (cycles)", row["pipeline_latency_cycles"], ours, same, point))
    return cells


def _iterations() -> list[Cell]:
    return [
        compared(
            f"N={row['n_bits']}",
            f"iterations ({row['r_e']},{row['r_o']})",
            row["avg_iterations"],
            felix_cycles.mean_iterations(row["n_bits"], row["r_e"]),
            felix_cycles.iterations_account(row["n_bits"], row["r_e"]),
        )
        for row in printed_rows("felix_table2")
    ]


def _mean_cycles(evidence: Evidence) -> list[Cell]:
    cells = []
    for row in printed_rows("felix_table3"):
        label = f"N={row['n_bits']} Q={row['q_bits']}"
        [cell] = entry_cells(evidence, [_felix(label, _point(row), _KINTEX, {"cycles": row["avg_cycles"]})])
        cells.append(replace(cell, quantity=f"cycles ({row['r_e']},{row['r_o']})"))
    return cells


def _weights() -> list[Cell]:
    luts = {"slice": 4, "dsp": XILINX.dsp, "bram18": XILINX.half_bram, "bram36": XILINX.bram}
    how = ("our convention for `area`, at 4 LUTs a slice; not a measurement",)
    copied = Account(objection="our weights are taken from this table, and rounded to whole LUTs")
    return [
        compared(
            row["resource"], "ENS (slices)", row["ens_slices"], Ours(luts[row["resource"]] / 4, how), copied
        )
        for row in printed_rows("felix_table4")
    ]


def _tables(evidence: Evidence) -> list[Table]:
    corrected = (
        "A row *as printed* is `bound=paper`, which gives wrong results for some inputs (erratum C1). A "
        "*corrected* row runs the 2N - 1 iterations that are needed. The paper's slices are CLBs of an "
        "XCZU7EG."
    )
    return [
        Table("table1", "Table I: pipeline latency", "By (R_E, R_O).", _latencies()),
        Table(
            "table2", "Table II: mean iterations", "For uniform odd operands, by (R_E, R_O).", _iterations()
        ),
        Table(
            "table3",
            "Table III: mean cycles",
            "The paper computes these as (max(N/Q, L) + 1) x Table II. Ours are `compute_cycles`.",
            _mean_cycles(evidence),
        ),
        Table("table4", "Table IV: equivalent slices", "What each resource weighs in ENS.", _weights()),
        Table(
            "table5",
            "Table V: variable time, N = 1024",
            "The paper's device is a Kintex-7 XC7K410T. It did not implement its last row.",
            _implementation(evidence, "felix_table5"),
        ),
        Table(
            "table6",
            "Table VI: constant time, N = 2048",
            f"{corrected} It weighs Deshpande's block RAMs as 18 kbit; ours are 36 kbit tiles, weighed by "
            "size.",
            _implementation(evidence, "felix_table6"),
        ),
        Table("table7", "Table VII: Falcon, N = 6479", corrected, _implementation(evidence, "felix_table7")),
    ]


def _entries() -> list[Entry]:
    rows = [row for table in (5, 6, 7) for row in printed_rows(f"felix_table{table}")]
    return [_entry(row) for row in rows if row["design"] == "FELIX" and row["luts"]]


def _fewer_iterations(evidence: Evidence) -> Finding:
    means = [value(felix_cycles.mean_iterations(1024, r)) for r in (4, 8, 16, 32)]
    saved = [1 - after / before for before, after in pairwise(means)]
    close = all(abs(ours - printed) < 0.02 for ours, printed in zip(saved, (0.23, 0.12, 0.05), strict=True))
    return judged(close, f"Our model saves {listed(saved, '.0%')} at 1024 bits.")


def _lightweight(evidence: Evidence) -> Finding:
    shares = [value(Figures(evidence, entry).count("luts")) / entry.luts for entry in _entries()]
    return judged(
        max(shares) <= 1, f"Ours take {span(shares, '.2f')} times the printed LUTs, in {len(shares)} rows."
    )


def _rivals(evidence: Evidence, q: int) -> list[Figures]:
    """FELIX's row of Table VI with words of `q` bits, and Deshpande's."""
    entries = {entry.point: entry for entry in map(_entry, printed_rows("felix_table6"))}
    points = Point.of("felix", 2048, q=q, bound="paper"), deshpande.bare(2048, q)
    return [Figures(evidence, entries[point]) for point in points]


def _faster_than_deshpande(evidence: Evidence) -> Finding:
    saved = {}
    for q in (16, 32, 64, 128, 256):
        own, other = _rivals(evidence, q)
        corrected = value(evidence.cycles(Point.of("felix", 2048, q=q, bound="proven")))
        saved[q] = 1 - corrected / value(own.fmax()) / (value(other.cycles()) / value(other.fmax()))
    return judged(
        min(saved.values()) > 0.5,
        f"With both routed, and with enough iterations, it saves {span([*saved.values()], '.0%')} of the "
        f"time at Q = {listed(saved)}. The paper has 95%.",
    )


def _smaller_than_deshpande(evidence: Evidence) -> Finding:
    sizes = {q: [value(figures.ens()) for figures in _rivals(evidence, q)] for q in (16, 256)}
    shares = [own / other for own, other in sizes.values()]
    return judged(
        max(shares) < 1,
        f"At Q = {listed(sizes)} ours has {listed(shares, '.2f')} times its equivalent slices, and the paper "
        "0.77 and 0.55. Our build of Deshpande's design needs less block RAM than the published one.",
    )


def _enough_iterations(evidence: Evidence) -> Finding:
    printed, proven = (Point.of("felix", 2048, q=32, bound=bound) for bound in ("paper", "proven"))
    needed, run = printed.design.iterations(1, 2**2048 - 1), printed.design.iteration_bound
    more = value(evidence.cycles(proven)) / value(evidence.cycles(printed)) - 1
    return judged(
        needed <= run,
        f"At 2048 bits that is {run:,}, and the operands 1 and 2^N - 1 need {needed:,} (erratum C1). Running "
        f"enough of them takes {more:.0%} more cycles.",
    )


_CLAIMS = [
    Claim(
        "Doubling the reduction factors from 4 to 32 saves 23%, 12% and 5% of the iterations.",
        _fewer_iterations,
    ),
    Claim("The design fits in as few LUTs as its tables say.", _lightweight),
    Claim("At 2048 bits it is far faster than Deshpande's design.", _faster_than_deshpande),
    Claim("At 2048 bits it is also smaller than Deshpande's, counting block RAM.", _smaller_than_deshpande),
    Claim("In constant time, 1.51N + 1 iterations are enough.", _enough_iterations),
    Claim(
        "It has 81% less area x time than Sreedhar's design, and takes 95% less time than Falcon's software.",
        Finding(UNTESTABLE, "Neither is built here, and no open router times the paper's parts."),
    ),
]

_LARGEST = [
    Point.of("felix", 6479, q=512, bound="paper"),
    *(Point.of("felix", 6479, q=q, mode="variable", re=r, ro=r) for q, r in ((256, 32), (512, 4), (512, 32))),
]

PAPER = Paper(
    "Coulon, Bao and Xie: FELIX (XGCD for FALCON)",
    _entries,
    _tables,
    # 26, 33 and 52 are the narrowest words of which 10, 8 and 5 hold n + 3 bits.
    [Trend("felix n=256", "q", [Point.of("felix", 256, q=q) for q in (16, 26, 33, 52)])],
    _CLAIMS,
    # Long carry chains slow the default placer, and many wide LUT RAMs congest the default router.
    route_options={point: {"placer": "static", "router": "router2"} for point in _LARGEST},
)
