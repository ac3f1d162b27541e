"""`fastinv.recommend`: read the requirements, measure if asked to, and select the best cores."""

from collections.abc import Iterable
from time import monotonic

import pandas as pd

from fastinv.analysis.ranking import DEFAULT_AIM
from fastinv.analysis.sources import Source, frame, load
from fastinv.analysis.weighting import Weighting
from fastinv.core import Curve, InputError
from fastinv.results.frames import result_rows

from . import cache
from .requirements import read_requirements
from .selection import select

DEFAULT_BUDGET_SECONDS = 600


def recommend(
    source: Source = None,
    *,
    job: str = "inverse",
    aim: str = DEFAULT_AIM,
    n: int | None = None,
    modulus: int | str | None = None,
    curve: Curve | str | None = None,
    target: str | None = None,
    allow: Iterable[str] = (),
    clock_mhz: float | None = None,
    zeroize: bool = False,
    blind: bool = False,
    weights: Weighting = None,
    measure: bool = False,
    budget: float | None = None,
    jobs: int | None = None,
    progress: bool = True,
    **limits: float | None,
) -> pd.DataFrame:
    """The best cores that meet the requirements, each with its `export` command.

    They are ordered by `aim`, the command's `--for`: "area-time", "latency", "area" or "throughput".

    `source` holds the results to choose from: by default, those that ship with fastinv and those that
    `measure` has left in the user's cache. A limit is `max_` or `min_` and a metric, as in `max_luts=4000`.
    `target` may be a part, such as xc7a35t, whose capacity is then a limit too. Times are at `clock_mhz`, or
    else at a routed clock.

    Only sound, constant-time cores that do exactly `job` are considered, and of the built-in designs only
    those that wipe their operands and, on a curve, blind their secrets. `blind` asks for that in any job.
    `allow` admits other kinds, such as "scaled", "unwiped" or "unblinded".
    If no core meets the requirements, the nearest are returned, with `fits` false and the cause in `notes`.

    With `measure`, the designs propose points for these requirements, and the most promising are measured
    first, for at most `budget` seconds, with `jobs` tools at once.
    """
    started = monotonic()
    wanted = read_requirements(
        job=job,
        aim=aim,
        n=n,
        modulus=modulus,
        curve=curve,
        target=target,
        allow=allow,
        clock_mhz=clock_mhz,
        zeroize=zeroize,
        blind=blind,
        **limits,
    )
    if budget is not None and not measure:
        raise InputError("--budget limits the time of --measure, which was not given")
    results = load(source, weights=weights)
    if measure:
        from .measuring import measure_for  # only measuring needs the runner and its libraries

        seconds = DEFAULT_BUDGET_SECONDS if budget is None else budget
        known = result_rows(results)
        measure_for(wanted, known, started=started, budget=seconds, jobs=jobs, progress=progress)
    if (measure or source is None) and (cached := cache.rows(wanted)):
        results = frame(result_rows(results) + cached, weights)
    return select(results, wanted, just_measured=measure)
