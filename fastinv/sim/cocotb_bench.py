"""One cocotb bench for any design's Verilog. As a program, it builds `top.v` and runs itself on it."""

import pickle
import sys
from pathlib import Path
from typing import Any

import cocotb
from cocotb.triggers import Timer
from cocotb_tools.runner import get_runner

from fastinv.sim.driver import Driver, Word

# Verilator's defaults are too small for full-width operands and products.
_VERILATOR = ["-Wno-fatal", "-Wno-lint", "-CFLAGS", "-DVL_VALUE_STRING_MAX_WORDS=2048", "-CFLAGS", "-O0"]


@cocotb.test()
async def drive(dut: Any) -> None:
    driver = Driver(pickle.loads(Path("script.pickle").read_bytes()))
    half_period = Timer(5, "ns")
    while not driver.done:
        stimulus = driver.drive()
        dut.clk.value = 0
        for name, value in stimulus._asdict().items():
            if name != "i_count" or driver.script.has_count:
                getattr(dut, name).value = int(value)
        await half_period
        valid = not stimulus.rst and int(dut.o_valid.value)
        word = Word(int(dut.o_data.value), int(dut.o_last.value), int(dut.o_error.value)) if valid else None
        driver.sample(not stimulus.rst and bool(int(dut.i_ready.value)), word)
        dut.clk.value = 1
        await half_period
    Path("traces.pickle").write_bytes(pickle.dumps(driver.traces))


if __name__ == "__main__":
    simulator = sys.argv[1]
    runner = get_runner(simulator)
    runner.build(
        sources=["top.v"],
        hdl_toplevel="top",
        build_dir="build",
        build_args=_VERILATOR if simulator == "verilator" else [],
        timescale=("1ns", "1ns"),
    )
    runner.test(test_module="fastinv.sim.cocotb_bench", hdl_toplevel="top", build_dir="build", test_dir=".")
