"""Running an experiment."""

import re
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fastinv.core.errors import unknown
from fastinv.results.frames import frame
from fastinv.results.rows import Row, complete, identity, in_order
from fastinv.results.status import Status
from fastinv.results.store import Store
from fastinv.sim.simulation import choose_simulator

from . import executors
from .experiment import Experiment, Source, checked_timeout, read_experiment
from .pipeline import Flow
from .plan import Request, plan
from .progress import Progress
from .scheduler import Scheduler
from .search import search_front

if TYPE_CHECKING:
    from pandas import DataFrame

_SEARCHES: dict[str, Callable[[Scheduler, list[Request]], list[Row]]] = {
    "full": Scheduler.run,
    "front": search_front,
}


def sweep(
    experiment: Source,
    out: str | Path | None = None,
    *,
    jobs: int | None = None,
    search: str = "full",
    scheduler: Any = None,
    retry: bool = False,
    timeout: float | None = None,
    native: bool = False,
    sim: str | None = None,
    dry_run: bool = False,
    progress: bool = True,
) -> "DataFrame":
    """Verify and measure every point of `experiment`, and return its rows.

    `experiment` is a file, a built-in name or a dictionary of the same keys. Results go to `out`, by default
    `results/<name>`, and whatever is there already is not run again; `retry` does rerun timeouts and tool
    errors. `jobs` bounds the tools that run at once. `search="front"` routes only promising points.
    `scheduler` is a Dask address or `Client`. `timeout` is in seconds per stage. `native` takes Yosys and
    nextpnr from PATH. `dry_run` returns the rows with status `planned` or `skipped`, and
    runs and writes nothing.

    The folder is in the frame's `attrs["folder"]`.
    """
    rows, folder = sweep_rows(
        experiment,
        out,
        jobs=jobs,
        search=search,
        scheduler=scheduler,
        retry=retry,
        timeout=timeout,
        native=native,
        sim=sim,
        dry_run=dry_run,
        progress=progress,
    )
    result = frame(rows)
    result.attrs["folder"] = str(folder)
    return result


def sweep_rows(
    experiment: Source,
    out: str | Path | None,
    *,
    jobs: int | None,
    search: str,
    scheduler: Any,
    retry: bool,
    timeout: float | None,
    native: bool,
    sim: str | None,
    dry_run: bool,
    progress: bool,
) -> tuple[list[Row], Path]:
    """`sweep`'s rows and folder. Importing pandas would take a third of a sweep with nothing to run."""
    loaded = read_experiment(experiment)
    if search not in _SEARCHES:
        raise unknown("search", search, _SEARCHES)
    requests, folder = plan(loaded), Path(out) if out is not None else default_folder(loaded)
    limit = loaded.timeout if timeout is None else checked_timeout(timeout)
    flow = Flow(choose_simulator(sim), native)
    if dry_run:
        rows: list[Row] = [
            complete({"status": Status.PLANNED, "stage": each.design and each.stage} | each.columns)
            for each in requests
        ]
    else:
        check_tools(requests, native)
        running = session(flow, folder, jobs, scheduler, timeout=limit, retry=retry, progress=progress)
        with running as runner:
            runner.store.name_experiment(loaded.name, (identity(each.columns) for each in requests))
            rows = _SEARCHES[search](runner, requests)
    return in_order(rows), folder


def default_folder(experiment: Experiment) -> Path:
    return Path("results", re.sub(r"[^\w.-]+", "_", experiment.name).strip(".")[:100] or "experiment")


@contextmanager
def session(
    flow: Flow, folder: Path, jobs: int | None, cluster: Any, *, timeout: float, retry: bool, progress: bool
) -> Iterator[Scheduler]:
    """A scheduler on an open store. On leaving, no tool is left running and finished rows are written."""
    local_jobs = executors.checked_jobs(jobs)
    pool = executors.dask(cluster, jobs) if cluster else executors.local(local_jobs)
    with closing(Store(folder)) as store, Progress(shown=progress) as display, pool as executor:
        yield Scheduler(flow, store, executor, display, timeout=timeout, retry=retry)


def check_tools(requests: list[Request], native: bool) -> None:
    """A missing tool is one message now, not a failed row for every point."""
    for target, last in {
        (each.target, each.stage) for each in requests if each.design and each.stage != "verify"
    }:
        _ = [tool.version for stage in target.way_to(last) for tool in target.tools(stage, native)]
