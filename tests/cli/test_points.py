import json

import pytest


def test_designs_lists_defaults_and_limits(cli):
    felix = next(each for each in json.loads(cli("designs", "--json")[1]) if each["name"] == "felix")
    assert (felix["job"], felix["origin"], felix["params"]["n"]["max"]) == ("xgcd", "paper", 16384)
    assert felix["params"]["mode"]["default"] == "constant"
    assert "ripple | carry_select" in cli("designs", "crowe")[1]


def test_run_prints_json_alone_on_stdout(cli):
    status, out, _ = cli("run", "crowe", "n=8", "--input", "m=251", "x=0x3", "--json")
    expected = {"inverse": hex(pow(3, -1, 251) * 2**16 % 251), "error": False, "scale_bits": 16}
    assert (
        status == 0
        and json.loads(out)[0].items() >= (expected | {"cycles": 22, "compute_cycles": 19}).items()
    )


def test_negative_results_and_refusals_by_the_hardware(cli):
    (case,) = json.loads(cli("run", "felix", "n=8", "--input", "a=17", "b=249", "--json")[1])
    assert 17 * int(case["ba"], 16) + 249 * int(case["bb"], 16) == 1 and "-0x" in case["ba"] + case["bb"]
    status, out, _ = cli("run", "felix", "n=8", "--input", "a=4", "b=6", "--json")
    assert status == 0 and json.loads(out)[0]["error"]


@pytest.mark.parametrize(
    ("design", "content", "status"),
    [
        ("crowe", "m,x,inverse\n251,3,84\n9,3,\n", 0),
        ("crowe", "m,x,inverse\n251,3,85\n", 1),
        ("crowe", "m,x,inverse\n251,3,335\n", 1),
        ("crowe", "m,x,inverse\n9,3,1\n", 1),
        ("crowe", "m,x,error\n9,3,TRUE\n251,3,0\n", 0),
        ("crowe", "m,x,error\n251,3,true\n", 1),
        ("crowe", "m,x\n", 2),
        ("felix", "a,b,gcd,ba,bb\n5,3,1,-301,502\n", 0),
        ("felix", "a,b,gcd,ba,bb\n5,3,1,-301,503\n", 1),
        ("felix", "a,b,ba\n5,3,1\n", 1),
    ],
)
def test_outputs_in_a_file_are_plain_values_and_are_checked(cli, tmp_path, design, content, status):
    (file := tmp_path / "v.csv").write_text(content)
    assert cli("run", design, "n=8", "--vectors", file)[0] == status


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("run crowe n=8", "either inputs"),
        ("run crowe n=8 --input m=8 x=3", "must be odd"),
        ("run crowe n=8 --input m=7 y=3", "unknown operand or parameter 'y'"),
        ("run crowe n=8 --input m=7 x=3 x=4", "x is given twice"),
        ("run crowe 8 --input m=7 x=3", "name=value"),
        ("run crowe n=8 --vectors nowhere.json", "nowhere.json: No such file"),
        ("run crowe n=8 --input m=7 x=3 --vcd no/where.vcd", "does not exist"),
        ("run san_square n=64 --input m=7 x=3 t=2^31", "limit"),
        ("verify crowe n=8 --sim icarsu", "did you mean 'icarus'"),
        ("verify crowe n=64 --exhaustive", "limit"),
        ("verify crowe n=8 sim=amaranth", "unknown parameter 'sim'"),
        ("sweep quikstart", "did you mean 'quickstart'"),
        ("sweep quickstart -j 0", "at least 1"),
        ("tools install vivado", "unknown tool"),
    ],
)
def test_bad_input_is_one_message_and_status_2(cli, arguments, cause):
    status, out, err = cli(*arguments.split())
    assert (status, out) == (2, "") and cause in err and "Traceback" not in err


def test_the_printed_felix_bound_fails_on_default_inputs(cli):
    status, out, _ = cli("verify", "felix", "n=255", "bound=paper")
    assert status == 1 and "input:  a=0x" in out and "replay: fastinv run felix n=255" in out


def test_doctor(cli):
    status, out, _ = cli("doctor")
    assert status == 0 and "ok       yosys" in out
