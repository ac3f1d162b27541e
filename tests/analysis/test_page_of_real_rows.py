"""The page of the shipped results and of a real sweep, in headless Chromium."""

from itertools import product

import pandas as pd
import pytest

import fastinv
from fastinv.analysis import load
from fastinv.analysis.candidates import WIDTH_TOLERANCE
from fastinv.analysis.fronts import groups
from fastinv.analysis.ranking import AIMS
from fastinv.recommender import selection
from fastinv.recommender.requirements import read_requirements
from fastinv.results.frames import records

pytestmark = pytest.mark.integration


def test_the_page_and_recommend_choose_the_same_core_on_every_shipped_front(visit, tmp_path, monkeypatch):
    df, compared = load(), 0
    by_job = {job: groups(df, job=job) for job in set(df["job"])}
    rows = records(df)
    # Only for speed: the same fronts and rows would be worked out again for each of a thousand requests.
    monkeypatch.setattr(selection, "groups", lambda _, job, unsound: by_job[job])
    monkeypatch.setattr(selection, "result_rows", lambda _: rows)
    monkeypatch.setattr(selection, "reframe", lambda chosen, _: pd.DataFrame(chosen))
    choose = """link => { const { selected } = ranked(readView(new URLSearchParams(link)));
        return selected?.recommendable ? selected.command : null }"""
    with visit(fastinv.report(out=tmp_path, figures=False)) as (page, _):
        for group in page.evaluate("groups"):
            request = {key: group[key] for key in ("job", "n", "target", "curve") if group[key]}
            areas = sorted(point["area"] for point in group["points"])
            budgets = [{}, {"area": areas[0]}, {"area": areas[len(areas) // 2]}]
            budgets += [{"dsps": 0}] if "dsps" in group["metrics"] else []
            for budget, aim in product(budgets, AIMS):
                limits = {f"max_{name}": most for name, most in budget.items()}
                try:
                    best = records(selection.select(df, read_requirements(**request, aim=aim, **limits)))[0]
                except fastinv.FastinvError:  # none of the cores here takes any modulus
                    best = {"fits": False}
                is_offered = best["fits"] and best["n"] <= WIDTH_TOLERANCE * group["n"]
                link = request | {"for": aim} | {name: f"{most!r}e0" for name, most in budget.items()}
                assert page.evaluate(choose, link) == (best["export"] if is_offered else None), link
                compared += is_offered
    assert compared > 50


def test_the_page_of_a_real_sweep_with_failures(visit, altered, examples, tmp_path):
    def sweep(grid, seeds, timeout, target="ecp5-25k"):
        experiment = {"targets": [target], "seeds": seeds, "grid": [{"n": 8} | each for each in grid]}
        fastinv.sweep(experiment, tmp_path / "out", jobs=1, timeout=timeout, progress=False)

    def left_out(page):
        rows = [line.split("\t") for line in page.locator("#left-out tbody tr").all_inner_texts()]
        assert all(row[5] for row in rows)
        return sorted((row[0], row[1], row[4]) for row in rows)

    good = {"design": f"{examples / 'binary_inverter.py'}:BinaryInverter"}
    wrong = altered(("result.data.eq(v)", "result.data.eq(u)"), ('"binary_inverter"', '"wrong"'))
    sweep([{"design": wrong}, {"design": "systolic", "q": 3}], [1], 600)
    sweep([{"design": "fios", "n": 128, "tiles": 10, "q": 16, "d": 16}], [1], 600, "ice40-up5k")  # of 8 DSPs
    failures = [("fios", "128", "no_fit"), ("systolic", "8", "skipped"), ("wrong", "8", "mismatch")]
    with pytest.raises(fastinv.FastinvError, match=r"no point is usable.*(no_fit|mismatch).*report\.html"):
        fastinv.report(tmp_path / "out")
    with visit(tmp_path / "out" / "report.html") as (page, _):
        assert left_out(page) == failures

    sweep([good], [1], 600)
    sweep([good, good | {"n": 9}], [2], 0.01)
    with visit(fastinv.report(tmp_path / "out", weights={"dsp": 100}, figures=False)) as (page, _):
        page.click("summary")
        assert left_out(page) == [("binary_inverter", "9", "timeout"), *failures]
        assert page.inner_text("#count") == "Front: 1 of 1 points"
        assert "Seed 2: timeout" in page.inner_text("#marks")
        assert "Area = max(LUTs, FFs) + 100 per DSP" in page.inner_text("#method")
