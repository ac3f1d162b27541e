"""The carry pass, held to Yosys's own models of the cells."""

import copy
import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

import fastinv
from fastinv.flows import netlist, yosys
from fastinv.flows.carry import fill_carry, half
from fastinv.flows.measurement import StageFailure

SOURCE = (Path(__file__).parent / "adders.v").read_text()
# The LUTs beside each 8-bit adder that are left after the pass. Yosys leaves 8 or more for each.
LEFT = {
    **dict.fromkeys(("inverted", "masked", "masked_first", "both_masked", "chosen", "loaded"), 0),
    **dict.fromkeys(("plus_minus", "constant", "subtracted", "twice"), 0),
    **{"recoded": 1, "decoded": 1, "decoded_twice": 2, "compared": 1},  # select lines; an inverted carry
    **{"too_wide": 8, "shared": 8, "beside": 8},
}
SYNTH = "synth_ecp5 -nowidelut -top top -run :check; delete t:$scopeinfo; opt_clean; select top"
MODELS = "read_verilog -defer -I +/ecp5 +/ecp5/common_sim.vh +/ecp5/ccu2c_sim.vh"


def _synthesize(rtlil, read="", files=None):
    text = yosys.convert(rtlil, f"{read} {SYNTH}; write_json -selected out", files)
    return json.loads(text)["modules"]["top"]


def _filled(module):
    module = copy.deepcopy(module)
    fill_carry(module)
    return module


def _cone(module, port):
    """The cells that an output needs."""
    drivers = {
        net: name
        for name, cell in module["cells"].items()
        for pin, nets in cell["connections"].items()
        if cell["port_directions"][pin] == "output"
        for net in nets
    }
    names, todo = set(), list(module["ports"][port]["bits"])
    while todo:
        if (name := drivers.get(todo.pop())) and name not in names:
            names.add(name)
            todo += [net for nets in module["cells"][name]["connections"].values() for net in nets]
    return [module["cells"][name] for name in names]


def _luts(cells):
    return sum(cell["type"] == "LUT4" for cell in cells)


def _logic_alone(module):
    """Every other cell becomes ports, so that equal logic means equal behaviour for ever."""
    module = copy.deepcopy(module) | {"netnames": {}}
    for index, name in enumerate(
        [n for n, c in module["cells"].items() if not re.match("LUT4|CCU", c["type"])]
    ):
        cell = module["cells"].pop(name)
        for pin, nets in cell["connections"].items():
            direction = "input" if cell["port_directions"][pin] == "output" else "output"
            module["ports"][f"cell{index}_{pin}"] = {"direction": direction, "bits": nets}
    return module


def _equal(gold, gate):
    modules = json.dumps({"modules": {"gold": _logic_alone(gold), "gate": _logic_alone(gate)}})
    script = (
        f"read_json both.json; {MODELS}; miter -equiv gold gate miter; hierarchy -top miter; proc; "
        "flatten -wb; setundef -zero -undriven; opt_expr -fine; opt_clean; techmap; opt -fast; "
        "tee -q -o out sat -prove trigger 0 miter"
    )
    verdict = re.search(r"SUCCESS|FAIL", yosys.convert("", script, {"both.json": modules.encode()}))
    return verdict[0] == "SUCCESS"


@pytest.fixture(scope="module")
def adders():
    assert set(re.findall(r"^(?:`ADDER\(|module )(\w+)", SOURCE, re.M)) == set(LEFT)
    ports = ", ".join(f"input [35:0] {name}_i, output [16:0] {name}_o" for name in LEFT)
    pins = "@_i[7:0], @_i[15:8], @_i[23:16], @_i[31:24], @_i[35:32], @_o[8:0], @_o[16:9]"
    instances = "".join(f"@ u_@({pins});".replace("@", name) for name in LEFT)
    text = f"{SOURCE} module top({ports}); {instances} endmodule"
    return _synthesize("", "read_verilog top.v;", {"top.v": text.encode()})


@pytest.fixture(scope="module")
def filled(adders):
    return _filled(adders)


def test_what_folds_and_what_is_left(adders, filled):
    assert all(_luts(_cone(adders, f"{name}_o")) >= 8 for name in LEFT)
    assert {name: _luts(_cone(filled, f"{name}_o")) for name in LEFT} == LEFT
    assert _luts(filled["cells"].values()) == sum(LEFT.values())  # no dead LUT stays


def test_a_lut_with_another_reader_stays_but_leaves_the_adders_path(filled):
    read = {
        net
        for cell in _cone(filled, "shared_o")
        if cell["type"] == "CCU2C"
        for (net,) in cell["connections"].values()
    }
    assert not read & set(filled["ports"]["shared_o"]["bits"][9:])


def test_a_second_pass_finds_nothing(filled):
    assert _filled(filled) == filled


def test_yosys_proves_the_adders_equal(adders, filled):
    assert _equal(adders, filled)


def test_yosys_notices_a_wrong_generate(adders, filled):
    wrong = copy.deepcopy(filled)
    # D is tied high here, so INIT[3] is generate alone, for A = B = 1.
    cell = next(
        c
        for c in _cone(wrong, "inverted_o")
        if c["connections"]["B0"] != ["0"] and c["connections"]["C0"] not in (["0"], ["1"])
    )
    cell["parameters"]["INIT0"] = f"{int(cell['parameters']['INIT0'], 2) ^ 0b1000:016b}"
    assert not _equal(adders, wrong)


@pytest.mark.parametrize("flipped", [0b1000, 0x8000], ids=["generate", "propagate"])
def test_the_pass_refuses_a_wrong_rewrite(adders, monkeypatch, flipped):
    right = half.Fit.on
    monkeypatch.setattr(half.Fit, "on", lambda fit, nets: right(replace(fit, init=fit.init ^ flipped), nets))
    with pytest.raises(StageFailure, match="changed its function"):
        _filled(adders)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "parameters"),
    [("low_latency", {"n": 32, "unroll": 1, "q": 12}), ("systolic", {"n": 64, "q": 12, "stages": 2})],
)
def test_yosys_proves_a_core_equal(name, parameters):
    core = _synthesize(netlist.elaborate(fastinv.design(name, **parameters)))
    after = _filled(core)
    assert _luts(after["cells"].values()) < _luts(core["cells"].values()) - 10
    assert _equal(core, after)
