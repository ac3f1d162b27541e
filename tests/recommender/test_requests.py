"""Requests that are wrong, extreme or have no answer."""

import json
import math

import pytest

from fastinv import InputError, recommend
from fastinv.analysis import frame
from fastinv.results.columns import METRICS


@pytest.mark.parametrize(
    ("words", "status"),
    [("--n 4096", 1), ("--n 256 --target up5k", 1), ("--job mod_exp --n 8", 1), ("--n 160", 0)],
)
def test_a_size_without_rows_says_to_add_measure(cli, saved, row, words, status):
    code, out, err = cli("recommend", saved(frame([row()])), *words.split())
    advice, command = (out + err).splitlines()[:2]
    assert code == status and "Add --measure" in advice
    assert command.split() == ["fastinv", "recommend", *words.split(), "--measure"]


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({}, "--n 256 or --modulus"),
        ({"n": 0}, "at least 2"),
        ({"modulus": "p265"}, "unknown modulus name 'p265'"),
        ({"modulus": "10"}, "must be odd"),
        ({"modulus": "p384", "n": 256}, "384 bits, more than n = 256"),
        ({"n": 256, "job": "invert"}, "did you mean 'inverse'"),
        ({"n": 256, "target": "ecp5-84k"}, "did you mean 'ecp5-85k'"),
        ({"n": 256, "aim": "latncy"}, "did you mean 'latency'"),
        ({"n": 256, "max_luts": -1}, "max_luts"),
        ({"n": 256, "max_time_us": float("nan")}, "max_time_us"),
        ({"n": 256, "clock_mhz": 0}, "clock_mhz"),
        ({"n": 256, "target": "xc7a36t"}, "give its family"),
        ({"n": 256, "allow": ["scale"]}, "did you mean 'scaled'"),
    ],
)
def test_bad_requests_are_named(grid, request_, message):
    with pytest.raises(InputError, match=message):
        recommend(grid, **request_)


@pytest.mark.parametrize(
    "words",
    [
        "--max-luts 500 --limit max_luts=100000",
        "--max-luts 500 --max-luts 100000",
        "--limit max_luts=500 --limit max_luts=100000",
        "--limit min_throughput=1e9 --min-throughput 1",
        "--clock-mhz 500 --clock-mhz 50",
    ],
)
def test_a_limit_with_two_values_is_refused(cli, saved, row, words):
    status, out, err = cli("recommend", saved(frame([row()])), "--n", 256, *words.split())
    assert (status, out) == (2, "") and "given twice" in err


@pytest.mark.parametrize("name", [f"{side}_{metric}" for side in ("max", "min") for metric in METRICS])
def test_a_limit_that_is_no_quantity_is_refused(name):
    for value in (math.nan, -1, -math.inf, 10**400, "many", *([math.inf] if "min_" in name[:4] else [])):
        with pytest.raises(InputError, match=f"{name} = .* must be a number from 0"):
            recommend(n=256, **{name: value})


@pytest.mark.parametrize(("maximum", "minimum", "status"), [("inf", 0, 0), (0, 1e18, 1), (1e-320, 0, 1)])
@pytest.mark.parametrize("target", ["ecp5-85k", "xc7"])
def test_extreme_limits_get_an_answer(cli, saved, artix, target, maximum, minimum, status):
    limits = [f"--limit={s}_{m}={v}" for m in METRICS for s, v in (("max", maximum), ("min", minimum))]
    command = ("recommend", saved(artix), "--n", 256, "--target", target, *limits)
    assert cli(*command)[0] == status
    assert json.loads(cli(*command, "--json")[1])[0]["fits"] is (status == 0)


@pytest.mark.parametrize("flag", ["--min-throughput", "--clock-mhz"])
@pytest.mark.parametrize("value", ["inf", "nan", "-1"])
def test_the_command_refuses_a_flag_that_is_no_quantity(cli, flag, value):
    status, _, err = cli("recommend", "--n", 256, f"{flag}={value}")
    assert status == 2 and f"= {value}" in err
