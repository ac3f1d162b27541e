"""Which clock `recommend` trusts."""

import json

import pytest

from fastinv import recommend
from fastinv.analysis import frame
from fastinv.results.frames import records


@pytest.mark.parametrize(
    ("request_", "fits", "time_us", "notes"),
    [
        ({"max_time_us": 20}, True, 10, ["needs 50 MHz", "routed at 100 MHz on ecp5-85k"]),
        ({"max_time_us": 4}, False, 10, ["needs 250 MHz", "routed at 100 MHz on ecp5-85k"]),
        (
            {"max_time_us": 4, "clock_mhz": 250},
            True,
            4,
            ["needs 250 MHz", "routed at only 100 MHz on ecp5-85k"],
        ),
        ({"min_throughput": 1e5}, False, 10, ["needs 200 MHz", "routed at 100 MHz on ecp5-85k"]),
        ({"min_fmax_mhz": 200}, False, 10, ["routed at 100 MHz on ecp5-85k"]),
    ],
)
def test_no_deadline_rests_on_a_clock_without_wires(artix, request_, fits, time_us, notes):
    (chosen,) = recommend(artix, n=256, target="xc7", **request_).itertuples()
    assert (chosen.fits, chosen.time_us, chosen.notes[-len(notes) :]) == (fits, time_us, notes)


def test_an_estimate_alone_ranks_but_gives_no_time(artix):
    chosen = recommend(artix[artix["target"] == "xc7"], n=256)
    assert chosen.attrs["ranked_by"] == "estimated time" and chosen["time_us"].isna().all()


def test_a_routed_core_must_reach_the_users_clock(artix):
    slow, fast = (recommend(artix, n=256, clock_mhz=mhz).iloc[0] for mhz in (50, 120))
    assert (slow["fits"], slow["time_us"], slow["throughput"]) == (True, 20, 25_000)
    assert (fast["fits"], fast["notes"]) == (False, ["routed at 100 MHz, under your clock"])


@pytest.mark.parametrize(
    ("measured_on", "part", "grades"),
    [("ecp5-85k", "LFE5U-85F-6BG381C", "8, not 6"), ("nexus-40", "LIFCL-40-7BG400C", "9, not 7")],
)
def test_a_faster_speed_grade_does_not_meet_the_deadline_of_a_slower_one(row, measured_on, part, grades):
    df = frame([row(target=measured_on, interval=1000)])  # 10 us at 100 MHz
    for tight in ({"max_time_us": 11}, {"clock_mhz": 90}, {"min_fmax_mhz": 90}, {"min_throughput": 9e4}):
        assert recommend(df, n=256, target=measured_on, **tight)["fits"][0]
        assert not recommend(df, n=256, target=part, **tight)["fits"][0]
    (loose,) = recommend(df, n=256, target=part, max_time_us=20).itertuples()
    assert (loose.fits, loose.clock_mhz, loose.routed_mhz) == (True, pytest.approx(64), 100)
    assert loose.notes == [f"routed at speed grade {grades}, so 64% of that clock is assumed"]


def test_a_result_from_the_users_own_grade_comes_before_an_assumed_one(row):
    df = frame([row(), row(fmax_mhz=83.0, target="ecp5-25k-6")])
    (own,) = recommend(df, n=256, target="LFE5U-25F-6BG256C").itertuples()
    assert (own.clock_mhz, own.clock_source, own.notes) == (83, "routed", [])
    (slower,) = recommend(df, n=256, target="ecp5-25k-7").itertuples()
    assert (slower.clock_mhz, slower.notes) == (83, ["routed at speed grade 6, not 7"])


def test_the_slowest_routed_clock_is_borrowed_and_never_an_optimistic_one_alone(row):
    xilinx = row(fmax_mhz=None, target="xc7", netlist_hash="h")
    gowin = row(fmax_mhz=150.0, target="gowin-gw2a18", netlist_hash="h")
    nexus = row(fmax_mhz=130.0, target="nexus-40", netlist_hash="h")
    for others, clock in ([gowin, row(netlist_hash="h"), nexus], 100), ([gowin], 0):
        chosen = recommend(frame([xilinx, *others]), n=256, target="xc7a35t", max_time_us=8)
        assert not chosen["fits"][0] and (chosen["clock_mhz"][0] or 0) == clock


