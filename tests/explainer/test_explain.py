import json
import shutil
from pathlib import Path

import pytest

import fastinv

HERE = Path(__file__).parent
LIBRARY = Path("/usr/share/qflow/tech/osu018/osu018_stdcells.lib")  # Debian's qflow-tech-osu018
CELLS = f"asic:{LIBRARY}"
pytestmark = pytest.mark.integration
needs_cells = pytest.mark.skipif(
    not (LIBRARY.exists() and shutil.which("sta")), reason="needs OpenSTA and a library"
)


def planted_line(file):
    lines = (HERE / file).read_text().splitlines()
    return next(f"{file}:{number}" for number, line in enumerate(lines, 1) if line.endswith("planted"))


def measured(design, target):
    return fastinv.explain(f"{HERE / 'long_path.py'}:{design}", n=24, target=target)


def assert_path_fills_the_period(found):
    period = sum(step.delay_ns for step in found.path)
    assert period == pytest.approx(1000 / found.figures["fmax_mhz"], rel=0.01)


@pytest.mark.parametrize("target", ["ecp5-25k", "xc7"])
@pytest.mark.parametrize(("name", "file"), [("InAmaranth", "long_path.py"), ("InVerilog", "long_path.v")])
def test_it_names_the_module_and_the_line_of_a_long_path(name, file, target):
    found = measured(name, target)
    longest = max(found.path, key=lambda step: step.delay_ns)
    assert longest.module.endswith("slow") and longest.source.endswith(planted_line(file))
    assert (longest.routing_ns is None) == (target == "xc7")
    assert_path_fills_the_period(found)
    (quick,) = (each for module, each in found.modules.items() if module.endswith("quick"))
    assert (quick["luts"], quick["ffs"]) == (24, 24)


@needs_cells
@pytest.mark.parametrize(("name", "first"), [("InAmaranth", "quick"), ("FromThePort", "(port)")])
def test_a_path_through_standard_cells(name, first):
    found = measured(name, CELLS)
    assert [step.module for step in found.path] == [first, "slow"]
    assert_path_fills_the_period(found)
    assert "no wires" in str(found) and "Routing" not in str(found)


@pytest.mark.parametrize(
    ("target", "options", "columns"),
    [
        ("ecp5-25k", {"synth.fill_carry": False}, ["luts", "ffs", "dsps", "brams"]),
        ("xc7", {}, ["luts", "ffs"]),
        pytest.param(CELLS, {"asic.adder": "sklansky"}, ["area", "gates", "ffs"], marks=needs_cells),
    ],
    ids=["ecp5", "xc7", "cells"],
)
def test_its_areas_add_up_to_the_rows(tmp_path, target, options, columns):
    point = {"n": 16, "stages": 2, **options}
    found = fastinv.explain("ring", target=target, **point)
    experiment = {"targets": target, "grid": [{"design": "ring", **point}]}
    row = fastinv.sweep(experiment, tmp_path, progress=False).iloc[0]
    for column in columns:
        assert sum(each.get(column, 0) for each in found.modules.values()) == pytest.approx(row[column])
    assert [found.figures[x] for x in ("fmax_mhz", "atp")] == pytest.approx([row.fmax_mhz, row.atp])


def test_it_says_why_a_core_has_no_area_by_module():
    found = fastinv.explain("san", n=8, d=4, target="xcup", **{"synth.by_operator": True})
    assert found.figures["luts"] and not found.modules and found.point.endswith("synth.by_operator=true")
    assert "no area by module" in str(found)


def test_two_programs_side_by_side(cli):
    status, out, _ = cli("explain", "power", "n=8", "--target", "ice40-hx8k", "--against", "n=12", "--json")
    small, large = json.loads(out)
    assert status == 0 and max(small["busy_cycles"].values()) < small["figures"]["cycles"]
    assert sum(small["busy_cycles"].values()) < sum(large["busy_cycles"].values())
