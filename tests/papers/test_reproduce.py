"""The command, end to end, on the first row of Crowe's table."""

import csv
import json
from dataclasses import replace

import pytest

import fastinv
from fastinv.cli import main
from fastinv.papers import crowe, shipped, simulating
from fastinv.papers.catalogue import PAPERS
from fastinv.papers.cells import Trend
from fastinv.papers.printed import printed_rows
from fastinv.results.store import read_rows
from fastinv.sim.simulation import Bench
from fastinv_designs.papers.crowe import Crowe


@pytest.fixture(autouse=True)
def one_row(monkeypatch):
    monkeypatch.setattr(crowe, "printed_rows", lambda name: printed_rows(name)[:1])
    first = crowe.PAPER.trends[0]
    trends = [Trend(first.label, "n", first.points[:1])]
    monkeypatch.setitem(PAPERS, "crowe", replace(crowe.PAPER, trends=trends, claims=crowe.PAPER.claims[:1]))


def status(*arguments):
    with pytest.raises(SystemExit) as stop:
        main(["reproduce", *map(str, arguments)])
    return stop.value.code


def cells(folder):
    with (folder / "crowe/table1.csv").open(encoding="utf-8") as file:
        return {row["quantity"]: row for row in csv.DictReader(file)}


def measurements(folder):
    return {row["stage"]: row for row in shipped.read(folder / "crowe/measurements.json")}


def ship(monkeypatch, stage, **changes):
    """As if the shipped rows of `stage` had these values."""
    rows = shipped.shipped_rows(["crowe"]).values()
    changed = shipped._by_key(row | changes if row["stage"] == stage else row for row in rows)
    monkeypatch.setattr(shipped, "shipped_rows", lambda papers: changed)


def test_shipped_measurements_fill_the_report_and_outlast_a_fresh_run(tmp_path, capsys):
    assert status("crowe", "--out", tmp_path, "--budget", 0) == 0
    progress = capsys.readouterr().err
    assert "build  ok" in progress and "verify" not in progress
    found = cells(tmp_path)
    assert all(cell["ours"] and ", shipped" in cell["how"] for cell in found.values())
    assert "paper's clock" not in found["TPS (kbit/s per slice)"]["how"]
    assert "ripple, ours (ECP5)" in (tmp_path / "crowe/figure4.svg").read_text(encoding="utf-8")
    before = measurements(tmp_path)
    assert before["route"]["fmax_mhz"] == pytest.approx(float(found["Fmax (MHz)"]["ours"]))

    assert status("crowe", "--out", tmp_path, "--fresh") == 0
    assert "1 agrees, 0 derived, 0 fitted, 0 not comparable, 0 UNEXPLAINED" in capsys.readouterr().out
    found = cells(tmp_path)
    assert [found["cycles"][key] for key in ("published", "ours", "verdict")] == ["131", "131", "agrees"]
    assert found["cycles"]["how"] == "simulated (cxxrtl, one input)"
    assert found["slices"]["how"] == "not run: it needs --stage synth"
    assert (tmp_path / "crowe/figure4.pdf").read_bytes().startswith(b"%PDF")
    assert r"\input{table1}" in (tmp_path / "crowe/tables.tex").read_text()
    assert "131" in (tmp_path / "crowe/table1.tex").read_text()
    assert read_rows(tmp_path / "store") == []  # one input is no verification, so nothing may reach a front
    assert measurements(tmp_path)["route"] == before["route"]

    assert status("crowe", "--out", tmp_path, "--fresh", "--budget", 0, "--stage", "route") == 0
    assert cells(tmp_path)["cycles"] == found["cycles"]
    assert cells(tmp_path)["Fmax (MHz)"]["how"].startswith("not attempted")
    assert "| synthesis | 1 | 0 | 1 |" in (tmp_path / "crowe/README.md").read_text(encoding="utf-8")


def test_a_measurement_of_another_netlist_is_not_used_or_kept(tmp_path, monkeypatch):
    ship(monkeypatch, "route", netlist_hash="0" * 64)
    (tmp_path / "crowe").mkdir()
    stale = [row for row in shipped.shipped_rows([]).values() if row["point"] == "crowe n=64 adder=ripple"]
    (tmp_path / "crowe/measurements.json").write_text(json.dumps(stale))
    df = fastinv.reproduce("crowe", tmp_path, progress=False).query("table == 'table1'").set_index("quantity")
    assert df.loc["Fmax (MHz)", "how"] == "not run: it needs --stage route"
    assert "at the paper's clock" in df.loc["throughput (Mbit/s)", "how"]
    assert list(measurements(tmp_path)) == ["verify", "synth"]