@pytest.mark.parametrize(
    ("target", "estimate", "routed", "reachable", "too_high", "reason"),
    [
        ("xc7", None, None, 700, 5000, "no xc7 part runs above 741 MHz"),
        ("xcup", None, None, 800, 900, "no xcup part runs above 891 MHz"),
        ("ice40-up5k", None, None, 100, 200, "no ice40-up5k part runs above 185 MHz"),
        ("xc7", 250.0, 200.0, 240, 260, "reaches 250 MHz even without wires"),
        ("xcup", None, 100.0, 290, 310, "3 times its clock on ecp5-85k is 300 MHz"),
        ("asic:a.lib", 2000.0, 100.0, 1900, 2100, "reaches 2,000 MHz even without wires"),
    ],
)
def test_a_clock_that_the_part_or_the_core_cannot_reach_does_not_fit(
    row, target, estimate, routed, reachable, too_high, reason
):
    own = {"timing_source": estimate and "estimated", "area_unit": "um2" if "asic" in target else "LUT"}
    rows = [row(fmax_mhz=estimate, target=target, netlist_hash="h", **own)]
    df = frame(rows + ([row(fmax_mhz=routed, netlist_hash="h")] if routed else []))
    assert recommend(df, n=256, target=target, clock_mhz=reachable)["fits"][0]
    (missed,) = recommend(df, n=256, target=target, clock_mhz=too_high).itertuples()
    assert not missed.fits and f"{reason}, under your clock" in missed.notes


def test_a_variable_time_core_must_meet_the_deadline_in_its_worst_case(row):
    df = frame([row(constant_time=False, max_cycles=2000)])
    assert recommend(df, n=256, allow="variable-time", max_time_us=20)["fits"][0]
    (missed,) = recommend(df, n=256, allow="variable-time", max_time_us=15).itertuples()
    assert not missed.fits and "20 us in the worst case, over the limit of 15" in missed.notes


@pytest.fixture(scope="module")
def large_and_unrouted(row):
    """On UltraScale+, a serial core that was routed elsewhere, and a pipelined one that never was."""
    serial = {"interval": 230, "netlist_hash": "h"}
    on_xilinx = {"fmax_mhz": None, "target": "xcup"}
    return frame(
        [
            row("serial", 1400, 230, 200.0, **serial),
            row("serial", 1400, 230, **serial, **on_xilinx),
            row("pipelined", 115_000, 45, interval=1, **on_xilinx),
            row("huge", 2_000_000, 5, interval=1, **on_xilinx),
        ]
    )


def test_an_unrouted_core_that_needs_a_modest_clock_is_named_but_not_promised(cli, saved, large_and_unrouted):
    command = ("recommend", saved(large_and_unrouted), "--n", 256, "--target", "xcvu9p", "--min-throughput")
    status, out, _ = cli(*command, "100e6")
    assert status == 1 and out.startswith("pipelined meets the request if it reaches 100 MHz")
    assert "serial" not in out and "Nothing fits" not in out
    status, out, _ = cli(*command, "100e6", "--clock-mhz", 100, "--json")
    assert (status, [each["design"] for each in json.loads(out)]) == (0, ["pipelined"])
    status, out, _ = cli(*command, "800e6")
    assert status == 1 and out.startswith("Nothing fits") and "1  pipelined" in out


def test_an_unrouted_core_is_ranked_at_the_slowest_clock_of_the_others(row, large_and_unrouted):
    first, second = records(recommend(large_and_unrouted, n=256, target="xcvu9p", aim="latency"))
    assert (first["design"], first["time_us"], second["time_us"]) == ("pipelined", None, 1.15)
    assert first["notes"] == ["never routed, so it is ranked as if it ran at 200 MHz"]
