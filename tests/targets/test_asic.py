"""Standard cells, on a small invented library and on the real ones that are installed."""

import gzip
import shutil
from functools import cache
from pathlib import Path

import pandas as pd
import pytest

import fastinv
from fastinv import InputError
from fastinv.netlist.elaboration import elaborate
from fastinv.sim.simulation import Bench
from fastinv.targets import Work
from fastinv.targets.asic import AsicOptions
from fastinv.targets.asic.functions import truth_table
from fastinv.targets.asic.timing import slowest_path
from fastinv.targets.catalogue import target
from fastinv.tools import yosys
from fastinv.tools.measurement import StageFailure
from fastinv.tools.process import work_folder
from fastinv.tools.programs import YOSYS
from fastinv.verifier.verification import check

needs_opensta = pytest.mark.skipif(not shutil.which("sta"), reason="OpenSTA is not installed")
REAL_LIBRARIES = {
    "skywater": Path(__file__).parents[3] / "shared" / "liberty" / "sky130hd_tt.lib.gz",
    "osu018": Path("/usr/share/qflow/tech/osu018/osu018_stdcells.lib"),  # Debian's qflow-tech-osu018
}
TABLE = '(delays) { values ("0.05, 0.3, 0.55", "0.06, 0.31, 0.56", "0.07, 0.32, 0.57"); }'
DELAYS = " ".join(
    f"{kind} {TABLE}" for kind in ("cell_rise", "cell_fall", "rise_transition", "fall_transition")
)


def pin(name, body=""):
    return f"pin ({name}) {{ direction : input; capacitance : 0.005; {body} }}\n"


def gate(name, area, inputs, function, sense="negative", extra=""):
    arcs = "".join(
        f'timing () {{ related_pin : "{x}"; timing_sense : {sense}_unate; {DELAYS} }}\n' for x in inputs
    )
    output = f'pin (Y) {{ direction : output; function : "{function}";\n{arcs} }}'
    return f"cell ({name}) {{\narea : {area}; {extra}\n{''.join(map(pin, inputs))}{output}\n}}\n"


def flip_flop(name, area, *, clear=False):
    def constraint(kind, time):
        tables = " ".join(f'{edge}_constraint (scalar) {{ values ("{time}"); }}' for edge in ("rise", "fall"))
        return f'timing () {{ related_pin : "C"; timing_type : {kind}_rising; {tables} }}'

    pins, state = pin("C", "clock : true;") + pin("D", constraint("setup", 0.1)), ""
    if clear:
        pins, state = pins + pin("RN", constraint("recovery", -0.2)), 'clear : "!RN";'
    arc = f'timing () {{ related_pin : "C"; timing_type : rising_edge; {DELAYS} }}'
    return (
        f'cell ({name}) {{\narea : {area};\nff (IQ, IQN) {{ clocked_on : "C"; next_state : "D"; {state} }}\n'
        f'{pins}pin (Q) {{ direction : output; function : "IQ"; {arc} }}\n}}\n'
    )


def library(cells, name="invented"):
    levels = {
        "input_threshold": 50,
        "output_threshold": 50,
        "slew_lower_threshold": 20,
        "slew_upper_threshold": 80,
    }
    thresholds = "".join(f"{k}_pct_{edge} : {v};\n" for k, v in levels.items() for edge in ("rise", "fall"))
    return f"""library ({name}) {{ delay_model : table_lookup;
    time_unit : "1ns"; capacitive_load_unit (1, pf);
    {thresholds}
    lu_table_template (delays) {{ variable_1 : input_net_transition;
    variable_2 : total_output_net_capacitance;
    index_1 ("0.01, 0.5, 1"); index_2 ("0.001, 0.1, 0.2"); }}
    {cells}}}\n"""


