"""A sweep's progress, on stderr: a live display on a terminal, and a line per stage elsewhere."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich import progress as bars
from rich.console import Console
from rich.table import Column

from fastinv.results.rows import Row
from fastinv.results.store import Record

from .pipeline import Task


class Progress:
    def __init__(self, *, shown: bool) -> None:
        self._console = Console(stderr=True, quiet=not shown, markup=False, highlight=False, emoji=False)
        label = Column(no_wrap=True, overflow="ellipsis", ratio=1)
        self._bars = bars.Progress(
            bars.SpinnerColumn(),
            bars.TimeElapsedColumn(),
            bars.TextColumn("{task.description}", markup=False, table_column=label),
            console=self._console,
            transient=True,
            expand=True,
            disable=not (shown and self._console.is_terminal),
        )
        self._total = self._bars.add_task("")
        self._running: dict[str, bars.TaskID] = {}
        self._done = self._expected = 0

    def __enter__(self) -> "Progress":
        self._bars.start()
        return self

    def __exit__(self, *exception: object) -> None:
        if not self._bars.disable:
            self._bars.stop()

    def say(self, message: str) -> None:
        self._console.print(message, soft_wrap=True)

    @contextmanager
    def busy(self, message: str) -> Iterator[None]:
        self.say(message)
        line = self._bars.add_task(message)
        yield
        self._bars.remove_task(line)

    def expect(self, rows: int) -> None:
        self._done, self._expected = 0, rows
        self._count()

    def row_done(self, row: Row) -> None:
        self._done += 1
        self._count()

    def started(self, task: Task) -> None:
        self._running[task.key] = self._bars.add_task(f"{task.stage:6} {task.label}")

    def finished(self, task: Task, record: Record) -> None:
        self._bars.remove_task(self._running.pop(task.key))
        ending = f"{task.stage:6} {record.status} in {record.seconds or 0:.1f} s"
        self.say(f"[{self._done}/{self._expected} rows] {ending}: {task.label}")

    def _count(self) -> None:
        self._bars.update(self._total, description=f"{self._done} of {self._expected} rows")
