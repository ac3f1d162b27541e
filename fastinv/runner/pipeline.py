"""The way of one row through the stages, and the cache key of each."""

import json
from collections.abc import Generator
from dataclasses import dataclass, field, replace
from typing import Any

import amaranth

from fastinv.core import Design
from fastinv.core.hashing import digest
from fastinv.core.plugins import is_file_reference
from fastinv.flows import nextpnr, options, synthesis
from fastinv.flows.tools import YOSYS, Tool

from . import stages
from .plan import Request
from .rows import Row, complete
from .sources import Sources, classes
from .store import Record

# Raise this when cell counting, the harness or a report parser changes what a stage returns.
_FLOW_REVISION = 1


@dataclass(frozen=True)
class Task:
    key: str
    stage: str
    size: float  # larger ones start first
    function: stages.Stage
    arguments: tuple[Any, ...]
    tools: list[Tool]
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
    sources: Sources = field(default_factory=Sources)

    def source(self, request: Request) -> str:
        return self.sources.hash(classes(request.design)) if request.design else ""

    def pipeline(self, request: Request) -> Pipeline:
        """Yields each task that the row needs, is sent its record, and returns the row."""
        row = request.columns | {"tools": {"amaranth": amaranth.__version__}}
        if request.design is None:
            return complete(request.columns)
        task, record = self.verify_task(request.design), None
        while True:
            record = yield replace(
                task, label=f"{request.design}" + f" on {request.target.name}" * bool(record)
            )
            row = merged(row, task, record)
            if record.status != "ok" or task.stage == request.stage:
                return complete(row)
            following = self._vivado_task if request.target.part else self._open_task
            task, versions = following(request, task, record)
            task = replace(task, netlist=record.netlist)
            row["tools"] = row["tools"] | versions

    def verify_task(self, design: Design) -> Task:
        owners = classes(design)
        source, params = self.sources.hash(owners), design.params | {"n": design.n}
        users = [cls for cls in owners if "__reference__" in vars(cls)]
        files = {str(file): file.read_bytes() for cls in users for file in self.sources.files(cls)}
        placeless = {
            key: str(v).rpartition(":")[2] if is_file_reference(v) else v for key, v in params.items()
        }
        key = _key(
            type(design).__name__,
            placeless,
            source,
            self.sources.verifier_hash,
            self.simulator,
            YOSYS.version,
        )
        request = {"reference": design.reference, "params": params, "files": files, "source": source}
        return Task(
            key, "verify", design.n, stages.verify, (request | {"simulator": self.simulator},), [YOSYS]
        )

    def _open_task(self, request: Request, before: Task, record: Record) -> tuple[Task, dict[str, str]]:
        target, chosen = request.target, request.columns["options"]
        arguments: tuple[Any, ...]
        function: stages.Stage
        if before.stage == "verify":
            stage, function, tool = "synth", stages.synthesize, Tool("yosys", self.native)
            settings: Any = synthesis.script(target, options.settings("synth", chosen))
            size, arguments = record.values["netlist_bytes"], (target, chosen, tool)
        else:
            stage, function, tool = "route", stages.route, Tool(f"nextpnr-{target.family}", self.native)
            settings = nextpnr.arguments(target, options.settings("route", chosen), request.columns["seed"])
            size, arguments = (
                record.values["luts"] + record.values["ffs"],
                (record.values, target, settings, tool),
            )
        key = _key(stage, record.netlist, settings, tool.version, _FLOW_REVISION)
        return Task(key, stage, size, function, arguments, [tool], producer=before.key), {
            tool.name: tool.version
        }

    def _vivado_task(self, request: Request, before: Task, record: Record) -> tuple[Task, dict[str, str]]:
        from fastinv.flows.vivado import version

        chosen = request.columns["options"]
        arguments = (request.target.part, chosen, request.stage == "route")
        settings = options.settings("vivado", chosen).model_dump()
        key = _key("vivado", record.netlist, arguments, settings, version(), YOSYS.version, _FLOW_REVISION)
        size = record.values["netlist_bytes"]
        task = Task(key, request.stage, size, stages.vivado, arguments, [YOSYS], producer=before.key)
        return task, {"vivado": version()}


def merged(row: Row, task: Task, record: Record) -> Row:
    """`row` after one more stage."""
    usage = {f"{task.stage}_seconds": record.seconds, f"{task.stage}_peak_mb": record.peak_mb}
    values = {key: value for key, value in record.values.items() if key != "netlist_bytes"}
    return row | values | usage | {"stage": task.stage, "status": record.status, "log": record.log}
