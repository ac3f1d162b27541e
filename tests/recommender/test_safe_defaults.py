"""A core that is not wiped or blinded needs an allowance."""

import fastinv
from fastinv import recommend
from fastinv.analysis import frame
from fastinv.results.frames import records


def test_zeroize_takes_only_what_verification_has_shown(row):
    df = frame([row(area=900, zeroized=None), row()])
    assert list(recommend(df, n=256, zeroize=True)["area"]) == [1000]
    nearest = recommend(df[:1], n=256, zeroize=True)
    assert not nearest["fits"][0] and nearest["notes"][0] == ["not shown to wipe its operands"]


def test_an_unwiped_variant_of_our_cores_needs_an_allowance(ours, exported):
    df = frame([ours(1000, zeroize=True), ours(900, zeroize=False)])
    (safe,) = recommend(df, n=256).itertuples()
    (allowed,) = recommend(df, n=256, allow="unwiped").itertuples()
    assert (safe.area, safe.notes) == (1000, [])
    assert (allowed.area, allowed.notes) == (900, ["not shown to wipe its operands"])
    assert [exported(each.export).params for each in (safe, allowed)] == list(df["params"])
    assert not recommend(df, n=256, max_luts=950)["fits"].any()
    (only,) = recommend(df[1:], n=256).itertuples()
    assert not only.fits and only.notes == ["not shown to wipe its operands: needs --allow unwiped"]


def test_a_curve_core_must_be_blinded_unless_that_is_waived(ours, exported):
    def signer(area, blind):
        params = fastinv.design("ecdsa_sign", blind=blind).params
        names = dict.fromkeys(("design", "reference", "job"), "ecdsa_sign")
        return ours(area, zeroize=True) | names | {"params": params, "blinded": blind}

    rows, request = [signer(1000, True), signer(900, False)], {"job": "ecdsa_sign", "curve": "p256"}
    assert list(recommend(frame(rows), **request)["area"]) == [1000]
    del rows[1]["params"]["blind"], rows[1]["blinded"]  # as an earlier release stored it
    (allowed,) = recommend(frame(rows), **request, allow="unblinded").itertuples()
    assert (allowed.area, allowed.notes, exported(allowed.export).blind) == (900, ["not blinded"], False)
    (only,) = recommend(frame(rows[1:]), **request).itertuples()
    assert not only.fits and only.notes == ["not blinded: needs --allow unblinded"]


def test_the_blinded_inverter_is_offered_to_those_who_ask_for_it(ours):
    names = dict.fromkeys(("design", "reference"), "blinded_inverse")
    blinded = names | {"params": {}, "blinded": True, "modulus": "prime"}
    df = frame([ours(1000, zeroize=True), ours(4000, zeroize=True) | blinded])
    assert [list(recommend(df, **x)["design"]) for x in ({"n": 256}, {"modulus": "p256"})] == [["ring"]] * 2
    assert list(recommend(df, n=256, blind=True)["design"]) == ["blinded_inverse"]
    (only,) = recommend(df[:1], n=256, blind=True).itertuples()
    assert (
        not only.fits
        and only.notes == ["not blinded"]
        and "--blind" in recommend(df, n=256, blind=True).attrs["measure_command"]
    )


def test_a_papers_core_does_not_wipe_and_needs_the_allowance_too(ours):
    paper = {"design": "deshpande_seq", "reference": "deshpande_seq", "origin": "paper", "params": {}}
    df = frame([ours(1000, zeroize=True), ours(10, zeroize=False) | paper])
    assert list(recommend(df, n=256)["design"]) == ["ring"]
    assert list(recommend(df, n=256, allow="unwiped")["design"]) == ["deshpande_seq"]


def test_a_delay_function_has_no_secret_to_wipe():
    request = {"job": "mod_square", "n": 1024, "target": "xcvu9p", "aim": "latency"}
    fastest, wiped = (records(recommend(**request, zeroize=each))[0] for each in (False, True))
    assert fastest["fits"] and fastest["cycles"] <= 8 * 10_000
    assert wiped["fits"] and wiped["zeroized"]


def test_a_row_from_before_the_wipe_exports_without_it(ours, exported):
    df = frame([ours(900, zeroize=False, params={}, zeroized=None)])
    assert not recommend(df, n=256)["fits"][0]
    assert exported(recommend(df, n=256, allow="unwiped")["export"][0]).zeroize is False


def test_a_much_better_core_without_a_wipe_is_mentioned(cli, saved, ours):
    for area, mentioned in (900, False), (500, True):
        folder = saved(frame([ours(1000, zeroize=True), ours(area, zeroize=False)]), str(area))
        _, out, _ = cli("recommend", folder, "--n", 256)
        assert ("--allow unwiped gives a better answer: ring" in out) is mentioned
