"""The way of one row through the stages, and the cache key of each."""

import json
from collections.abc import Callable, Generator
from dataclasses import dataclass, field, replace
from typing import Any

import amaranth

from fastinv.core import Design
from fastinv.core.hashing import digest
from fastinv.core.plugins import is_file_reference
from fastinv.flows.tools import YOSYS, Tool
from fastinv.results.rows import Row, complete
from fastinv.results.stages import STAGES
from fastinv.results.store import Record
from fastinv.targets import options
from fastinv.targets.catalogue import weighed

from . import stages, verifier
from .plan import Request
from .sources import Code, Sources, classes


@dataclass(frozen=True)
class Task:
    key: str
    stage: str
    size: float  # larger ones start first
    function: stages.Function
    arguments: tuple[Any, ...]
    tools: list[Tool]
    code: Code
    netlist: str | None = None  # the stored file that the function takes first
    producer: str | None = None  # the key of the stage that made that file
    label: str = field(default="", compare=False)


Pipeline = Generator[Task, Record, Row]


def _key(*parts: Any) -> str:
    return digest(json.dumps(parts, sort_keys=True))


@dataclass(frozen=True)
class Flow:
    """How a sweep runs its stages."""

    simulator: str
    native: bool = False
    examine: Callable[..., Row] = verifier.examine  # from a `Bench` to the columns of the first stage
    sources: Sources = field(default_factory=Sources)

    def source(self, request: Request) -> str:
        return self.sources.hash(classes(request.design)) if request.design else ""

    def pipeline(self, request: Request) -> Pipeline:
        """Yields each task that the row needs, is sent its record, and returns the row."""
        if request.design is None:
            return complete(request.columns)
        task = replace(self.verify_task(request.design), label=str(request.design))
        record = yield task
        row = merged(request.columns | {"tools": {"amaranth": amaranth.__version__}}, task, record)
        for stage in request.target.way_to(request.stage) if request.stage != "verify" else ():
            if record.status != "ok":
                break
            record = yield (task := self._target_task(request, stage, task, record))
            row = merged(row, task, record)
            row["tools"] = row["tools"] | {tool.name: tool.version for tool in task.tools}
        return complete(row)

    def verify_task(self, design: Design) -> Task:
        owners = classes(design)
        source, params = self.sources.hash(owners), design.params | {"n": design.n}
        users = [cls for cls in owners if "__reference__" in vars(cls)]
        files = {str(file): file.read_bytes() for cls in users for file in self.sources.files(cls)}
        placeless = {
            key: str(v).rpartition(":")[2] if is_file_reference(v) else v for key, v in params.items()
        }
        code = Code((verifier.__name__, self.examine.__module__))
        key = _key(type(design).__name__, placeless, source, code.version, self.simulator, YOSYS.version)
        request: dict[str, Any] = {
            "reference": design.reference,
            "params": params,
            "files": files,
            "source": source,
        }
        request |= {"simulator": self.simulator, "examine": self.examine}
        return Task(key, "verify", design.n, stages.verify, (request,), [YOSYS], code)

    def _target_task(self, request: Request, stage: str, before: Task, record: Record) -> Task:
        target, tools = request.target, request.target.tools(stage, self.native)
        chosen = options.in_effect(request.columns["options"], target, stage)
        seed = request.columns["seed"] if STAGES[stage].seeded else None
        code = Code(tuple(cls.__module__ for cls in type(target).__mro__[:-1]))
        # The last stage's options act through the netlist, so one that changes nothing costs no second route.
        own = {name: value for name, value in chosen.items() if not name.startswith(f"{before.stage}.")}
        key = _key(
            stage, record.netlist, repr(target), own, seed, [tool.version for tool in tools], code.version
        )
        size = record.values.get("netlist_bytes") or sum(record.values.get(k) or 0 for k in ("luts", "ffs"))
        arguments, label = (target, stage, chosen, seed, self.native), f"{request.design} on {target.name}"
        return Task(
            key, stage, size, stages.on_target, arguments, tools, code, record.netlist, before.key, label
        )


def merged(row: Row, task: Task, record: Record) -> Row:
    """`row` after one more stage."""
    usage = {f"{task.stage}_seconds": record.seconds, f"{task.stage}_peak_mb": record.peak_mb}
    row = row | {key: value for key, value in record.values.items() if key != "netlist_bytes"}
    return row | weighed(row) | usage | {"stage": task.stage, "status": record.status, "log": record.log}
