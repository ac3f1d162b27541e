"""A sweep's progress, on stderr: a line per stage, and on a terminal a live display of what is running."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Self

from fastinv.results.store import Record

from .pipeline import Task

if TYPE_CHECKING:
    from rich.progress import Progress as Display


class Progress:
    def __init__(self, *, shown: bool) -> None:
        self.stage_names: dict[str, str] = {}  # for a stage that does less than its own name says
        self._shown = shown
        self._display = _live_display() if shown and sys.stderr.isatty() else None
        self._lines: dict[str, Any] = {}  # of the live display, by key
        self._remaining: list[int] = []  # the unfinished stages of each row
        self._done = self._expected = 0

    def __enter__(self) -> Self:
        if self._display:
            self._display.start()
        return self

    def __exit__(self, *exception: object) -> None:
        if self._display:
            self._display.stop()

    def say(self, message: str) -> None:
        if self._display:
            self._display.console.print(message, soft_wrap=True)
        elif self._shown:
            print(message, file=sys.stderr, flush=True)

    @contextmanager
    def busy(self, message: str) -> Iterator[None]:
        """Show a line on a terminal while the block runs."""
        self._show(message, message)
        yield
        self._hide(message)

    def expect(self, stages_of_each_row: list[int]) -> None:
        """Stages are counted, not rows: every point is verified first, so rows are all finished late."""
        self._remaining = list(stages_of_each_row)
        self._done, self._expected = 0, sum(stages_of_each_row)
        self._add(0, 0)

    def task_done(self, row: int) -> None:
        self._add(row, min(1, self._remaining[row]))

    def row_done(self, row: int) -> None:
        """Also counts the stages that a failed row will not run."""
        self._add(row, self._remaining[row])

    def started(self, task: Task) -> None:
        self._show(task.key, f"{self._stage(task)} {task.label}")

    def stopped(self, task: Task) -> None:
        self._hide(task.key)

    def report(self, task: Task, record: Record) -> None:
        ending = f"{self._stage(task)} {record.status} in {record.seconds or 0:.1f} s"
        self.say(f"[{self._done}/{self._expected} stages] {ending}: {task.label}")

    def _stage(self, task: Task) -> str:
        return f"{self.stage_names.get(task.stage, task.stage):6}"

    def _add(self, row: int, stages: int) -> None:
        if stages:
            self._remaining[row] -= stages
            self._done += stages
        self._show("total", f"{self._done} of {self._expected} stages")

    def _show(self, key: str, text: str) -> None:
        if self._display and key in self._lines:
            self._display.update(self._lines[key], description=text)
        elif self._display:
            self._lines[key] = self._display.add_task(text)

    def _hide(self, key: str) -> None:
        if self._display:
            self._display.remove_task(self._lines.pop(key))


def _live_display() -> "Display":
    from rich import progress  # here, because it is slow to import and only a terminal needs it
    from rich.console import Console
    from rich.table import Column

    label = Column(no_wrap=True, overflow="ellipsis", ratio=1)
    return progress.Progress(
        progress.SpinnerColumn(),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.description}", markup=False, table_column=label),
        console=Console(stderr=True, markup=False, highlight=False, emoji=False),
        transient=True,
        expand=True,
    )
