"""Our best cores against the papers' best, from the rows of the `frontier` experiment.

python benchmarks/frontier.py reports/frontier
"""

import sys
from collections.abc import Iterator

from pandas import DataFrame, Series

import fastinv
from fastinv import analysis
from fastinv.core.design import arguments

# Job, width, measure, and the ratios that must be reached and that are aimed at.
RATIOS = (
    ("inverse", 2048, "atp", 4, 10),
    ("inverse", 256, "atp", 2, 5),
    ("inverse", 256, "time_us", 2, 4),
    ("xgcd", 2048, "atp", 2.5, 5),
)
# Job, width, and millions of LUT-cycles on xcup: to be reached, aimed at, and printed by FELIX.
LUT_CYCLES = (("inverse", 2048, 80, 28, 283), ("xgcd", 6479, 1300, 600, 2966))
LEAST_MHZ = 150


def competitors(points: DataFrame, job: str, n: int, target: str) -> DataFrame:
    """An XGCD core counts as an inverter."""
    fit = points["job"].isin([job, "xgcd"]) & (points["n"] == n) & (points["target"] == target)
    return points[fit & points["sound"] & points["constant_time"]]


def name(point: Series) -> str:
    parameters = fastinv.designs(point["design"])[0]["params"]
    chosen = {key: value for key, value in point["params"].items() if value != parameters[key]["default"]}
    chosen.pop("re", None)  # follows from FELIX's mode
    return "`" + arguments(point["design"], point["n"], chosen).replace(f" n={point['n']}", "") + "`"


def verdict(must: bool, aim: bool) -> str:
    return "aim met" if must and aim else "floor met, aim missed" if must else "MISSED"


def ratio_table(points: DataFrame) -> Iterator[str]:
    yield "| Work | Measure | Best of the papers | Best of ours | Ratio | Floor, aim | Verdict |"
    yield "|---|---|---|---|---|---|---|"
    for job, n, measure, must, aim in RATIOS:
        routed = competitors(points, job, n, "ecp5-85k").dropna(subset=measure).sort_values(measure)
        best = [routed[routed["origin"] == origin].iloc[0] for origin in ("paper", "fastinv")]
        label, style = ("time (us)", ".2f") if measure == "time_us" else ("area x time (LUT us)", ",.0f")
        cells = " | ".join(f"{name(each)}: {each[measure]:{style}}, {each['seeds']} seeds" for each in best)
        ratio = best[0][measure] / best[1][measure]
        outcome = verdict(ratio >= must, ratio >= aim)
        yield f"| {job}, n={n} | {label} | {cells} | **{ratio:.2f}x** | {must}x, {aim}x | {outcome} |"


def lut_cycle_table(points: DataFrame) -> Iterator[str]:
    yield "| Work | Point | Area x cycles on `xcup` | Floor, aim | FELIX prints | On `ecp5-85k` | Verdict |"
    yield "|---|---|---|---|---|---|---|"
    for job, n, must, aim, printed in LUT_CYCLES:
        plain = competitors(points, job, n, "xcup").query("dsps == 0 and brams == 0")
        millions = plain["area"] * plain["cycles"] / 1e6
        best, value = plain.loc[millions.idxmin()], millions.min()
        routed = competitors(points, job, n, "ecp5-85k")
        twin = routed[[params == best["params"] for params in routed["params"]]]
        mhz = twin[twin["design"] == best["design"]]["fmax_mhz"].iloc[0]
        outcome = verdict(value <= must and mhz >= LEAST_MHZ, value <= aim)
        figures = f"**{value:,.1f} M** | {must:,} M, {aim} M | {printed:,} M | {mhz:.1f} MHz"
        yield f"| {job}, n={n} | {name(best)} | {figures} | {outcome} |"


if __name__ == "__main__":
    medians = analysis.medians(fastinv.load(sys.argv[1] if sys.argv[1:] else "reports/frontier"))
    print(*ratio_table(medians), "", *lut_cycle_table(medians), sep="\n")
