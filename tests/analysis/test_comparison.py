import pytest

from fastinv.analysis import compare, frame


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({}, {}),
        ({"fmax_mhz": 97.0, "luts": 1040}, {}),
        ({"fmax_mhz": 80.0}, dict.fromkeys(["fmax_mhz", "time_us", "atp"], "regression")),
        ({"fmax_mhz": 80.0, "timing_source": "estimated"}, {}),
        ({"cycles": 1001, "luts": 900}, {"cycles": "regression", "luts": "improvement"}),
        ({"dsps": 1}, {"dsps": "regression"}),
        ({"constant_time": False}, {"constant_time": "regression"}),
        ({"status": "mismatch", "luts": None}, {"status": "regression"}),
    ],
)
def test_changes_beyond_noise_get_a_verdict(row, change, expected):
    changes = compare(frame([row(netlist_hash="a")]), frame([row(netlist_hash="b") | change]))
    assert dict(zip(changes["measure"], changes["verdict"], strict=True)) == expected


def test_regressions_come_first_then_points_that_came_or_went(row):
    changes = compare(frame([row("crowe"), row()]), frame([row("jump"), row(ffs=750)]))
    assert list(zip(changes["verdict"], changes["design"], strict=True)) == [
        ("regression", "systolic"),
        ("removed", "crowe"),
        ("added", "jump"),
    ]
    assert changes[["before", "after", "percent"]].iloc[0].tolist() == [500, 750, 50]


def test_seeds_are_compared_by_their_median_but_a_failed_one_counts(row):
    before = frame([row()])
    runs = [row(fmax_mhz=50.0), row(seed=2), row(seed=3)]
    assert compare(before, frame(runs)).empty
    assert list(compare(before, frame([*runs, row(seed=4, status="timeout")]))["after"]) == ["timeout"]
