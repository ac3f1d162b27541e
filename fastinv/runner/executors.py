"""Where stages run: in local threads that each drive one tool process, or on a Dask cluster."""

import uuid
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any

import psutil

from fastinv.core import FastinvError, InputError, ToolError
from fastinv.results.status import Status
from fastinv.tools.process import Cancelled, RunningTools

from .stages import Completion, execute

_CONNECT_SECONDS = 10


@dataclass(frozen=True)
class Executor:
    submit_here: Callable[..., Future[Any]]  # takes a function and its arguments
    local_slots: int  # how many of those run at once
    slots: Callable[[], int]  # how many stages to keep under way
    submit_to_worker: Callable[..., Future[Completion]] | None = None  # takes the arguments of `execute`


def usable_cores() -> int:
    process = psutil.Process()
    return len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else psutil.cpu_count() or 1


def checked_jobs(jobs: int | None) -> int:
    """How many tools may run at once here: by default, one for each core."""
    if jobs is not None and jobs < 1:
        raise InputError(f"the number of jobs must be at least 1, not {jobs}")
    return jobs or usable_cores()


@contextmanager
def local(jobs: int) -> Iterator[Executor]:
    running = RunningTools()
    with ThreadPoolExecutor(jobs, initializer=running.track_thread) as pool:
        try:
            yield Executor(pool.submit, jobs, lambda: jobs)
        finally:
            running.stop()


@contextmanager
def dask(scheduler: Any, jobs: int | None) -> Iterator[Executor]:
    """`scheduler` is an address, or a `distributed.Client`, which stays open."""
    try:
        import distributed
    except ImportError:
        raise ToolError("a cluster needs Dask; install it with: pip install 'fastinv[cluster]'") from None
    client = scheduler
    if isinstance(scheduler, str):
        try:
            client = distributed.Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
        except OSError:
            raise FastinvError(f"no Dask scheduler answers at {scheduler}") from None
        except (ValueError, KeyError) as error:
            raise InputError(f"{scheduler!r} is not the address of a Dask scheduler: {error}") from None
    remote: dict[Future[Completion], Any] = {}
    sweep = uuid.uuid4().hex

    def submit(*arguments: Any) -> Future[Completion]:
        result: Future[Completion] = Future()

        def settle(done: Any) -> None:
            try:
                result.set_result(done.result())
            except distributed.KilledWorker:
                result.set_result(
                    Completion(Status.TOOL_ERROR, {"reason": "the stage killed each worker that ran it"})
                )
            except FastinvError as error:
                result.set_exception(error)
            except BaseException as error:
                result.set_exception(FastinvError(f"the cluster failed: {error!r}"))
            remote.pop(result, None)

        remote[result] = client.submit(
            _execute_packed, sweep, _Packed(arguments), key=f"fastinv-{uuid.uuid4().hex}"
        )
        remote[result].add_done_callback(settle)
        return result

    def slots() -> int:
        # More than there are threads, so that an adaptive cluster sees a reason to grow.
        return jobs or 2 * sum(client.nthreads().values()) + 2

    try:
        with local(min(jobs or usable_cores(), usable_cores())) as here:
            yield replace(here, slots=slots, submit_to_worker=submit)
    finally:
        if unfinished := list(remote.values()):
            with suppress(Exception):  # the cluster may be what failed
                client.cancel(unfinished)
                client.run(_stop_tools, sweep)
        if client is not scheduler:
            client.close()


class _Packed:
    """Keeps Dask from searching the arguments for tasks and keys of its own."""

    def __init__(self, arguments: tuple[Any, ...]) -> None:
        self.arguments = arguments


_running: defaultdict[str, RunningTools] = defaultdict(RunningTools)  # on a worker, by sweep


def _execute_packed(sweep: str, packed: _Packed) -> Completion:
    _running[sweep].track_thread()
    try:
        return execute(*packed.arguments)
    except Cancelled:
        raise FastinvError("the sweep was stopped") from None


def _stop_tools(sweep: str) -> None:
    """Dask cannot interrupt a task that has started."""
    _running[sweep].stop()
