import json
import subprocess
import sys

import pandas as pd
import pytest

from fastinv import FastinvError, InputError
from fastinv.analysis import frame, load, sources, table
from fastinv.targets import Weights


def test_each_parameter_has_a_column_and_keeps_its_kind(row):
    big = 2**200 + 1
    df = frame(
        [row(params={"q": 8, "inverter.fast": True, "big": big}), row("crowe", params={"adder": "ripple"})]
    )
    assert str(df["q"].dtype) == "Int64" and str(df["inverter.fast"].dtype) == "boolean"
    assert list(df[df["q"] == 8]["design"]) == ["systolic"]
    assert df["big"][0] == big and df["adder"].isna()[0]


def test_a_parameter_never_hides_a_result_column(row):
    df = frame([row(params={"seed": 7, "area": "small"})])
    assert (df["seed"][0], df["params.seed"][0], df["area"][0], df["params.area"][0]) == (1, 7, 1000, "small")


def test_what_was_not_measured_stays_null(row):
    df = frame([row(fmax_mhz=None), row(area=None, fmax_mhz=None, stage="verify")], weights={"dsp": 1})
    assert df[["fmax_mhz", "time_us", "atp", "slices"]].isna().all(axis=None)
    assert pd.isna(df["area"][1])


@pytest.mark.parametrize(
    ("target", "weights", "area"),
    [
        ("ecp5-85k", {"dsp": 10}, 3000 + 2 * 10 + 1.5 * 700),
        ("xcup", {"dsp": 10}, 1500 + 2 * 10 + 785 + 465),
        ("vivado:xc7z020clg400-1", {"ffs_per_lut": 4}, 1000 + 2 * 410 + 785 + 465),
        ("xcup", Weights(ffs_per_lut=1, dsp=0, bram=0), 3000),
    ],
)
def test_weights_change_area_and_atp(row, target, weights, area):
    halves = 0 if target.startswith("ecp5") else 1
    df = frame([row(target=target, ffs=3000, dsps=2, brams=1.5, half_brams=halves, atp=1.0)], weights)
    assert (df["area"][0], df["atp"][0]) == (area, area * 10)


@pytest.mark.parametrize(
    ("weights", "message"),
    [({"dsps": 1}, "did you mean 'dsp'"), ({"dsp": -1}, "0 or more"), ({"ffs_per_lut": 0}, "above 0")],
)
def test_bad_weights_are_named(weights, message):
    with pytest.raises(InputError, match=message):
        frame([], weights)


def test_json_loads_back_from_the_file_or_its_folder(grid, saved):
    folder = saved(grid)
    pd.testing.assert_frame_equal(load(folder), grid)
    pd.testing.assert_frame_equal(load(str(folder / "results.json")), grid)


def test_replaced_rows_are_shown_only_on_request(row, saved):
    folder = saved(frame([row(current=False), row()]))
    assert (len(load(folder)), len(load(folder, history=True))) == (1, 2)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda rows: "[{", "is not JSON"),
        (lambda rows: "{}", "list of rows"),
        (lambda rows: "[3]", "row 1 is not an object"),
        (lambda rows: json.dumps([rows[0], {"design": "x"}]), "row 2 has no job"),
        (lambda rows: json.dumps([rows[0] | {"luts": "many"}]), "row 1: luts is 'many', not a number"),
        (lambda rows: json.dumps([rows[0] | {"params": "q=1"}]), "row 1: params .* not an object"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(row, tmp_path, change, message):
    (tmp_path / "results.json").write_text(change([row()]))
    with pytest.raises(InputError, match=rf"results\.json.*{message}"):
        load(tmp_path)


@pytest.mark.parametrize("name", ["absent", "."])
def test_a_folder_without_results_is_bad_input_and_stays_untouched(tmp_path, name):
    with pytest.raises(InputError, match=tmp_path.name):
        load(tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_shipped_reports_are_joined_without_repeats(row, tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "shipped", lambda path: tmp_path / path)
    with pytest.raises(FastinvError, match="ships no results"):
        load()
    for name, rows in {"frontier": [row(), row(seed=2)], "crowe": [row(), row("crowe")]}.items():
        (tmp_path / "reports" / name).mkdir(parents=True)
        (tmp_path / "reports" / name / "results.json").write_text(table(frame(rows), "json"))
    assert (len(load()), len(load(experiment="frontier"))) == (3, 2)
    with pytest.raises(InputError, match="did you mean 'frontier'"):
        load(experiment="frontir")


def test_importing_needs_no_plotting_library():
    code = "import sys, fastinv.analysis; print({'matplotlib', 'plotly', 'jinja2'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
