"""The tables of docs/frontier.md, from the shipped rows: our best cores against the papers' best."""

from collections.abc import Iterator
from math import ceil

from pandas import DataFrame, Series

import fastinv
from fastinv import analysis
from fastinv.core.design import arguments
from fastinv.core.plugins import jobs

ECP5, SKYWATER, GOWIN = "ecp5-85k", "asic:sky130hd_tt.lib.gz", "gowin-gw2a18"
LAST_TUNING_SEED, LEAST_MHZ = 3, 150
# Job, width, measure, and the figures that are required of our best core and that it aims at.
ROUTED = (
    ("inverse", 256, "atp", 4000, 2500),
    ("inverse", 256, "time_us", 1.55, 1.0),
    ("inverse", 2048, "atp", 300_000, 190_000),
    ("xgcd", 2048, "atp", 480_000, 350_000),
)
# The same in millions, for area x that measure on xcup.
SYNTHESIZED = (
    ("inverse", 2048, "cycles", 34, 25),
    ("xgcd", 6479, "cycles", 1300, 600),
    ("mod_mul", 256, "interval", 0.20, 0.12),
    ("mod_mul", 2048, "interval", 12, 7),
)
# Job and width, and the required and aimed-at ratios of its area x time to that of our inverse.
BESIDE_THE_INVERSE = (("mod_div", 256, 1.15, 1.05), ("inverse_any", 2048, 1.7, 1.3))
PASS_OFF = "synth.fill_carry"

ROWS = fastinv.load().query("status == 'ok' and sound and constant_time")
POINTS = analysis.medians(ROWS)
FRESH = analysis.medians(ROWS[ROWS["seed"] > LAST_TUNING_SEED]).query("seeds >= 3")


def competitors(points: DataFrame, job: str, n: int, target: str, origin: str) -> DataFrame:
    """Ours do just that job, for any modulus. The papers' may stand in for it, or need a special modulus."""
    stand_ins = [name for name, each in jobs().items() if job in each.stands_in_for and origin == "paper"]
    fit = points["job"].isin([job, *stand_ins]) & (points["n"] == n) & (points["target"] == target)
    return points[fit & (points["origin"] == origin) & ((points["modulus"] == "any") | (origin == "paper"))]


def best(job: str, n: int, measure: str = "atp", origin: str = "fastinv") -> Series:
    """Ours count only on three seeds that chose no parameter; the papers' with any."""
    points = competitors(FRESH if origin == "fastinv" else POINTS, job, n, ECP5, origin)
    return points.loc[points[measure].idxmin()]


def twins(point: Series, target: str) -> DataFrame:
    """The same hardware, with any tool options."""
    return POINTS[(POINTS["netlist_hash"] == point["netlist_hash"]) & (POINTS["target"] == target)]


def name(point: Series) -> str:
    usual = fastinv.design(point["design"], n=int(point["n"])).params
    chosen = {key: value for key, value in point["params"].items() if value != usual.get(key)}
    chosen = {key: value for key, value in chosen.items() if "fixed_modulus" not in key}
    return "`" + arguments(point["design"], point["n"], chosen).replace(f" n={point['n']}", "") + "`"


def routed(point: Series) -> str:
    return name(point) + ("" if point["seeds"] >= 3 else f" ({point['seeds']} of 3 seeds)")


def shown(value: float) -> str:
    return f"{value:,.0f}" if value >= 1000 else f"{value:.3g}"


def verdict(value: float, required: float, goal: float) -> str:
    outcome = "goal met" if value <= goal else "met" if value <= required else "MISSED"
    return f"{shown(required)}, {shown(goal)}: {outcome}"


def table(*head: str) -> str:
    return f"| {' | '.join(head)} |\n|{'---|' * len(head)}"


def routed_table() -> Iterator[str]:
    yield table("Work", "The papers' best", "Ours", "Better by", "Required, goal")
    for job, n, measure, *bounds in (*ROUTED, ("mod_mul", 256, "atp")):
        theirs, ours = (best(job, n, measure, origin) for origin in ("paper", "fastinv"))
        ratio, unit = theirs[measure] / ours[measure], "us" if measure == "time_us" else "LUT x us"
        outcome = verdict(ours[measure], *(bounds or (theirs[measure] / 4, theirs[measure] / 10)))
        cells = f"{routed(theirs)}: {shown(theirs[measure])} | {routed(ours)}: **{shown(ours[measure])}**"
        yield f"| `{job}` {n}, {unit} | {cells} | {ratio:.1f}x | {outcome} |"


