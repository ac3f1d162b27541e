import re
from collections import Counter

import pytest

import fastinv
from fastinv.flows import yosys
from fastinv.flows.measurement import StageFailure
from fastinv.results.store import read_rows
from fastinv.targets.ecp5 import ECP5_25K
from fastinv.targets.xilinx import WEIGHTS as XILINX
from fastinv.targets.xilinx import XCUP


def _measure(folder, target, stage="route", timeout=None, **grid):
    experiment = {"targets": [target], "stage": stage, "grid": [grid]}
    fastinv.sweep(experiment, folder, timeout=timeout, progress=False)
    (row,) = read_rows(folder)
    return row


def test_luts_include_carry_ram_and_shift_registers():
    xilinx = Counter(
        LUT6=1, INV=1, RAM32M16=1, RAM64M8=1, RAM128X1S=1, SRL16E=1, CARRY8=5, FDRE=3, RAMB18E2=1
    )
    counted = XCUP.count(xilinx)
    assert [counted[name] for name in ("luts", "ffs", "brams", "half_brams")] == [21, 3, 0.5, 1]
    assert ECP5_25K.count(Counter(LUT4=1, CCU2C=1, TRELLIS_DPR16X4=1))["luts"] == 9


def test_a_cell_of_unknown_area_is_no_zero():
    with pytest.raises(StageFailure, match="URAM288"):
        XCUP.count(Counter(URAM288=1))


def test_area_weights():
    assert XILINX.area(luts=100, ffs=300, dsps=2, brams=1.5, half_brams=1) == 150 + 820 + 785 + 465


def test_ecp5_is_routed_and_neither_harness_nor_ram_ports_are_charged_twice(tmp_path):
    synthesized = _measure(tmp_path, "ecp5-25k", "synth", design="felix", n=40, q=8)
    row = _measure(tmp_path, "ecp5-25k", design="felix", n=40, q=8)
    assert (row["status"], row["timing_source"], row["ffs"]) == ("ok", "routed", synthesized["ffs"])
    # Packing adds only the cells at the ends of carry chains, far fewer than two LUTs for each RAM.
    assert 0 <= row["luts"] - synthesized["luts"] < 60
    assert 50 < row["fmax_mhz"] < 500 and row["critical_path"]
    assert row["route_seconds"] > 0 and row["route_peak_mb"] > 10 and "nextpnr-ecp5" in row["tools"]


@pytest.mark.slow
@pytest.mark.parametrize("target", ["ecp5-85k", "ice40-hx8k", "ice40-up5k", "nexus-40", "xc7", "xcup"])
def test_each_open_family_with_memories_and_multipliers(tmp_path, target):
    row = _measure(tmp_path, target, design="modmul", n=64)
    assert row["status"] == "ok", row["reason"]
    assert row["timing_source"] == {"xc7": "estimated", "xcup": None}.get(target, "routed")
    assert row["luts"] > 50 and (row["dsps"] > 0) == (target != "ice40-hx8k")
    assert target == "xcup" or 10 < row["fmax_mhz"] < 700


@pytest.mark.slow
def test_a_design_that_does_not_fit(tmp_path):
    row = _measure(tmp_path, "ice40-up5k", design="crowe", n=512)
    assert row["status"] == "no_fit" and "ICESTORM_LC of 5280" in row["reason"] and row["fmax_mhz"] is None


@pytest.mark.slow
def test_yosys_has_stack_enough_for_a_2048_bit_carry_chain():
    adder = (
        b"module top(input [2047:0] a, b, output y); wire [2048:0] s = a + b; assign y = s[2048]; endmodule"
    )
    script = "read_verilog top.v; synth_ecp5 -top top -run :check; tee -q -o out stat"
    assert re.search(r"102[45] +CCU2C", yosys.convert("", script, {"top.v": adder}))


@pytest.mark.slow
def test_yosys_says_when_its_memory_is_full():
    wires = "".join(f"wire \\w{index}\n" for index in range(200_000))
    copies = "; ".join(f"design -save copy{index}" for index in range(1000))
    with pytest.raises(StageFailure, match=r"out of memory with [34]\.\d GiB"):
        yosys.convert(f"module \\top\n{wires}end\n", copies)


@pytest.mark.slow
def test_an_ice40_carry_with_one_net_at_both_inputs_routes(tmp_path):
    row = _measure(tmp_path, "ice40-hx8k", timeout=300, design="deshpande_full", n=16, add_cycles=3)
    assert row["status"] == "ok"
