"""Measures one point as a sweep does, and sorts what the tools report by module and source line."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from fastinv.core import Design, InputError, registry
from fastinv.core.design import arguments
from fastinv.netlist import Netlist
from fastinv.netlist.elaboration import elaborate
from fastinv.targets import Delay, Product, Target, Work, catalogue, options
from fastinv.targets.harness import HARNESS
from fastinv.targets.vivado.target import Vivado
from fastinv.tools.process import work_folder

from .explanation import Explanation, PathStep, Resources
from .origins import Origin, cell_origins

_PACKING = "(added by packing)"  # nextpnr spends LUTs to enter and leave carry chains
_PORT = Origin("(port)", None)  # every port is timed as if it had a register outside


def explain(
    design: str | Design, /, *, target: str = "ecp5-85k", seed: int = 1, **params: Any
) -> Explanation:
    """Synthesize a point, route it if the target has a router, and say where its area, period and cycles go.

    `params` may hold tool options, such as `synth.nodsp`. The point is not verified.
    """
    (point, chosen), device = read_point(design, params), catalogue.target(target)
    if isinstance(device, Vivado):
        raise InputError(f"explain needs a target that Yosys synthesizes, and {device.name} is not one")

    rtlil = elaborate(point, with_source_lines=True)
    with work_folder() as folder:
        products = _run_stages(device, rtlil, options.settings(chosen, device), seed, folder)
    first, last = products[0], products[-1]
    row = {name: value for each in products for name, value in each.values.items()}
    remarks = [remark for each in products for remark in each.values.get("remarks", ())]

    modules, path = {}, []
    if netlist := first.synthesized:
        origins = cell_origins(rtlil, netlist)
        modules, path = _resources(device, netlist, origins), _steps(last.path, origins)
        if added := row.get("luts", 0) - first.values.get("luts", 0):
            modules[_PACKING] = {"luts": added}
    else:
        remarks.append("there is no netlist of the whole core, and so no area by module")
    if not path:
        remarks.append(f"no tool gives this core's critical path on {device.name}")
    if row.get("timing_source") == "estimated":
        remarks.append("the clock is an estimate from the cells' delays, and is not routed")

    return Explanation(
        point=arguments(point.name, point.n, point.params | chosen),
        target=device.name,
        figures=_figures(point, device, row),
        modules=modules,
        path=path,
        signals=row.get("critical_path", []),
        busy_cycles=point.busy_cycles,
        remarks=remarks,
    )


def read_point(design: str | Design, params: Mapping[str, Any]) -> tuple[Design, dict[str, Any]]:
    """The design, and the tool options that were among its parameters."""
    chosen = {x: options.checked(x, params[x]) for x in params if x.partition(".")[0] in options.groups()}
    return registry.design(design, **{x: params[x] for x in params if x not in chosen}), chosen


def _run_stages(
    device: Target, rtlil: str, settings: dict[str, Any], seed: int, folder: Path
) -> list[Product]:
    netlist, products = rtlil, []
    for stage in device.stages:
        products.append(getattr(device, stage)(Work(netlist, settings, seed, native=False, folder=folder)))
        netlist = products[-1].netlist
    return products


def _figures(point: Design, device: Target, row: dict[str, Any]) -> dict[str, float]:
    figures = _numbers(row | catalogue.weighed(row | {"target": device.name}))
    if point.has_model:
        figures["cycles"] = point.timing().cycles
        if "fmax_mhz" in figures:
            figures["time_us"] = figures["cycles"] / figures["fmax_mhz"]
            figures["atp"] = figures["time_us"] * figures["area"]
    return figures


def _resources(device: Target, netlist: Netlist, origins: Mapping[str, Origin]) -> dict[str, Resources]:
    cells: dict[str, Counter[str]] = defaultdict(Counter)
    for name, cell in netlist.cells.items():
        if not name.startswith(HARNESS):
            cells[origins[name].module][cell.type] += 1
    return {module: _numbers(device.count(cells[module])) for module in sorted(cells)}


def _numbers(columns: Mapping[str, Any]) -> dict[str, float]:
    return {name: value for name, value in columns.items() if type(value) in (int, float)}


def _steps(path: Sequence[Delay], origins: Mapping[str, Origin]) -> list[PathStep]:
    def origin(cell: str) -> Origin | None:
        if cell.startswith(HARNESS):
            return _PORT
        return origins.get(max(filter(cell.startswith, origins), key=len, default=""))

    # A cell that packing added belongs with the one before it.
    placed: list[tuple[Origin, Delay]] = []
    for delay in path:
        placed.append((origin(delay.cell) or (placed[-1][0] if placed else _PORT), delay))

    steps = []
    for (module, source), run in groupby(placed, key=lambda pair: pair[0]):
        cells, logic, routing = zip(*(delay for _, delay in run), strict=True)
        steps.append(
            PathStep(module, source, len(set(cells)), sum(logic), None if None in routing else sum(routing))
        )
    return steps
