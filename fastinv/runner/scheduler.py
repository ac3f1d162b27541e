"""Drives many pipelines at once, running each distinct stage once. Only this process writes the store."""

import heapq
from collections import deque
from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import count
from math import inf
from time import monotonic

from fastinv.results.rows import TRANSIENT, Row
from fastinv.results.stages import STAGES, rank
from fastinv.results.store import Record, Store

from .executors import Executor
from .pipeline import Flow, Pipeline, Task
from .plan import Request
from .progress import Progress
from .stages import Completion


class Scheduler:
    def __init__(
        self, flow: Flow, store: Store, executor: Executor, progress: Progress, *, timeout: float, retry: bool
    ) -> None:
        self.flow, self.store, self.executor, self.progress = flow, store, executor, progress
        self.timeout, self.retry = timeout, retry
        self.end = inf  # on the monotonic clock: a stage that is still running then has timed out
        self._known: dict[str, Record | None] = {}  # None for a stage that must be run again
        self._waiting: dict[str, list[tuple[int, Pipeline]]] = {}
        self._ready: list[tuple[int, float, int, Task]] = []
        self._arrivals = count()

    def run(
        self, requests: Sequence[Request], *, keep: bool = True, deadline: float | None = None
    ) -> list[Row]:
        """A row for each request. Unless `keep` is off, each is stored as soon as it is finished.

        With a `deadline`, requests start in their order as slots come free. Those too late have no row.
        """
        self._requests, self._keep = requests, keep
        self._rows: dict[int, Row] = {}
        self.progress.expect(len(requests))
        running: dict[Future[Completion], tuple[Task, float]] = {}  # with its time limit
        unstarted = deque(range(len(requests)))

        def may_start(slots: int) -> bool:
            return deadline is None or (len(running) + len(self._ready) < slots and monotonic() < deadline)

        while True:
            slots = self.executor.slots()
            while unstarted and may_start(slots):
                self._start(unstarted.popleft())
            if not (self._ready or running):
                break
            while self._ready and len(running) < slots:
                task = heapq.heappop(self._ready)[-1]
                if submitted := self._submit(task):
                    running[submitted[0]] = task, submitted[1]
            self.store.flush()
            for future in wait(running, timeout=5, return_when=FIRST_COMPLETED).done:
                self._finish(*running.pop(future), future.result())
        self.store.flush()
        return [self._rows[index] for index in sorted(self._rows)]

    def _start(self, index: int) -> None:
        self._advance(index, self.flow.pipeline(self._requests[index]), None)

    def _advance(self, index: int, pipeline: Pipeline, record: Record | None) -> None:
        try:
            task = pipeline.send(record) if record else next(pipeline)
            while record := self._cached(task):
                task = pipeline.send(record)
        except StopIteration as end:
            self._rows[index] = end.value
            if self._keep:
                self.store.put_row(end.value, self.flow.source(self._requests[index]))
            self.progress.row_done(end.value)
            return
        if task.key not in self._waiting:
            # Cheap stages go first: they tell which routes will be long, and those then start first.
            heapq.heappush(self._ready, (rank(task.stage), -task.size, next(self._arrivals), task))
        self._waiting.setdefault(task.key, []).append((index, pipeline))

    def _cached(self, task: Task) -> Record | None:
        if task.key in self._known:
            return None if self._known[task.key] == task.stale else self._known[task.key]
        record = self.store.record(task.key)
        if record is None or record == task.stale or (self.retry and record.status in TRANSIENT):
            return None
        if record.status == "timeout" and self.timeout > (record.limit or 0):
            return None
        self._known[task.key] = record
        return record

    def _submit(self, task: Task) -> tuple[Future[Completion], float] | None:
        if record := self._cached(task):  # another sweep on this folder has run it meanwhile
            self._resume(task, record)
            return None
        netlist = self.store.file(task.netlist) if task.netlist else None
        if task.producer and netlist is None:
            self._remake_input(task)
            return None
        for tool in task.tools:
            if self.executor.is_local and not tool.is_warm:
                with self.progress.busy(f"Compiling {tool.name} for this machine; this happens once"):
                    tool.warm(self.executor.slots())
        self.progress.started(task)
        versions = {tool: tool.version for tool in task.tools} | {task.code: task.code.version}
        limit = max(min(self.timeout, self.end - monotonic()), 0)
        return self.executor.submit(task.function, task.arguments, netlist, versions, limit), limit

    def _remake_input(self, task: Task) -> None:
        """The stored netlist is damaged or gone: run the stage that made it again."""
        assert task.producer
        self._known[task.producer] = None
        for index, _ in self._waiting.pop(task.key):
            self._start(index)

    def _finish(self, task: Task, limit: float, done: Completion) -> None:
        suffix = f"{STAGES[task.stage].hands_on}.gz"
        netlist = self.store.put_file("netlists", suffix, done.netlist) if done.netlist else None
        log = self.store.put_file("logs", ".log", done.log) if done.log else None
        record = Record(done.status, done.values, done.seconds, done.peak_mb, limit, netlist, log)
        self.store.put_record(task.key, record)
        self._known[task.key] = record
        self.progress.finished(task, record)
        self._resume(task, record)

    def _resume(self, task: Task, record: Record) -> None:
        for index, pipeline in self._waiting.pop(task.key):
            self._advance(index, pipeline, record)
