"""A family that nextpnr places and routes."""

import json
import re
from dataclasses import dataclass
from itertools import groupby
from typing import Any, ClassVar, Literal

from pydantic import BaseModel, Field

from fastinv.core.parameters import parameter
from fastinv.netlist import Netlist, Pins
from fastinv.tools.measurement import StageFailure
from fastinv.tools.programs import Tool

from .harness import HARNESS, FlipFlop, add_port_registers
from .target import Delay, Product, Work
from .yosys import YosysTarget

_NO_ROOM = re.compile(r"Unable to place cell|Unable to find legal placement|Failed to expand region|no BELs")


class RouteOptions(BaseModel, frozen=True, extra="forbid", strict=True):
    """None stands for the family's default."""

    placer: Literal["heap", "static", "sa"] | None = parameter(None, "placement algorithm")
    router: Literal["router1", "router2"] | None = parameter(None, "routing algorithm")
    timing_weight: int | None = parameter(
        None, "how much the heap placer favours slow paths", least=1, most=1000
    )
    spreading: float | None = Field(
        None, gt=0, le=1, description="how fast it spreads cells; less takes longer"
    )
    density: float | None = Field(None, gt=0, le=1, description="how full it packs a region at most")
    freq: int = parameter(300, "the clock that nextpnr aims at, in MHz", least=1, most=2000)
    tmg_ripup: bool = parameter(False, "rip up routes that miss timing")


def _slowest_path(report: dict[str, Any]) -> list[dict[str, Any]]:
    """The steps of the slowest path from register to register, in nextpnr's report."""
    paths = [p["path"] for p in report["critical_paths"] if "<async>" not in (p["from"], p["to"])]
    return max(paths, key=lambda path: sum(step["delay"] for step in path), default=[])


def _delay(step: dict[str, Any]) -> Delay:
    cell, ns = step["to"]["cell"], step["delay"]
    return Delay(cell, 0, ns) if step["type"] == "routing" else Delay(cell, ns, 0)


@dataclass(frozen=True)
class NextpnrTarget(YosysTarget):
    device: str  # nextpnr's arguments
    router: ClassVar[str]  # the program
    algorithm: ClassVar[str | None] = None  # in place of its default for `route.router`
    extra: ClassVar[str] = ""  # fastinv's, which installs the router
    flip_flop: ClassVar[FlipFlop]  # for the ports
    untimed: ClassVar[dict[str, str]] = {}  # a pattern of cell types, and the paths that Fmax leaves out
    stages = ("synth", "route")
    options = YosysTarget.options | {"route": RouteOptions}
    takes_seed = True

    def tools(self, stage: str, native: bool) -> list[Tool]:
        return [Tool(self.router, native, self.extra)] if stage == "route" else super().tools(stage, native)

    def finish(self, netlist: Netlist, work: Work) -> dict[str, Any]:
        add_port_registers(netlist, self.flip_flop)
        return {}

    def routed_luts(self, used: dict[str, int], log: str) -> int:
        """With those that packing adds to carry chains."""
        raise NotImplementedError

    def register_at(self, pins: Pins, netlist: Netlist) -> Pins:
        """The pins of the register that nextpnr names after the cell with `pins`."""
        return pins

    def arguments(self, options: RouteOptions, seed: int | None) -> list[str]:
        chosen = {"--placer": options.placer, "--router": options.router or self.algorithm}
        numbers: dict[str, Any] = {"--freq": options.freq, "--seed": seed}
        numbers |= {
            "--placer-heap-timingweight": options.timing_weight,
            "--placer-heap-alpha": options.spreading,
            "--placer-heap-beta": options.density,
        }
        return [
            *self.device.split(),
            *(word for flag, value in (chosen | numbers).items() if value for word in (flag, str(value))),
            *["--tmg-ripup"] * options.tmg_ripup,
            *("--timing-allow-fail", "--json", "top.json", "--report", "report.json"),
        ]

    def route(self, work: Work) -> Product:
        folder, command = work.folder, self.arguments(work.options["route"], work.seed)
        (folder / "top.json").write_text(work.netlist, encoding="utf-8")
        try:
            Tool(self.router, work.native).run(command + ["--threads", "1"] * work.native, folder)
        except StageFailure as failure:
            raise self._no_fit((folder / "tool.log").read_text(errors="replace")) or failure from None
        try:
            report = json.loads((folder / "report.json").read_bytes())
            used = {kind: entry["used"] for kind, entry in report["utilization"].items()}
            luts = self.routed_luts(used, (folder / "tool.log").read_text(errors="replace"))
            clocks = [clock["achieved"] for clock in report["fmax"].values()]
        except (OSError, ValueError, KeyError) as error:
            raise StageFailure("tool_error", f"nextpnr's report is missing or cut off: {error!r}") from None
        if not clocks:
            raise StageFailure(
                "tool_error", "nextpnr found no path from register to register, and so no Fmax"
            )
        netlist, slowest = Netlist.from_json(work.netlist), _slowest_path(report)
        clock = {"fmax_mhz": min(clocks), "timing_source": "routed", "remarks": self.untimed_paths(netlist)}
        values = clock | {"luts": luts, "critical_path": self._critical_path(slowest, netlist)}
        return Product(values, path=[_delay(step) for step in slowest])

    def untimed_paths(self, netlist: Netlist) -> list[str]:
        kinds = netlist.cell_counts()
        return [
            f"nextpnr does not time {paths}"
            for pattern, paths in self.untimed.items()
            if any(re.fullmatch(pattern, kind) for kind in kinds)
        ]

    def _no_fit(self, log: str) -> StageFailure | None:
        usage = re.findall(r"(\w+): +(\d+)/ *(\d+) +\d+%", log)
        if over := [f"{used} {kind} of {room}" for kind, used, room in usage if int(used) > int(room)]:
            return StageFailure("no_fit", f"needs {', '.join(over)} on {self.name}")
        errors = [line for line in log.splitlines() if line.startswith("ERROR") and _NO_ROOM.search(line)]
        return StageFailure("no_fit", f"no room on {self.name}: {errors[0][:200]}") if errors else None

    def _critical_path(self, slowest: list[dict[str, Any]], netlist: Netlist) -> list[str]:
        """The named signals along the slowest path; a run of bits of one signal stands once."""
        nets = [step["net"] for step in slowest if "net" in step]
        if slowest:
            nets.append(self._endpoint(slowest[-1]["to"]["cell"], netlist))
        named = [net for net in nets if "$" not in net]
        return [next(run) for _, run in groupby(named, key=lambda net: net.partition("[")[0])]

    def _endpoint(self, packed: str, netlist: Netlist) -> str:
        """The register or memory where a path ends. A packed cell's name starts with the old one."""
        cells = netlist.cells
        name = max((each for each in cells if packed.startswith(each)), key=len, default=packed)
        if name.startswith(HARNESS):
            return "{}[{}]".format(*name.split("$")[2:])
        pins = self.register_at(cells[name].pins if name in cells else {}, netlist)
        for signal in netlist.signals.values():
            if "Q" in pins and not signal.is_generated and pins["Q"][0] in signal.bits:
                return signal.bit_name(signal.bits.index(pins["Q"][0]))
        return name
