"""Running what the tables ask for on a sweep's stages and cache, and reading back how far each got."""

import json
import pickle
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from fastinv.core import Design
from fastinv.core.hashing import digest
from fastinv.flows.measurement import StageFailure
from fastinv.flows.process import last_error, run_tool
from fastinv.flows.tools import YOSYS
from fastinv.runner.experiment import read_experiment
from fastinv.runner.pipeline import Flow, Task, merged
from fastinv.runner.plan import Request, plan
from fastinv.runner.rows import complete
from fastinv.runner.scheduler import Scheduler
from fastinv.runner.sources import classes
from fastinv.runner.stages import Product

from .evidence import Question, Row


class OneInputFlow(Flow):
    """A sweep's flow with one input in place of its verification, which is slow at the papers' sizes."""

    def verify_task(self, design: Design) -> Task:
        request = (design.reference, design.params | {"n": design.n}, self.simulator)
        key = digest(json.dumps(["one input", request, self.sources.hash(classes(design))], sort_keys=True))
        return Task(key, "verify", design.n, _simulate, (request,), [YOSYS])


def _simulate(request: tuple[Any, ...], folder: Path) -> Product:
    """In a process of its own, which the time limit can stop."""
    (folder / "request.pickle").write_bytes(pickle.dumps(request))
    command = [sys.executable, "-P", "-c", "from fastinv.papers.simulating import main; main()"]
    if status := run_tool(command, folder, name="the simulation", env={"TMPDIR": str(folder)}):
        raise StageFailure("tool_error", f"the simulation: {last_error(folder / 'tool.log', status)}")
    return Product(*pickle.loads((folder / "product.pickle").read_bytes()))


def _request(question: Question) -> Request:
    grid = {"design": question.point.name, "n": question.point.n, **dict(question.point.settings)}
    [request] = plan(read_experiment({"targets": [question.target], "stage": question.stage, "grid": [grid]}))
    return request


def measure(scheduler: Scheduler, questions: Sequence[Question], deadline: float | None) -> None:
    """Only stages are stored, and no rows: a point that has seen one input must not reach a front."""
    scheduler.run(list(map(_request, questions)), keep=False, deadline=deadline)


def stored(scheduler: Scheduler, question: Question) -> Row:
    """The row as far as the stored stages take it. Its `stage` is None if there are none."""
    request = _request(question)
    pipeline, row = scheduler.flow.pipeline(request), request.columns
    try:
        task = next(pipeline)
        while record := scheduler.store.record(task.key):
            row = merged(row, task, record)
            task = pipeline.send(record)
    except StopIteration as end:
        return dict(end.value)
    return complete(row)
