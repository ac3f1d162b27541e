"""The text and the commands that `recommend` prints."""

import re
import shlex

import pytest

import fastinv
from fastinv import recommend
from fastinv.analysis import frame
from fastinv.analysis.ranking import AIMS


def test_each_export_has_its_own_folder_and_the_measured_netlist(row):
    small, large = recommend(frame([row(area=900), row(cycles=990, carry_filled=True)]), n=256)["export"]
    assert small.split()[-1] != large.split()[-1]
    assert "--target" not in small and " --target ecp5-85k " in large


def test_the_command_quotes_what_users_named(hostile):
    words = shlex.split(recommend(frame([hostile]), n=256)["export"][0])
    assert words[2:6] == ["my cores/a.py:Core", "n=256", *(f"{k}={v}" for k, v in hostile["params"].items())]
    assert words[-1].replace("-", "").replace("_", "").isalnum()


@pytest.mark.parametrize("aim", AIMS)
def test_the_answer_fits_100_columns_and_its_commands_can_be_pasted(cli, saved, row, aim):
    params = {f"a_long_parameter_{k}": "it's 1" for k in range(9)}
    large = {"dsps": 1234, "brams": 123.5, "interval": 1, "options": {"synth.nodsp": True}}
    small = row("x" * 40, 10, 123_456_789_000, interval=123_456_789_000, target="xcup")
    df = frame([row("a_large_design", 1_023_456, 1000, params=params, target="xcup", **large), small])
    status, out, _ = cli("recommend", saved(df), "--n", 256, "--target", "xcvu9p", "--for", aim)
    assert status == 0 and max(map(len, out.splitlines())) <= 100
    (again,) = re.findall("fastinv explain.*", out.replace("\\\n", ""))
    assert shlex.split(again)[-3:] == ["synth.nodsp=true", "--target", "xcup"]
    pasted = [shlex.split(each) for each in re.findall("fastinv export.*", out.replace("\\\n", ""))]
    assert pasted == list(map(shlex.split, recommend(df, n=256, target="xcvu9p", aim=aim)["export"]))


@pytest.mark.parametrize(
    ("name", "given"),
    [
        ("ring", {}),
        ("fios", {"tiles": "6", "q": "27"}),
        ("ring", {"fixed_modulus": "p256", "stages": "2"}),
        ("power", {"multiplier": "fios", "multiplier.tiles": "4"}),
    ],
)
def test_a_command_has_only_the_parameters_that_differ_from_the_defaults(ours, name, given, exported):
    design = fastinv.design(name, n=256, **given)
    df = frame([ours(1000, zeroize=True) | {"design": name, "reference": name, "params": design.params}])
    (command,) = recommend(df, modulus="p256")["export"]
    assert dict(word.split("=") for word in command.split() if "=" in word) == {"n": "256"} | given
    assert exported(command) == design
