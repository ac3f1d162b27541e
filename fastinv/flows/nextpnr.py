"""Placement and routing with nextpnr."""

import json
import re
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

from .measurement import Measurement, StageFailure
from .options import RouteOptions
from .targets import Target
from .tools import Tool

_PINS = {
    "ecp5": ["--lpf-allow-unconstrained"],
    "ice40": ["--pcf-allow-unconstrained"],
    "nexus": [],
}
_NO_ROOM = re.compile(r"Unable to place cell|Unable to find legal placement|Failed to expand region|no BELs")


def arguments(target: Target, options: RouteOptions, seed: int) -> list[str]:
    # Nexus's own default, router2, fails on the route from the clock source to its buffer.
    router = options.router or ("router1" if target.family == "nexus" else None)
    chosen = {"--placer": options.placer, "--router": router, "--freq": options.freq, "--seed": seed}
    return [
        *target.device,
        *_PINS[target.family],
        *(word for flag, value in chosen.items() if value is not None for word in (flag, str(value))),
        *["--tmg-ripup"] * options.tmg_ripup,
        *("--timing-allow-fail", "--json", "top.json", "--report", "report.json"),
    ]


def route(
    netlist: str, synthesized: Measurement, target: Target, command: list[str], nextpnr: Tool, folder: Path
) -> Measurement:
    """`synthesized` with the routed Fmax, and with the LUTs that packing adds to carry chains."""
    (folder / "top.json").write_text(netlist, encoding="utf-8")
    try:
        nextpnr.run(command + ["--threads", "1"] * nextpnr.native, folder)
    except StageFailure as failure:
        raise _no_fit((folder / "tool.log").read_text(errors="replace"), target) or failure from None
    try:
        report = json.loads((folder / "report.json").read_bytes())
        luts = _luts(target.family, report, (folder / "tool.log").read_text(errors="replace"))
        clocks = [clock["achieved"] for clock in report["fmax"].values()]
    except (OSError, ValueError, KeyError) as error:
        raise StageFailure("tool_error", f"nextpnr's report is missing or cut off: {error!r}") from None
    if not clocks:
        raise StageFailure("tool_error", "nextpnr found no path from register to register, and so no Fmax")
    path = _critical_path(report, json.loads(netlist)["modules"]["top"])
    return replace(synthesized, luts=luts, fmax_mhz=min(clocks), timing_source="routed", critical_path=path)


def _no_fit(log: str, target: Target) -> StageFailure | None:
    usage = re.findall(r"(\w+): +(\d+)/ *(\d+) +\d+%", log)
    if over := [f"{used} {kind} of {room}" for kind, used, room in usage if int(used) > int(room)]:
        return StageFailure("no_fit", f"needs {', '.join(over)} on {target.name}")
    errors = [line for line in log.splitlines() if line.startswith("ERROR") and _NO_ROOM.search(line)]
    return StageFailure("no_fit", f"no room on {target.name}: {errors[0][:200]}") if errors else None


def _luts(family: str, report: dict[str, Any], log: str) -> int:
    used = {kind: entry["used"] for kind, entry in report["utilization"].items()}
    if family == "ecp5":
        return int(used["TRELLIS_COMB"])  # with the two LUTs that each RAM write port blocks
    if family == "nexus":
        return int(used["OXIDE_COMB"] + 2 * used["RAMW"])
    if not (plain_registers := re.search(r"(\d+) LCs used as DFF only", log)):
        raise ValueError("no count of logic cells")
    return int(used["ICESTORM_LC"]) - int(plain_registers[1])


def _critical_path(report: dict[str, Any], module: dict[str, Any]) -> list[str]:
    """The named signals along the slowest path; a run of bits of one signal stands once."""
    paths = [each["path"] for each in report["critical_paths"] if "<async>" not in (each["from"], each["to"])]
    slowest: list[Any] = max(paths, key=lambda path: sum(step["delay"] for step in path), default=[])
    nets = [step["net"] for step in slowest if "net" in step]
    if slowest:
        nets.append(_endpoint(slowest[-1]["to"]["cell"], module))
    named = [net for net in nets if "$" not in net]
    return [next(run) for _, run in groupby(named, key=lambda net: net.partition("[")[0])]


def _endpoint(packed_name: str, module: dict[str, Any]) -> str:
    """The register or memory where a path ends. Packing keeps a cell's name as the start of the new one."""
    name = max(
        (each for each in module["cells"] if packed_name.startswith(each)), key=len, default=packed_name
    )
    if name.startswith("$harness$"):
        return "{}[{}]".format(*name.split("$")[2:])
    bits = module["cells"].get(name, {}).get("connections", {})
    if "O" in bits:  # an iCE40 flip-flop takes the name of the LUT that feeds it
        fed = (c["connections"] for c in module["cells"].values() if c["connections"].get("D") == bits["O"])
        bits = next(fed, {})
    for signal, net in module["netnames"].items():
        if "Q" in bits and "$" not in signal and bits["Q"][0] in net["bits"]:
            return f"{signal}[{net['bits'].index(bits['Q'][0])}]" if len(net["bits"]) > 1 else signal
    return name
