"""The committed reports follow from the shipped measurements, and their opening claims from their figures."""

import tomllib
from pathlib import Path

import pytest

from fastinv.netlist.elaboration import elaborate
from fastinv.papers import api, shipped, writing
from fastinv.papers.catalogue import PAPERS
from fastinv.papers.claims import FAILS, HOLDS, UNMEASURED
from fastinv.papers.evidence import Evidence, Point, measured
from fastinv.targets import Work, options
from fastinv.targets.xilinx import XCUP

ROOT = Path(__file__).parents[2]
PAPER_NAMES = ["crowe", "deshpande", "san", pytest.param("felix", marks=pytest.mark.integration)]


@pytest.mark.parametrize("paper", PAPER_NAMES)
def test_the_committed_report_is_what_the_shipped_rows_give(paper, as_shipped, modelled):
    evidence, folder = as_shipped(paper), ROOT / "reports" / paper
    command = f"fastinv reproduce {paper} --out reports"
    page = writing.page(PAPERS[paper], command, evidence, api._tables(PAPERS[paper], evidence), {})
    committed = (folder / "README.md").read_text(encoding="utf-8")
    assert page.split("\n\n") == [part for part in committed.split("\n\n") if not part.startswith("![")]
    for point in {question.point for question in evidence.questions if question.stage == "verify"}:
        assert evidence.cycles(point).value == modelled().cycles(point).value, point


@pytest.mark.parametrize("paper", PAPERS)
def test_no_committed_cell_was_left_unfinished(paper):
    files = [file for kind in ("md", "csv", "tex") for file in (ROOT / "reports" / paper).glob(f"*.{kind}")]
    assert files
    for file in files:
        text = file.read_text(encoding="utf-8")
        unfinished = ("not attempted", "not run", "hit the", UNMEASURED)
        assert not [words for words in unfinished if words in text], file


def test_the_wheel_has_the_measurements():
    wheel = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"]
    for file in (f"reports/{paper}/{shipped.FILE_NAME}" for paper in PAPERS):
        assert wheel["force-include"][file] == f"fastinv/_data/{file}"


@pytest.mark.parametrize(
    ("paper", "claim", "point", "column", "factor"),
    [
        ("crowe", "2m + 3", "n=128 adder=ripple", "compute_cycles", 2),
        ("crowe", "raises the clock", "n=256 adder=carry_select", "fmax_mhz", 0.9),
        ("crowe", "overtakes", "n=256 adder=carry_select", "fmax_mhz", 1.1),
        ("deshpande", "time x area", "n=434 arch=256", "luts", 10),
        ("deshpande", "ElGamal", "inverter=deshpande_seq", "compute_cycles", 1.1),
        ("felix", "as few LUTs", "n=6479 bound=paper q=512", "luts", 3),
        ("felix", "far faster", "n=2048 bound=paper q=16", "fmax_mhz", 0.2),
        ("felix", "also smaller", "n=2048 arch=256", "luts", 4),
        ("san", "more slowly", "n=128 d=16", "fmax_mhz", 0.6),
        ("san", "less than 10%", "n=128 d=16", "fmax_mhz", 1.2),
        ("san", "shortest delay", "n=128 d=16", "fmax_mhz", 1.2),
        ("san", "several cycles", "mul_cycles=2", "fmax_mhz", 2),
        ("san", "fewer LUTs", "d=64", "luts", 0.5),
    ],
)
def test_other_figures_turn_a_claims_verdict(paper, claim, point, column, factor):
    [claim] = [each for each in PAPERS[paper].claims if claim in each.text]
    before = claim.finding(Scaled(point, column, 1)).verdict
    assert {before, claim.finding(Scaled(point, column, factor)).verdict} == {HOLDS, FAILS}
    assert claim.finding(Evidence("verify")).verdict == UNMEASURED


class Scaled(Evidence):
    """The shipped rows, with one column of the points whose name holds `point` multiplied."""

    def __init__(self, point, column, factor):
        super().__init__("verify")
        self.named = {}
        for row in shipped.shipped_rows(PAPERS).values():
            changes = {column: row[column] * factor} if point in row["point"] and row[column] else {}
            self.named[shipped.key(row["point"], row["stage"], row["target"])] = row | changes

    def _answer(self, question):
        return self.named[shipped.key(str(question.point), question.stage, question.target)]


def test_the_ecp5_takes_no_fewer_dsps_than_xcup():
    """That lets a count for xcup rule out a route."""
    dsps = {(row["point"], row["target"]): row["dsps"] for row in shipped.shipped_rows(["san"]).values()}
    both = [point for point, target in dsps if target == "xcup" and (point, "ecp5-85k") in dsps]
    assert len(both) >= 5
    assert all(dsps[point, "ecp5-85k"] >= dsps[point, "xcup"] for point in both)


def test_a_missing_cell_library_is_named(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ours = Evidence("synth").estimated_mhz(Point.of("san", 16), "asic:cells.lib")
    assert ours.how == ("not run: it needs cells.lib in the current folder",)


@pytest.mark.integration
def test_synthesis_by_operator_is_named(tmp_path):
    settings = options.settings({"synth.by_operator": True}, XCUP)
    netlist = elaborate(Point.of("san", 8, d=8).design)
    values = XCUP.synth(Work(netlist, settings, None, False, tmp_path)).values
    row = values | {"target": "xcup", "tools": {}, "timing_source": None}
    assert measured(row, "luts").how[0].startswith("synthesized operator by operator for xcup")
