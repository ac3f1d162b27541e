"""The registered targets, by name."""

import re
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from fastinv.core import plugins
from fastinv.core.errors import unknown

from .target import Capacity, Target
from .xilinx import Xilinx

DEFAULT_TARGET = "ecp5-85k"


@cache
def registered() -> dict[str, Target | type[Target]]:
    return plugins.every("target", lambda name: plugins.load("target", name))


def target(name: str, folder: Path = Path()) -> Target:
    entry, colon, argument = name.strip().partition(":")
    found = registered().get(entry.lower())
    if found is None or isinstance(found, type) != bool(colon):
        known = (f"{k}:{v.argument}" if isinstance(v, type) else k for k, v in registered().items())
        raise unknown("target", name, known)
    return found.named(argument, folder) if isinstance(found, type) else found


def part(name: str) -> tuple[Target, Capacity | None] | None:
    """The target that speaks for a part such as xc7a35t, or for a family, and what the part holds."""
    plain = re.sub(r"[\W_]", "", name.lower().replace("+", "plus"))
    devices = (each for each in registered().values() if isinstance(each, Target))
    known = ((each, pattern, capacity) for each in devices for pattern, capacity in each.parts.items())
    return next(((each, capacity) for each, pattern, capacity in known if re.fullmatch(pattern, plain)), None)


def weighed(row: dict[str, Any], **overrides: float) -> dict[str, Any]:
    """A row's `area` and its unit. The papers' devices are not registered, and are all Xilinx."""
    family = registered().get(row["target"].partition(":")[0], Xilinx)
    resources = [row.get(name) for name in ("luts", "ffs", "dsps", "brams")]
    if family.weights is None or None in resources:
        return {"area_unit": family.area_unit} if row.get("area") is not None else {}
    area = replace(family.weights, **overrides).area(*resources, row.get("half_brams") or 0)  # type: ignore
    return {"area": area, "area_unit": family.area_unit}
