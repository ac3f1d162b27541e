"""The tables, on the models' cycles: what simulation gives, since it must equal them."""

import re
from dataclasses import replace

import pytest

from fastinv import analysis
from fastinv.analysis.figures import PUBLISHED
from fastinv.core.folders import shipped
from fastinv.papers import felix_cycles, published
from fastinv.papers.catalogue import PAPERS
from fastinv.papers.cells import AGREES, EXPLAINED, UNEXPLAINED, Cell, Table, compared, row_cells
from fastinv.papers.evidence import Evidence, Ours, Question
from fastinv.papers.printed import Account, Term
from fastinv.papers.simulating import simulated_input
from fastinv.papers.trends import likenesses


class Modelled(Evidence):
    def __init__(self, stage="verify", *, factor=1, **options):
        super().__init__(stage, **options)
        self.factor = factor

    def cycles(self, point):
        design = point.design
        run = design.model(simulated_input(design)) if design.variable_time else design.timing()
        return Ours(round(run.compute_cycles * self.factor), ("model",))


def entry(paper, label, n):
    return next(each for each in PAPERS[paper].entries() if each.label == label and each.point.n == n)


def by_quantity(evidence, row):
    return {cell.quantity: cell for cell in row_cells(evidence, row)}


@pytest.mark.parametrize(
    ("paper", "exact"),
    [("crowe", 8), ("deshpande", 41), ("san", 32), pytest.param("felix", 119, marks=pytest.mark.slow)],
)
def test_every_cycle_count_agrees_or_is_explained(paper, exact):
    cells = [cell for table in PAPERS[paper].tables(Modelled()) for cell in table.cells]
    assert [cell for cell in cells if cell.verdict == UNEXPLAINED] == []
    assert sum(bool(cell.verdict) for cell in cells) == exact
    assert all(cell.ours.how for cell in cells)


@pytest.mark.parametrize(
    ("paper", "label", "n", "terms"),
    [
        ("crowe", "256 bits, basic", 256, {}),
        ("deshpande", "arch=32, 434 bits", 434, {}),
        ("deshpande", "arch=16, 2048 bits", 2048, {"more words than needed": -28 * 5908}),
        ("deshpande", "D2 (fast gcd)", 1279, {"A2": 597_309}),
        ("felix", "Q=128 (16,16)", 1024, {"L exceeds N/Q": 815, "final passes": 33}),
        ("felix", "Q=32 (8,8)", 1024, {"C4": 924, "final passes": 105}),
        ("felix", "Q=64 (2,4) as printed", 2048, {"C4": 3093, "final passes": 71, "not rounded up": 17.68}),
    ],
)
def test_causes_are_named_and_cover_no_slower_or_faster_core(paper, label, n, terms):
    """The terms are pinned, so that none can be added or grow to close a gap."""
    row = entry(paper, label, n)
    cell = by_quantity(Modelled(), row)["cycles"]
    assert cell.verdict == (EXPLAINED if terms else AGREES)
    stated = re.findall(r"(plus|minus) ([\d,.]+) \((?!within)([^;]*)", cell.note)
    assert len(stated) == len(terms), cell.note
    for (sign, size, reason), (cause, cycles) in zip(stated, terms.items(), strict=True):
        assert cause in reason
        assert float(size.replace(",", "")) * (1 if sign == "plus" else -1) == cycles
    for factor in (0.98, 1.02):
        assert by_quantity(Modelled(factor=factor), row)["cycles"].verdict == UNEXPLAINED


def test_felix_means_match_table_2():
    assert felix_cycles.mean_iterations(1024, 4).value == pytest.approx(1198, abs=5)


@pytest.mark.parametrize(
    ("ours", "verdict"), [(110, EXPLAINED), (112, EXPLAINED), (113, UNEXPLAINED), (100, UNEXPLAINED)]
)
def test_terms_must_add_up(ours, verdict):
    account = Account([Term(10, "C4")], Term(2, "rounding"))
    assert compared("row", "cycles", 100, Ours(ours, ("model",)), account).verdict == verdict