def beside_table() -> Iterator[str]:
    yield table("Work", "Ours", "LUT x us", "Over our inverse", "Required, goal")
    for job, n, *bounds in BESIDE_THE_INVERSE:
        ours = best(job, n)
        ratio = ours["atp"] / best("inverse", n)["atp"]
        figures = f"{shown(ours['atp'])} | **{ratio:.2f}x** | {verdict(ratio, *bounds)}"
        yield f"| `{job}` {n} | {routed(ours)} | {figures} |"


def synthesized_table() -> Iterator[str]:
    yield table("Work", "Ours", "Millions on `xcup`", "MHz on the ECP5", "Required, goal")
    for job, n, measure, *bounds in SYNTHESIZED:
        found = []
        for _, point in competitors(POINTS, job, n, "xcup", "fastinv").iterrows():
            if (mhz := twins(point, ECP5)["fmax_mhz"].max()) >= LEAST_MHZ:
                found.append((point["area"] * point[measure] / 1e6, name(point), mhz))
        value, point_name, mhz = min(found)
        figures = f"**{value:.3g}** | {mhz:.1f} | {verdict(value, *bounds)}"
        yield f"| `{job}` {n}, area x `{measure}` | {point_name} | {figures} |"


def gains_table() -> Iterator[str]:
    yield table("Core", "n", "LUTs without, with", "LUT x us without the pass", "With it", "Gain")
    for _, plain in POINTS[(POINTS["target"] == ECP5) & POINTS["carry_filled"].eq(False)].iterrows():
        others = {key: value for key, value in plain["options"].items() if key != PASS_OFF}
        for _, filled in twins(plain, ECP5).iterrows():
            if filled["options"] == others and filled["timing_source"]:
                luts = f"{shown(plain['luts'])}, {shown(filled['luts'])}"
                figures = (
                    f"{shown(plain['atp'])} | {shown(filled['atp'])} | {plain['atp'] / filled['atp']:.2f}x"
                )
                yield f"| {routed(plain)} | {plain['n']} | {luts} | {figures} |"


def largest_table() -> Iterator[str]:
    """A pipeline's DSPs beside a schoolbook's, in tiles of 26 x 17 bits; decryption beside the paper's D2."""
    yield table("Work on `xcup`", "Ours", "Beside", "Better by")
    pipeline = POINTS.query("job == 'mod_mul' and n == 381 and interval == 1").iloc[0]
    schoolbook = 2 * ceil(381 / 26) * ceil(381 / 17)
    ours = f"{name(pipeline)}, modulus fixed: **{pipeline['dsps']}**"
    theirs = f"two schoolbook products: {schoolbook} | {schoolbook / pipeline['dsps']:.1f}x"
    yield f"| `mod_mul` 381 at `interval` 1, DSPs | {ours} | {theirs} |"
    decryptors = POINTS.query("job == 'elgamal_decrypt' and n == 1279").set_index("origin")
    new, old = (decryptors.loc[origin] for origin in ("fastinv", "paper"))
    ours, theirs = (each["area"] * each["cycles"] / 1e6 for each in (new, old))
    cells = f"{name(new)}: **{shown(ours)}** | {name(old)}: {shown(theirs)} | {theirs / ours:.1f}x"
    yield f"| `elgamal_decrypt` modulo 2^1279 - 1, millions of area x `cycles` | {cells} |"


def products_table() -> Iterator[str]:
    yield table("n", "Inverter", "Multiplier", "An inversion, in products")
    for n in (256, 2048):
        multipliers = competitors(POINTS, "mod_mul", n, ECP5, "fastinv")
        inverter, multiplier = best("inverse", n), multipliers.loc[multipliers["atp"].idxmin()]
        yield f"| {n} | {name(inverter)} | {name(multiplier)} | {inverter['atp'] / multiplier['atp']:.1f} |"


def other_devices_table() -> Iterator[str]:
    yield table("Target", "n", "Core", "Area", "Cycles", "MHz", "Area x us", "Over ours")
    for (target, n), points in POINTS[POINTS["target"].isin([SKYWATER, GOWIN])].groupby(["target", "n"]):
        each_at_its_best = points.sort_values("atp").drop_duplicates("design")
        for _, point in each_at_its_best[each_at_its_best["design"] != "ring"].iterrows():
            area, ratio = f"{shown(point['area'])} {point['area_unit']}", point["atp"] / points["atp"].min()
            figures = " | ".join(shown(point[each]) for each in ("cycles", "fmax_mhz", "atp"))
            place = "SkyWater" if target == SKYWATER else "Gowin"
            yield f"| {place} | {n} | {name(point)} | {area} | {figures} | {ratio:.1f}x |"


if __name__ == "__main__":
    tables = (
        routed_table,
        beside_table,
        synthesized_table,
        largest_table,
        gains_table,
        products_table,
        other_devices_table,
    )
    print("\n\n".join("\n".join(each()) for each in tables))
