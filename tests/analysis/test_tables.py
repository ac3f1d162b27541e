import csv
import io
import json

import pytest

import fastinv
from fastinv import InputError
from fastinv.analysis import frame, front, table
from fastinv.results.columns import COLUMNS


def test_json_has_the_columns_with_nulls_and_whole_numbers(grid):
    rows = json.loads(table(grid[grid.design != "crowe"], "json"), parse_constant=pytest.fail)
    assert all(list(row) == list(COLUMNS) for row in rows)
    assert rows[0]["params"] == {"q": 8, "stages": 2, "fixed_modulus": None}
    assert type(rows[0]["cycles"]) is int and rows[-1]["luts"] is None
    assert table(grid[:0], "json") == "[]"


def test_csv_gives_a_spreadsheet_nothing_to_run_or_round(hostile, row):
    df = frame([hostile, row(params={"-x": -3, "big": 2**70}, reason='\t+cmd, "quoted"\nnext')])
    first, second = csv.DictReader(io.StringIO(table(df, "csv")))
    assert first["design"] == "'" + hostile["design"] and first["params.seed"].startswith("'@")
    assert json.loads(first["params"]) == hostile["params"]
    assert (second["'-x"], second["big"], second["slices"]) == ("-3", hex(2**70), "")
    assert second["reason"] == '\' +cmd, "quoted" next'


def test_names_stay_text_in_latex_markdown_and_the_terminal(hostile):
    df = frame([hostile])
    assert r"\_note=\$\textbackslash{}frac\{a\$ \& 100\% \textbar{} \textless{}b" in table(df, "latex")
    assert r"\_note=\$\\frac{a\$ &amp; 100% \| &lt;b&gt;" in table(df, "markdown")
    assert not any("\x1b" in table(df, format) for format in ("table", "markdown", "latex", "csv", "json"))


def test_fronts_are_listed_one_by_one_with_their_marks(row):
    df = frame([row("felix", 500, 5000, constant_time=False), row("crowe", 2000, 100, scale_bits=512)])
    inverse, xgcd = table(front(df)).split("\n\n")
    assert inverse.splitlines()[0] == "Front: inverse, n = 256, ecp5-85k, routed, one seed"
    assert "XGCD core, variable time" in inverse and "scaled result" in inverse
    assert "XGCD core" not in xgcd and "crowe" not in xgcd


@pytest.mark.parametrize("format", ["table", "markdown"])
def test_parameters_that_a_design_shares_are_said_once(row, format):
    text = table(frame([row(params={"q": q, "a": 1, "b": 2}) for q in (8, 16)]), format)
    assert text.count("a=1") == 1 and "systolic has a=1 b=2" in text and "q=16" in text


def test_latex_has_a_few_columns_with_units_and_a_row_for_each_point(grid):
    lines = table(grid[(grid.n == 256) & grid.design.isin(["crowe", "jump"])], "latex").splitlines()
    head, units, *body = [line.removesuffix(r" \\").split(" & ") for line in lines if " & " in line]
    assert head == ["Design", "LUTs", "FFs", "DSPs", "Cycles", r"$f_{\max}$", "Time", r"A$\times$T"]
    assert units[-3:] == ["(MHz)", r"($\mu$s)", r"(LUT$\cdot\mu$s)"]
    assert body[0] == ["crowe$^{1}$", "3,500", "1,750", "0", "539", "55", "9.8", "34,300"] and len(body) == 4
    assert "median of 3 seeds" in lines[1] and "$^{1}$scaled result." in lines
    assert r"$^{4}$k=64; no\_fit: needs 200 DSPs." in lines
    assert r"design & cycles \\" in table(grid[["design", "cycles"]][:1], "latex")


def test_latex_names_what_is_not_the_default_even_in_a_table_of_one_point(row):
    params = fastinv.design("ring", n=256, stages=3, zeroize=False).params
    assert "$^{1}$zeroize=false stages=3." in table(frame([row("ring", params=params)]), "latex")


def test_latex_gives_the_area_that_is_not_a_column(grid):
    formula = "Area = max(LUTs, FFs) + 440 per DSP"
    assert formula in table(grid[(grid.n == 256) & (grid.design == "jump")], "latex")
    assert formula not in table(grid[(grid.n == 256) & (grid.design == "crowe")], "latex")


@pytest.mark.parametrize("format", ["table", "markdown", "latex"])
def test_a_curve_core_that_is_not_blinded_is_marked(row, format):
    assert "not blinded" in table(frame([row(job="x25519", blinded=False)]), format)
    assert "not blinded" not in table(frame([row(job="x25519", blinded=True), row()]), format)


def test_a_failed_row_shows_its_cause(grid):
    line = next(line for line in table(grid).splitlines() if "k=64" in line)
    assert "no_fit" in line and line.endswith("needs 200 DSPs")


def test_any_selection_of_columns_can_be_printed(grid):
    assert table(grid[["design", "cycles"]][:1], "markdown").splitlines() == [
        "| design | cycles |",
        "| --- | ---: |",
        "| systolic | 10,620 |",
    ]
    with pytest.raises(InputError, match="did you mean 'latex'"):
        table(grid, "tex")
