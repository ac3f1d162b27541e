"""The weights that a user gives for area, and how a front's area was counted, in words."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from math import isclose

from fastinv.results.rows import Row
from fastinv.targets import Weights
from fastinv.targets.catalogue import describing
from fastinv.targets.xilinx import Xilinx

from .fronts import Group

Weighting = Weights | Mapping[str, float] | None


def given_weights(weights: Weighting) -> dict[str, float]:
    return asdict(weights) if isinstance(weights, Weights) else dict(weights or {})


def area_note(group: Group, weights: Weighting = None) -> str:
    """The target's weights, with the overrides in `weights` that the rows were loaded with."""
    own = (describing(group.target) or Xilinx).weights
    if group.area_unit != "LUT":
        return f"Area is that of the cells, in {group.area_unit}; no weights apply."
    if own is None:
        return "Area is as the target reports it; no weights apply."
    used = replace(own, **given_weights(weights))
    # Rows do not record their weights, and may have been saved with others.
    if not all(_follows(point, used) for point in group.points):
        return f"Area is as the rows give it, which is not always {_formula(used)}."
    changed = [f"{name}={value:g}" for name, value in asdict(own).items() if value != getattr(used, name)]
    whose = f"; the target's own weights have {', '.join(changed)}" if changed else ", the target's weights"
    return f"Area = {_formula(used)}{whose}."


def _follows(point: Row, weights: Weights) -> bool:
    counts = [point[name] for name in ("luts", "ffs", "dsps", "brams")]
    counts.append(point["half_brams"] or 0)
    return None not in counts and isclose(point["area"], weights.area(*counts), rel_tol=1e-3)


def _formula(weights: Weights) -> str:
    ffs = "FFs" if weights.ffs_per_lut == 1 else f"FFs / {weights.ffs_per_lut:g}"
    half = f" ({weights.half_bram:g} per half block)" if weights.half_bram else ""
    return f"max(LUTs, {ffs}) + {weights.dsp:g} per DSP + {weights.bram:g} per block RAM{half}"