BUFFER = gate("BUF", 3, "A", "A", "positive")
GATES = (
    gate("INV", 2, "A", "!A")
    + gate("BIG_NAND", 8, "AB", "!(A&B)")
    + gate("NAND", 4, "AB", "(!A) | (!B)")
    + gate("NOR", 4, "AB", "!(A+B)")
)
FLIP_FLOPS = flip_flop("DFF", 20) + flip_flop("DFFR", 24, clear=True)
LIBRARY = library(BUFFER + GATES + FLIP_FLOPS)


@cache
def accumulator(n=8, reset="synchronous", edge="rising"):
    choices = f'chparam -set N {n} -set RESET "{reset}" -set EDGE "{edge}" accumulator'
    script = f"read_verilog a.v; {choices}; rename accumulator top; proc; write_rtlil -readable out"
    return yosys.convert("", script, {"a.v": Path(__file__).with_name("accumulator.v").read_bytes()})


def measure(rtlil, *texts, path=None, **options):
    """The columns for `rtlil` on the library at `path`, or on one with a file for each of `texts`."""
    with work_folder() as folder:
        for index, text in enumerate(texts):
            (folder / f"part{index}.lib").write_bytes(text.encode())
        device = target(f"asic:{path or ', '.join(f'part{i}.lib' for i in range(len(texts)))}", folder)
        values = device.synth(Work(rtlil, {"asic": AsicOptions(**options)}, None, False, folder)).values
    return {name: value for name, value in values.items() if name != "tools"}


@pytest.fixture(scope="module")
def plain():
    return measure(accumulator(), LIBRARY)


@pytest.fixture(params=REAL_LIBRARIES)
def real(request):
    path = REAL_LIBRARIES[request.param]
    return path if path.exists() else pytest.skip(f"{path} is absent")


def sweep(folder, library, grid, **keywords):
    (folder / "e.toml").write_text(f"targets = ['asic:{library}']\n[[grid]]\n{grid}")
    return fastinv.sweep(folder / "e.toml", folder / "out", progress=False, **keywords)


def test_a_row_has_area_gates_and_a_marked_clock_and_follows_the_librarys_content(tmp_path, monkeypatch):
    path = tmp_path / "my cells, slow.lib.gz"
    path.write_bytes(gzip.compress(LIBRARY.encode()))
    monkeypatch.setattr(shutil, "which", lambda name, which=shutil.which: name != "sta" and which(name))
    (row,) = sweep(tmp_path, path.name, "design = 'crowe'\nn = 4").to_dict("records")
    assert (row["status"], row["target"], row["area_unit"]) == ("ok", f"asic:{path.name}", "um2"), row[
        "reason"
    ]
    assert row["area"] == 4 * row["gates"] > 20 * row["ffs"] > 400 and row["luts"] is None
    assert row["timing_source"] == "estimated" and "without OpenSTA" in row["remarks"][1]

    path.write_bytes(gzip.compress(LIBRARY.replace("area : 20", "area : 30").encode()))
    after = sweep(tmp_path, path.name, "design = 'crowe'\nn = 4")
    assert after["area"][0] == row["area"] + 10 * row["ffs"]


@needs_opensta
def test_a_core_with_constant_outputs_is_timed_through_its_adder(plain):
    assert plain["ffs"] == 17 and plain["remarks"] == ["before layout: no wires and no clock tree"]
    assert plain["critical_path"][0].startswith(("sum[", "operand[", "o_data["))
    # The flip-flop and its setup take 0.15 ns, and each of at least three gates 0.05.
    assert 300 < plain["fmax_mhz"] < 1000 / 0.3


@needs_opensta
def test_an_asynchronous_reset_leaves_the_clock_alone_however_many_flip_flops_it_clears():
    clocked, cleared = (measure(accumulator(64, reset), LIBRARY) for reset in ("synchronous", "asynchronous"))
    assert cleared["fmax_mhz"] == pytest.approx(clocked["fmax_mhz"], rel=0.1)
    assert "asynchronous reset" in cleared["remarks"][1]


