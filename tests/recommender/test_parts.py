"""The user's part, its family and its capacity."""

import re

import pytest

from fastinv import recommend
from fastinv.analysis import frame
from fastinv.targets import catalogue


@pytest.mark.parametrize("name", ["xc7a35t", "XC7A35T-1CPG236C", "xc7a35tcsg324-1", " 7a35t "])
def test_a_part_gives_its_family_and_its_capacity(row, name):
    df = frame([row(area=area, cycles=10**9 // area**2, target="xc7") for area in (20_800, 20_801)])
    assert list(recommend(df, n=256, target=name)["luts"]) == [20_800]
    assert not recommend(df, n=256, target=name, max_luts=20_000)["fits"].any()
    assert recommend(df[1:], n=256, target="Artix-7")["fits"].all()


def test_capacities_are_those_that_vivado_reports(shared):
    checked = set()
    for file in (shared / "vivado").rglob("*.*"):
        text = file.read_text(errors="replace")
        device = re.search(r"\| Device *: (\S+)", text)
        labels = ("(?:Slice|CLB) LUTs", "DSPs", "Block RAM Tile")
        cells = [re.search(rf"^\| {label}.*\| +(\d+) \| +[<\d.]+ \|", text, re.M) for label in labels]
        if device and all(cells) and (found := catalogue.part(device[1])):
            assert found.capacity == tuple(int(cell[1]) for cell in cells), file.name
            checked.add(found.capacity)
    assert len(checked) >= 5


@pytest.mark.parametrize(
    ("measured_on", "part"), [("ecp5-85k", "ecp5-45k"), ("ecp5-25k", "LFE5U-12F"), ("nexus-40", "LIFCL-17")]
)
def test_a_figure_from_a_larger_device_says_so(cli, saved, row, measured_on, part):
    df = frame([row(target=measured_on), row(area=44_000, cycles=1, target=measured_on)])
    status, out, _ = cli("recommend", saved(df), "--n", 256, "--target", part)
    assert status == 0 and f"measured on {measured_on}, a larger device of the family" in out
    assert "44,000" not in out and "This is for speed grade" in out


def test_a_core_that_did_not_fit_the_users_device_is_not_taken_from_a_larger_one(row):
    df = frame([row(), row(target="ecp5-25k", status="no_fit"), row(area=2000)])
    assert list(recommend(df, n=256, target="ecp5-25k")["area"]) == [2000]


def test_a_vivado_part_s_capacity_is_a_limit(row):
    df = frame([row(area=4000, target="vivado:xc7s6cpga196-1")])
    assert not recommend(df, n=256, target="vivado:XC7S6-1CPGA196C")["fits"][0]
