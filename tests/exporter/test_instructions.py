"""The RISC-V wrappers on their own. test_riscv.py puts them on the processors."""

import re
import sys

import pytest

EXPORTS = [("signed", "pcpi"), ("counted", "cfu"), ("wide", "pcpi")]
OTHERS = [("signed", "cfu"), ("counted", "pcpi"), ("wide", "cfu"), ("packed", "cfu")]
EVERY = [*EXPORTS[1:], *(pytest.param(*each, marks=pytest.mark.slow) for each in EXPORTS[:1] + OTHERS)]


@pytest.mark.parametrize(("name", "bus"), EVERY)
def test_the_exported_bench_passes(exported, tool, tmp_path, name, bus):
    bench = exported(name, bus)[1] / f"test_{name}_{bus}.py"
    status, output = tool("icarus", sys.executable, "-B", bench, cwd=tmp_path)
    assert (status, "TESTS=2 PASS=2" in output) == (0, True), output[-3000:]


@pytest.mark.parametrize(("name", "bus"), EVERY)
def test_lint_has_nothing_on_the_wrapper(exported, tool, name, bus):
    file = exported(name, bus)[1] / f"{name}_{bus}.v"
    text = file.read_text()
    wrapper = text[: text.index("endmodule", text.index(f"module {name}_{bus} ("))]
    assert "lint_off" not in wrapper
    status, output = tool(
        "verilator", "verilator", "--lint-only", "-Wall", "-Wno-fatal", file, cwd=file.parent
    )
    lines = [int(line) for line in re.findall(r"%Warning-\w+: .*?\.v:(\d+)", output)]
    assert (status, [line for line in lines if line <= wrapper.count("\n")]) == (0, []), output[:3000]
