from dataclasses import replace

import pytest

from fastinv.explainer import Explanation, PathStep

SMALL = Explanation(
    point="toy n=8",
    target="ecp5-25k",
    figures={"luts": 30, "ffs": 8, "dsps": 0, "cycles": 200},
    modules={"adder": {"luts": 20, "ffs": 8}, "control": {"luts": 10}},
    path=[PathStep("adder", "toy.py:7", 3, 1.25, 0.5), PathStep("control", None, 1, 0.25, 0.75)],
    signals=["sum[3]", "state"],
    busy_cycles={"multiplier": 150},
    remarks=["memories are flip-flops"],
)


def rows(text):
    return [line.split() for line in str(text).splitlines()]


def test_the_tables_have_totals_and_shares():
    for row in (["All", "30", "8"], ["All", "4", "1.50", "1.25"], ["multiplier", "150", "75%"]):
        assert row in rows(SMALL)
    assert "Signals: sum[3], state" in str(SMALL) and "Note: memories are flip-flops." in str(SMALL)


def test_a_figure_that_one_point_lacks_is_blank_and_not_zero():
    timed = replace(SMALL, figures=SMALL.figures | {"fmax_mhz": 250.0}, remarks=[])
    text = timed.differences(replace(SMALL, modules={}))
    assert ["MHz", "250"] in rows(text) and "Module" not in text and "in B, memories" in text


def test_only_modules_that_differ_are_compared():
    modules = SMALL.modules | {"adder": {"luts": 35, "ffs": 8}}
    found = rows(SMALL.differences(replace(SMALL, figures=SMALL.figures | {"luts": 45}, modules=modules)))
    assert ["LUTs", "30", "45", "1.50x"] in found and ["adder", "+15"] in found and ["control"] not in found


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--against", ""], "--against takes"),
        (["--against", "qq=3"], "qq"),
        (["--target", "vivado:xc7a35tcpg236-1"], "needs a target that Yosys synthesizes"),
    ],
)
def test_bad_input_is_refused_before_any_tool_runs(cli, arguments, message):
    status, _, err = cli("explain", "ring", "n=16", *arguments)
    assert status == 2 and message in err
