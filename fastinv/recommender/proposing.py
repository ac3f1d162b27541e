"""Which points `recommend --measure` tries, and in what order."""

import math
from collections.abc import Iterator
from contextlib import suppress

from fastinv.analysis.candidates import UNWIPED
from fastinv.analysis.fronts import declared, pareto
from fastinv.analysis.naming import UNBLINDED
from fastinv.core import Design, Proposal, Unsupported, plugins, registry
from fastinv.core.registry import design_class
from fastinv.results.columns import COLUMNS
from fastinv.results.rows import Row, derived
from fastinv.runner.plan import design_columns
from fastinv.targets import Target

from .requirements import Requirements

_OPTIMISTIC_MHZ = 1000  # assumed before routing, so that no point that might meet the deadline is left out


def proposed(wanted: Requirements, target: Target) -> list[Design]:
    """The designs' proposals that may meet the requirements, most promising first.

    The smallest comes before all others, so that even a short budget yields a core. Points whose design gives
    no estimate of their size come last.
    """
    points = [p for p in _estimates(wanted, target) if wanted.admits(p) and wanted.takes_modulus(p)]
    if not wanted.blind and not declared(wanted.job).usually_blinded:  # a blinded core could not win
        points = [point for point in points if not point["blinded"]]
    speed = "interval" if wanted.aim == "throughput" or "min_throughput" in wanted.limits else "cycles"
    by_aim = {"area-time": ["area", speed], "area": ["area"], "latency": ["cycles"], "throughput": [speed]}
    factors = by_aim[wanted.aim]
    unsized = [point for point in points if point["luts"] is None]
    sized = sorted((p for p in points if p["luts"]), key=lambda p: math.prod(p[name] for name in factors))
    if not sized:
        return [point["point"] for point in unsized]
    may_fit = [point for point in sized if _may_fit(point, wanted)]
    front = [point for point in may_fit if point in pareto(may_fit, ("area", speed))]
    smallest = min(may_fit or sized, key=lambda point: point["area"])
    designs = [point["point"] for point in (smallest, *front, *may_fit, *unsized)]
    if front and wanted.modulus and "fixed_modulus" in (best := front[0]["point"]).params:
        with suppress(Unsupported):
            designs.insert(2, registry.design(best, fixed_modulus=wanted.modulus))
    return list({str(design): design for design in designs}.values())


def _may_fit(point: Row, wanted: Requirements) -> bool:
    """A limit on a figure that is not estimated, such as flip-flops, is checked after synthesis."""
    return not any(map(math.isfinite, wanted.missed_limits(point).values()))


def _estimates(wanted: Requirements, target: Target) -> Iterator[Row]:
    most_luts = min(wanted.limits.get(name, math.inf) for name in ("max_luts", "max_area"))
    asked = {"zeroize": wanted.zeroize or UNWIPED not in wanted.allow, "curve": wanted.curve}
    asked |= {"blind": wanted.blind or UNBLINDED not in wanted.allow}
    for cls in plugins.every("design", design_class).values():
        if wanted.is_served_by(cls.job.name):
            settings = {k: v for k, v in asked.items() if k in cls.model_fields and v is not None}
            for proposal in cls.proposals(wanted.n, target.fabric, most_luts if target.weights else math.inf):
                with suppress(Unsupported):
                    yield _estimate(cls(n=wanted.n, **proposal.params | settings), proposal, wanted, target)


def _estimate(design: Design, proposal: Proposal, wanted: Requirements, target: Target) -> Row:
    """A row of what the design claims about itself. Verification checks the claims later."""
    wipes = bool(design.params.get("zeroize"))
    row: Row = dict.fromkeys(COLUMNS) | design_columns(design) | {"point": design}
    row |= {"constant_time": not design.variable_time, "zeroized": wipes}
    if (luts := proposal.luts) is None:
        return row
    # Counting the cycles of a wipe would mean building the hardware, which is too slow for an estimate.
    unwiped = registry.design(design, zeroize=False) if wipes else design
    cycles = unwiped.timing().cycles
    row |= {"cycles": cycles, "interval": unwiped.interval_after(cycles) or cycles}
    row |= {"luts": luts, "dsps": proposal.dsps, "brams": proposal.brams}
    row |= {"area": target.weights.area(luts, 0, proposal.dsps, proposal.brams) if target.weights else luts}
    return derived(row | {"fmax_mhz": wanted.clock_mhz or _OPTIMISTIC_MHZ})
