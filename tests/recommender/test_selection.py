"""Which cores `recommend` offers, and in which order."""

import json

import pytest

from fastinv import FastinvError, recommend
from fastinv.analysis import frame
from fastinv.core.numbers import NAMED_MODULI
from fastinv.results.frames import records


def test_the_budget_applies_before_the_front(row):
    df = frame([row("jump", 900, 500, dsps=1), row(), row(area=3000, cycles=100)])
    assert list(recommend(df, n=256)["area"]) == [3000, 900]
    chosen = recommend(df, n=256, max_dsps=0, max_luts=1000)
    assert chosen[["fits", "pick"]].to_numpy().tolist() == [[True, "best area x time, smallest, fastest"]]
    assert chosen["export"][0].startswith("fastinv export systolic.py:Core n=256 q=1000 --out systolic_256_")


@pytest.mark.parametrize(
    ("flaw", "allow"),
    [
        ({"job": "xgcd"}, "xgcd"),
        ({"constant_time": False}, "variable-time"),
        ({"constant_time": None}, "variable-time"),
        ({"scale_bits": 512}, "scaled"),
        ({"needs_invertible": True}, "invertible-only"),
        ({"modulus": "prime"}, "prime"),
        ({"sound": False}, "unsound"),
    ],
)
def test_only_cores_that_do_exactly_the_job_count_by_default(row, flaw, allow):
    df = frame([row(), row("other", 10, **flaw)])
    assert list(recommend(df, n=256)["design"]) == ["systolic"]
    chosen = recommend(df, n=256, allow=[allow])
    assert list(chosen["design"]) == ["other"]


def test_a_montgomery_product_needs_no_allowance(row):
    chosen = recommend(frame([row("san", job="mod_mul", scale_bits=272)]), job="mod_mul", n=256)
    assert chosen["fits"][0] and chosen["notes"][0] == ["result scaled by 2^272"]


@pytest.mark.parametrize(
    ("modulus", "design"), [("p256", "fixed"), ("secp256k1", "prime"), (2**256 - 1, "systolic")]
)
def test_a_modulus_admits_the_cores_that_take_it(row, modulus, design):
    fixed = row("fixed", 10, modulus="fixed", params={"fixed_modulus": hex(NAMED_MODULI["p256"])})
    df = frame([row(), fixed, row("prime", 20, modulus="prime")])
    assert list(recommend(df, modulus=modulus)["design"]) == [design]


def test_a_wider_core_is_offered_and_said_to_be_wider(row):
    df = frame([row(), row("crowe", 5000, n=255), row(area=10, n=254), row(area=900, n=2048)])
    for chosen in (recommend(df, n=255), recommend(df, modulus="curve25519")):
        assert list(chosen["n"]) == [256]
        assert chosen["notes"][0] == ["a 256-bit core, which also takes 255-bit operands"]
    assert list(recommend(df, n=257)["n"]) == [2048]


def test_one_target_answers_and_the_others_are_named(row):
    df = frame([row(area=10, target="xcup", fmax_mhz=None), row(), row(area=20, target="ecp5-25k")])
    chosen = recommend(df, n=256)
    assert chosen.attrs["target"] == "ecp5-85k" and chosen.attrs["other_targets"] == ["ecp5-25k", "xcup"]
    untimed = recommend(df, n=256, target="XCUP", max_time_us=1e9)
    assert not untimed["fits"][0] and untimed["notes"][0] == [
        "needs 1e-06 MHz",
        "no reliable routed clock: give --clock-mhz",
    ]


def test_a_wider_core_is_offered_where_no_narrow_one_fits(row):
    assert list(recommend(frame([row(), row(area=500, n=521)]), n=256, max_luts=600)["n"]) == [521]


def test_when_nothing_fits_the_nearest_come_with_the_cause(row):
    chosen = recommend(frame(row(area=area) for area in (900, 748, 524, 800)), n=256, max_luts=500)
    assert not chosen["fits"].any() and list(chosen["luts"]) == [524, 748, 800]
    assert chosen["notes"][0] == ["524 LUTs, over the limit of 500"]
    scaled = recommend(frame([row("crowe", scale_bits=512)]), n=256)
    assert not scaled["fits"][0] and scaled["notes"][0] == ["result scaled by 2^512: needs --allow scaled"]


@pytest.mark.parametrize(
    "gone",
    [
        {"design": "low_latency", "reference": "low_latency", "params": {}},
        {"params": {"a_removed_parameter": 1}},
        {"params": {"memory": "a removed choice"}},
    ],
)
def test_a_core_that_can_no_longer_be_built_is_never_recommended(ours, gone):
    df = frame([ours(1000, zeroize=True), ours(10, zeroize=True) | gone])
    assert list(recommend(df, n=256)["area"]) == [1000]
    assert list(recommend(df, n=256, max_luts=20)["area"]) == [1000]
    with pytest.raises(FastinvError, match="Add --measure"):
        recommend(df[1:], n=256)


@pytest.fixture(scope="module")
def four_cores(row):
    """Each is the best for one aim, and `overlapped` is beaten in both area and latency."""
    cores = {"tiny": (200, 9000, 9000), "balanced": (1000, 400, 400), "quick": (9000, 100, 100)}
    cores |= {"overlapped": (9500, 120, 40), "beaten": (9600, 500, 500)}
    return frame(
        row(name, area, cycles, interval=interval) for name, (area, cycles, interval) in cores.items()
    )


@pytest.mark.parametrize(
    ("aim", "order"),
    [
        ("area-time", "balanced quick overlapped tiny"),
        ("area", "tiny balanced quick overlapped"),
        ("latency", "quick overlapped balanced tiny"),
        ("throughput", "overlapped quick balanced tiny"),
    ],
)
def test_the_aim_orders_the_cores_and_hides_none_that_is_best_for_another(cli, saved, four_cores, aim, order):
    status, out, _ = cli("recommend", saved(four_cores), "--n", 256, "--for", aim, "--json")
    assert status == 0 and [each["design"] for each in json.loads(out)] == order.split()
    picks = {each["design"]: each["pick"] for each in json.loads(out)}
    assert (picks["tiny"], picks["quick"]) == ("smallest", "fastest")
    assert picks["overlapped"].startswith("highest throughput")


@pytest.mark.parametrize(
    ("request_", "copies"),
    [
        ({"target": "xc7a35t"}, 9),  # it has 90 DSPs
        ({"target": "xc7a35t", "max_luts": 4500}, 4),
        ({"target": "xc7", "max_ffs": 1000}, 2),
        ({"target": "xc7"}, None),
    ],
)
def test_the_scarcest_resource_limits_the_copies(row, request_, copies):
    df = frame([row(target="xc7", dsps=10, interval=50)])
    (core,) = records(recommend(df, n=256, aim="throughput", **request_))
    assert (core["copies"], core["total_throughput"]) == (copies, copies and copies * 2e6)


def test_the_core_whose_copies_do_most_is_listed_even_if_another_beats_it(row):
    df = frame([row("dsps", 900, 90, dsps=78, interval=90), row("luts", interval=100)])
    chosen = recommend(df, n=256, aim="throughput")
    assert list(zip(chosen["design"], chosen["copies"], strict=True)) == [("dsps", 2), ("luts", 83)]
    assert chosen["pick"][1] == "highest throughput of all copies together"
