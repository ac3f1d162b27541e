"""What has been measured on the very netlist that is exported."""

import json
from collections import defaultdict
from functools import cache
from pathlib import Path
from statistics import median
from typing import Any

from fastinv.analysis.sources import load
from fastinv.core.folders import shipped
from fastinv.results.frames import result_rows
from fastinv.results.rows import Row

from .naming import target_without_folder

_FIGURES = ("luts", "ffs", "dsps", "brams", "area", "fmax_mhz")


def candidates(results: str | Path | None) -> dict[str, list[Row]]:
    """Rows by their source, which is named without a path."""
    own = {} if results is None else {"the results given at export": result_rows(load(results, history=True))}
    return own | {"the results shipped with fastinv": _shipped()}


@cache
def _shipped() -> list[Row]:
    return result_rows(load()) if shipped("reports").is_dir() else []


def measurements(sources: dict[str, list[Row]], netlist_hash: str) -> list[dict[str, Any]]:
    """An entry for each source, target and set of options, at its furthest stage; medians over seeds."""
    groups: dict[tuple[str, str, str], list[Row]] = defaultdict(list)
    for source, rows in sources.items():
        for row in rows:
            if row["netlist_hash"] == netlist_hash and row["status"] == "ok" and row["area"] is not None:
                groups[source, row["target"], json.dumps(row["options"], sort_keys=True)].append(row)
    entries = []
    for (source, _, _), rows in groups.items():
        rows = [row for row in rows if row["stage"] == "route"] or rows
        by_seed = {row["seed"]: row for row in sorted(rows, key=lambda row: bool(row["current"]))}
        latest, entry = [*by_seed.values()][-1], dict[str, Any](source=source)
        entry |= {key: latest[key] for key in ("target", "options", "stage", "timing_source", "area_unit")}
        entry["target"] = target_without_folder(entry["target"])
        for name in _FIGURES:
            values = [row[name] for row in by_seed.values() if row[name] is not None]
            entry[name] = median(values) if values else None
        entries.append(entry | {"seeds": sorted(filter(None, by_seed)), "tools": latest["tools"] or {}})
    return entries
