"""Result rows: their derived columns, their order, and which of them are current."""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from .columns import COLUMNS, METRICS
from .stages import rank

Row = dict[str, Any]

TRANSIENT = ("timeout", "tool_error")  # statuses that say nothing about the design
_FORMULAS = [(name, each.formula, each.inputs) for name, each in METRICS.items() if each.formula]


def complete(values: Row) -> Row:
    return derived(dict.fromkeys(COLUMNS) | values | {"current": True})


def derived(row: Row, *, afresh: bool = True) -> Row:
    """`row` with each metric that has a formula, where its inputs were measured."""
    for name, formula, inputs in _FORMULAS:
        if (afresh or row[name] is None) and None not in (values := [row[each] for each in inputs]):
            with suppress(ZeroDivisionError):
                row[name] = formula(*values)
    return row


def point_of(row: Row) -> str:
    return json.dumps([row[key] for key in ("reference", "n", "params", "target", "options")], sort_keys=True)


def identity(row: Row) -> str:
    """What two rows share when one can replace the other."""
    return f"{point_of(row)} {row['seed']}"


def in_order(rows: Iterable[Row]) -> list[Row]:
    """An order that does not depend on which row finished first."""

    def place(row: Row) -> tuple[Any, ...]:
        settings = sorted((row["params"] | row["options"]).items())
        values = [(key, 0, v) if isinstance(v, int | float) else (key, 1, str(v)) for key, v in settings]
        return row["job"], row["n"], row["target"], row["design"], row["reference"], values, row["seed"] or 0

    return sorted(rows, key=place)


def stamp(source: str, files: Mapping[str, str | None]) -> str:
    """What the store keeps beside a row: the hash of its design's source, and of other files that it read."""
    return f"{source} {json.dumps(files, sort_keys=True)}" if files else source


def current_rows(stored: list[tuple[str, Row]], *, history: bool) -> list[Row]:
    """From (stamp, row) pairs, oldest first: those from the latest of each file, one per identity."""
    rests_on = [_versions(source, row) for source, row in stored]
    latest = {place: version for versions in rests_on for place, version in versions.items()}
    best: dict[str, Row] = {}
    for versions, (_, row) in zip(rests_on, stored, strict=True):
        if versions.items() <= latest.items():
            held = best.get(key := identity(row))
            best[key] = held if held and _outranks(held, row) else row
    # A row that was never meant to be routed has no seed, and gives way to the point's routed rows.
    routed = {point_of(row) for row in best.values() if row["seed"] is not None and row["luts"] is not None}
    current = {id(row) for row in best.values() if row["seed"] is not None or point_of(row) not in routed}
    rows = (dict.fromkeys(COLUMNS) | row | {"current": id(row) in current} for _, row in stored)
    return in_order(row for row in rows if history or row["current"])


def _versions(stamped: str, row: Row) -> dict[tuple[str, ...], str | None]:
    source, _, files = stamped.partition(" ")
    versions = {"": source} | json.loads(files or "{}") if source else {}  # a skipped point has no source
    return {(*_lineage(row), file): version for file, version in versions.items()}


def _lineage(row: Row) -> tuple[str, ...]:
    """The designs whose source a row rests on: its own and those it contains."""
    parts = sorted({key.rpartition(".")[0] for key in row["params"] if "." in key})
    return row["reference"], *(str(row["params"].get(part)) for part in parts)


def _outranks(older: Row, newer: Row) -> bool:
    """A good row is not hidden by a later run that failed by accident, or that asked for less."""
    if older["status"] != "ok":
        return False
    return newer["status"] in TRANSIENT or (
        newer["status"] == "ok" and rank(newer["stage"]) < rank(older["stage"])
    )