@pytest.mark.integration
def test_a_shipped_time_limit_is_tried_again_and_todays_tools_repeat_the_figure(tmp_path, monkeypatch):
    def slices(**options):
        df = fastinv.reproduce("crowe", tmp_path, stage="synth", vivado=False, progress=False, **options)
        return df.set_index("quantity").loc["slices"]

    [luts] = {row["luts"] for row in shipped.shipped_rows(["crowe"]).values() if is_first_synthesis(row)}
    ship(monkeypatch, "synth", status="timeout", reason="60 s")
    assert slices(budget=0)["how"] == "hit the time limit on ecp5-85k in the shipped run: 60 s"
    assert "shipped" not in slices()["how"]
    assert measurements(tmp_path)["synth"]["luts"] == luts


def is_first_synthesis(row):
    return (row["point"], row["stage"]) == ("crowe n=64 adder=ripple", "synth")


def test_a_damaged_file_of_measurements_is_left_alone(tmp_path, capsys):
    (tmp_path / "crowe").mkdir()
    (file := tmp_path / "crowe/measurements.json").write_text("[{")
    assert status("crowe", "--out", tmp_path) == 2
    assert "not a list of measurements" in capsys.readouterr().err
    assert file.read_text() == "[{"


def test_a_point_that_starts_within_the_budget_is_finished(tmp_path, monkeypatch, capsys):
    clock = iter([0])
    monkeypatch.setattr("fastinv.runner.scheduler.monotonic", lambda: next(clock, float("inf")))
    df = fastinv.reproduce("crowe", tmp_path, stage="synth", fresh=True, budget=60)
    df = df.query("table == 'table1'").set_index("quantity")
    assert df.loc["cycles", "verdict"] == "agrees"
    assert df.loc["slices", "how"].startswith("not attempted")
    assert "[1/1 stages] run    ok" in capsys.readouterr().err


def test_time_limit_is_reported_as_such(tmp_path):
    df = fastinv.reproduce("crowe", tmp_path, timeout=0.01, progress=False)
    assert df.query("quantity == 'cycles'")["how"].str.startswith("hit the time limit").all()


def test_an_unexplained_cell_fails_the_command(tmp_path, monkeypatch, capsys):
    [row] = crowe._entries()
    monkeypatch.setattr(crowe, "_entries", lambda: [replace(row, printed=row.printed | {"cycles": 130})])
    assert status("crowe", "--out", tmp_path) == 1
    assert "plus 1 (no known cause)" in capsys.readouterr().err


def test_wrong_hardware_gives_no_cycles(monkeypatch):
    monkeypatch.setattr(Crowe, "compute_cycles", 1)
    values = simulating.one_input(Bench(Crowe(n=8), "amaranth"))
    assert values["status"] == "mismatch"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["crow"], "did you mean 'crowe'"),
        (["crowe", "--stage", "rout"], "did you mean 'route'"),
        (["crowe", "--budget", "-1"], "budget"),
        (["crowe", "--timeout", "0"], "timeout"),
        (["crowe", "-j", "0"], "at least 1"),
    ],
)
def test_bad_input(tmp_path, capsys, arguments, message):
    assert status(*arguments, "--out", tmp_path) == 2
    assert message in capsys.readouterr().err


@pytest.mark.exhaustive
def test_routed_figures(tmp_path):
    df = fastinv.reproduce("crowe", tmp_path, stage="route", fresh=True, vivado=False, progress=False)
    assert df["ours"].notna().all()
    assert df.query("quantity == 'Fmax (MHz)'")["how"].str.startswith("routed on ecp5-85k").all()
    assert (tmp_path / "crowe/routed.svg").is_file()
    repeated = measurements(tmp_path)["route"]
    earlier = shipped.shipped_rows(["crowe"])[repeated["netlist_hash"], "route", "ecp5-85k"]
    assert repeated["fmax_mhz"] == pytest.approx(earlier["fmax_mhz"])