@needs_opensta
@pytest.mark.integration
def test_both_kinds_of_reset_give_one_clock_on_a_real_library(real):
    clocked, cleared = (
        measure(accumulator(64, reset), path=real) for reset in ("synchronous", "asynchronous")
    )
    assert 200 < clocked["fmax_mhz"] == pytest.approx(cleared["fmax_mhz"], rel=0.1)


@needs_opensta
def test_a_path_between_unlike_clock_edges_has_half_a_period(plain):
    halved = measure(accumulator(edge="falling"), LIBRARY)
    assert halved["fmax_mhz"] == pytest.approx(plain["fmax_mhz"] / 2, rel=0.1)


def test_tie_cells_and_cells_that_must_not_be_used_change_nothing(plain):
    tempting = [
        gate("ONE", 1, "", "1"),
        gate("ZERO", 1, "", "0"),
        gate("WEAK_BUF", 1, "A", "A", "positive", "dont_use : true;"),
        gate("WEAK_NAND", 1, "AB", "!(A B)", extra='dont_use : "true";'),
        gate("CLAMP", 1, "AB", "!(A|B)", extra="is_isolation_cell : true;"),
        gate("FREE", 0, "AB", "!(A|B)"),
        flip_flop("TINY", 5).replace("area : 5;", "area : 5; dont_use : true;"),
    ]
    assert measure(accumulator(), library("".join(tempting) + BUFFER + GATES + FLIP_FLOPS)) == plain


@pytest.mark.parametrize("joined", [False, True])
def test_a_library_in_parts_gives_the_same_row(plain, joined):
    parts = [library(FLIP_FLOPS, "flops"), library(BUFFER, "buffers"), library(GATES, "gates")]
    parts[1] = "\ufeff" + parts[1].replace("\n", "\r\n")  # as an editor on Windows saves it
    assert measure(accumulator(), *(["".join(parts)] if joined else parts)) == plain


@pytest.mark.integration
def test_a_core_that_needs_a_preloaded_ram_is_marked_and_gets_no_figures(tmp_path):
    (tmp_path / "cells.lib").write_text(LIBRARY)
    (row,) = sweep(tmp_path, "cells.lib", "design = 'modmul'\nn = 16").to_dict("records")
    assert (row["status"], row["preloaded_ram"]) == ("no_fit", True)
    assert "needs the initial contents of the RAM" in row["reason"]
    assert all(pd.isna(row[name]) for name in ("area", "gates", "ffs", "fmax_mhz"))


@pytest.mark.parametrize(
    ("function", "table"),
    [
        *((nand, "1110") for nand in ("!(A1 & A2)", "(!(A B))", "A' + B'", "(!((A) * (B)))", "(!A) | (!B)")),
        ("((A))", "01"),
        ("A B + !A !B", "1001"),
        ("A ^ B & C", "00010100"),
    ],
)
def test_functions_are_compared_by_value(function, table):
    assert truth_table(function) == table


def report(group, launch, capture, slack):
    """One path as OpenSTA prints it. Only current versions may add the lines `Mode` and `Corner`."""
    return f"""Startpoint: cell1 (rising edge-triggered flip-flop clocked by clk)
Endpoint: cell3 (rising edge-triggered flip-flop clocked by clk)
Path Group: {group}
Path Type: max
Mode: default
Corner: default

    Delay      Time   Description
-------------------------------------------------------------
{launch:9.4f} {launch:9.4f}   clock clk (rise edge)
   0.0000    0.0000   clock network delay (ideal)
   0.3000    0.3000 v cell1/Q (DFF)
   1.6000    1.9000 ^ cell2/Y (INV)
             1.9000   data arrival time

{capture:9.4f} {capture:9.4f}   clock clk (rise edge)
-------------------------------------------------------------
          {slack:9.4f}   slack (MET)

"""