def answered(evidence, row, **values):
    """`evidence` with the same row for every question that the table's `row` asks."""
    row_cells(evidence, row)
    common = {"status": "ok", "tools": {}, "slices": None, "timing_source": None, "half_brams": 0}
    evidence.rows = {q: common | {"stage": q.stage, "target": q.target} | values for q in evidence.questions}
    return by_quantity(evidence, row)


def test_felixs_own_figures_give_its_derived_columns():
    row = entry("felix", "Q=32 (8,8)", 1024)
    row = replace(row, cycles=lambda evidence: Ours(30492, ("model",)))
    figures = {"luts": 1717, "ffs": 1426, "slices": 547, "dsps": 0, "brams": 0, "fmax_mhz": 277.78}
    evidence = Modelled("route", vivado=True)
    cells = answered(evidence, row, timing_source="routed", **figures)
    assert list(evidence.questions) == [Question(row.point, "route", "vivado:xc7k410t")]
    assert {name: cell.ratio for name, cell in cells.items()} == pytest.approx(
        dict.fromkeys(cells, 1), abs=0.006
    )
    assert "paper's clock" not in str(cells["time (µs)"].ours.how)


def test_an_ecp5_clock_is_not_mixed_with_a_xilinx_area():
    row = entry("felix", "Q=32 (8,8)", 1024)
    cells = answered(Modelled("route"), row, luts=2000, ffs=1000, dsps=1, brams=0, fmax_mhz=50)
    assert cells["time (µs)"].ours.value == pytest.approx(cells["cycles"].ours.value / 277.78)
    assert "at the paper's clock" in cells["eATP (kslice·µs)"].ours.how
    assert cells["slices"].ours.value == 500
    assert "estimated" in cells["slices"].ours.how[-1]
    assert cells["ENS (kslices)"].ours.value == pytest.approx(0.6025)


@pytest.mark.parametrize(
    ("stage", "values", "reason"),
    [
        ("verify", {}, "not run: it needs --stage synth"),
        ("synth", {"stage": "verify"}, "not attempted"),
        ("synth", {"status": "timeout", "reason": "60 s"}, "hit the time limit on ecp5-85k: 60 s"),
        ("synth", {"status": "tool_error", "reason": "yosys: ERROR: out of memory"}, "hit the memory limit"),
        ("synth", {"status": "tool_error", "reason": "yosys: ERROR: no top"}, "FAILED with tool_error"),
        ("synth", {"status": "mismatch", "stage": "verify", "reason": "x"}, "FAILED with mismatch: x"),
    ],
)
def test_an_empty_cell_says_why(stage, values, reason):
    ours = answered(Modelled(stage), entry("crowe", "64 bits, basic", 64), **values)["slices"].ours
    assert ours.value is None
    assert ours.how[0].startswith(reason)


def test_trend_is_by_rank():
    pairs = [(1, 4), (2, 8), (4, 2)]
    cells = [Cell("", "LUTs", printed, Ours(ours, ("",)), by_trend=True) for printed, ours in pairs]
    [found] = likenesses([Table("", "", "", cells)])
    assert (found.mean_ratio, found.correlation) == pytest.approx((2, -0.5))


def test_published_points_are_result_rows():
    df = published()
    assert df["design"].value_counts().to_dict() == {
        "felix": 28,
        "san": 26,
        "deshpande_seq": 20,
        "crowe": 8,
        "san_square": 3,
        "deshpande_full": 2,
        "elgamal": 2,
    }
    assert set(df["timing_source"]) == {"published"}
    [row] = df.query("design == 'deshpande_seq' and n == 255 and arch == 256").to_dict("records")
    assert (row["slices"], row["area"], row["sound"]) == (915, 4 * 915 + 22.5 * 785, False)
    assert row["time_us"] == pytest.approx(46.6, abs=0.01)


def test_the_overlay_of_the_figures_is_the_published_rows():
    """The file is `table(published(), "json")`, less the nulls."""
    assert analysis.load(shipped(PUBLISHED)).equals(published())