@pytest.mark.parametrize("recovery", ["**async_default**", "asynchronous"], ids=["2.0.17", "current"])
def test_only_setup_paths_of_the_cores_clock_count(recovery):
    others = report(recovery, 0, 1000, 900) + "No paths found.\n"
    path = slowest_path(others + report("clk", 0, 1000, 998) + report("clk", 500, 1000, 499.5))
    assert path == (2, [("cell1", "Q", 0.3), ("cell2", "Y", 1.6)], 0, 0)
    for useless in (others, report("clk", 0, 1000, 1000.03)):
        with pytest.raises(StageFailure, match="no setup path"):
            slowest_path(useless)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("gone.lib", None, "No such file"),
        ("plain.lib.gz", LIBRARY, "Not a gzipped file"),
        ("notes.lib", "module top; endmodule", "not a Liberty file"),
        ("half.lib", LIBRARY[:900], "cut off"),
        ("logic.lib", LIBRARY.replace("ff (", "latch ("), "no flip-flop.*asic:a.lib,b.lib"),
        ("corners.lib", LIBRARY + LIBRARY, "two libraries define the cell BIG_NAND"),
    ],
)
def test_a_library_that_cannot_be_used_is_an_input_error(tmp_path, name, content, cause):
    if content:
        (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        sweep(tmp_path, name, "design = 'crowe'\nn = 4")


def test_the_skywater_experiment_says_where_to_get_its_library_and_finds_it_there(tmp_path, monkeypatch, cli):
    monkeypatch.chdir(tmp_path)
    status, _, message = cli("sweep", "skywater", "--dry-run")
    assert status == 2 and "download sky130hd_tt.lib.gz from https://" in message
    (tmp_path / "sky130hd_tt.lib.gz").write_bytes(gzip.compress(LIBRARY.encode()))
    assert cli("sweep", "skywater", "--dry-run")[0] == 0


def test_two_libraries_of_one_name_are_not_taken_for_one(tmp_path):
    for folder, text in (("slow", LIBRARY), ("fast", LIBRARY.replace("0.55", "0.3"))):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "cells.lib").write_text(text)
    targets = [f"asic:{tmp_path / folder}/cells.lib" for folder in ("slow", "fast")]
    with pytest.raises(InputError, match=r"both named asic:cells\.lib"):
        fastinv.sweep({"targets": targets, "grid": [{"design": "crowe", "n": 4}]}, dry_run=True)


@pytest.mark.integration
@pytest.mark.parametrize("real", ["osu018"], indirect=True)
def test_a_longer_period_buys_area_and_memories_are_named(real):
    rtlil = elaborate(fastinv.design("felix", n=16, q=8))
    fast, small = (measure(rtlil, path=real, period_ns=period) for period in (0.5, 50.0))
    assert fast["area"] > small["area"] and fast["fmax_mhz"] > small["fmax_mhz"] > 20
    assert fast["remarks"][-1] == "memories are flip-flops" and "drives" not in str(fast["remarks"])


@pytest.mark.integration
def test_the_mapped_netlist_passes_verification(tmp_path):
    design = fastinv.design("crowe", n=4)
    (tmp_path / "cells.lib").write_text(LIBRARY)
    target("asic:cells.lib", tmp_path).synth(
        Work(elaborate(design), {"asic": AsicOptions()}, None, False, tmp_path)
    )
    coarse = "write_verilog -noattr gates.v; design -reset; read_verilog gates.v; proc"  # for CXXRTL
    script = f"read_liberty cells.lib; read_json mapped.json; {yosys.FLATTEN}; {coarse}; hierarchy -top top"
    YOSYS.run(["-q", "-p", f"{script}; write_rtlil gates.il"], tmp_path)
    bench = Bench(design, "cxxrtl")
    bench.rtlil = (tmp_path / "gates.il").read_text()
    verdict = check(bench)
    assert "$add" not in bench.rtlil and verdict.ok and verdict.simulated_cases > 20, verdict
