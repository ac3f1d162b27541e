"""Result rows as a DataFrame, and back as plain values."""

import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import asdict, fields, replace
from typing import Any

import pandas as pd

from fastinv.core.errors import InputError, shorten, unknown
from fastinv.flows.targets import TARGETS, XILINX, Weights
from fastinv.runner.columns import COLUMNS

Row = dict[str, Any]
Weighting = Weights | Mapping[str, float] | None

# What `medians`, `front` and `recommend` add to a row.
DERIVED = ("seeds", "fmax_min_mhz", "fmax_max_mhz", "fronts", "fits", "pick", "notes", "export")
_REQUIRED = ("design", "job", "n", "target", "status")
_COUNTS: tuple[str, ...] = ("n", "seed", "seeds", "scale_bits", "cycles", "max_cycles", "compute_cycles")
_COUNTS += ("luts", "ffs", "dsps", "half_brams", "slices")
_REALS = ("brams", "area", "fmax_mhz", "time_us", "atp", "fmax_min_mhz", "fmax_max_mhz")
_FLAGS = ("sound", "constant_time", "current")
_KINDS: dict[str, tuple[Any, str]] = {
    **dict.fromkeys(_COUNTS + _REALS, (int | float, "a number")),
    **dict.fromkeys(_FLAGS, (bool, "true or false")),
    **dict.fromkeys(("params", "options", "tools"), (dict, "an object")),
    **dict.fromkeys(("design", "reference", "job", "target", "status", "timing_source"), (str, "text")),
}


def frame(rows: Iterable[Mapping[str, Any]], weights: Weighting = None) -> pd.DataFrame:
    """A DataFrame of result rows, with a column for each parameter beside `params`.

    `weights` recomputes `area` and `atp`: a `Weights`, or some of its fields, as in `{"dsp": 100}`.
    """
    complete = [_complete(row, place) for place, row in enumerate(rows, 1)]
    overrides = _overrides(weights)
    for row in complete:
        _derive(row, overrides)
    parameters = dict.fromkeys(column_of(name) for row in complete for name in row["params"])
    own = list(COLUMNS)
    split = own.index("params") + 1
    names = dict.fromkeys([*own[:split], *parameters, *own[split:], *(k for row in complete for k in row)])
    for row in complete:
        row |= {column_of(name): value for name, value in row["params"].items()}
    columns = {name: [row.get(name) for row in complete] for name in names}
    return pd.DataFrame({name: pd.Series(v, dtype=_dtype(name, v)) for name, v in columns.items()})


def column_of(parameter: str) -> str:
    """A parameter's column, which steps aside where a result column has its name."""
    return f"params.{parameter}" if parameter in COLUMNS or parameter in DERIVED else parameter


def records(df: pd.DataFrame) -> list[Row]:
    """Any DataFrame as dicts of plain Python values, with None for null."""
    columns = {str(name): [_plain(value) for value in column.tolist()] for name, column in df.items()}
    return [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]


def result_rows(df: pd.DataFrame) -> list[Row]:
    """The rows of a DataFrame that must hold results."""
    if not isinstance(df, pd.DataFrame):
        raise InputError(f"expected a DataFrame, as fastinv.load gives, not {type(df).__name__}")
    if missing := [name for name in (*_REQUIRED, "params") if name not in df]:
        raise InputError(f"the DataFrame lacks the result columns {', '.join(missing)}")
    return [_complete(row, place) for place, row in enumerate(records(df), 1)]


def reframe(rows: list[Row], like: pd.DataFrame, *added: str) -> pd.DataFrame:
    """`rows` with at least the columns of `like` and `added`, also when there is no row."""
    result = frame(rows)
    return result.reindex(columns=list(dict.fromkeys([*like.columns, *result.columns, *added])))


def identity(row: Row) -> tuple[Any, ...]:
    """What makes a point the same point from one seed, stage or results folder to the next."""
    settings = json.dumps([row["params"], row["options"] or {}], sort_keys=True)
    return row["design"], row["n"], settings, row["target"]


def check_numeric(df: pd.DataFrame, columns: Iterable[str]) -> None:
    numeric = [str(name) for name, column in df.items() if pd.api.types.is_numeric_dtype(column)]
    for name in columns:
        if name not in numeric:
            raise unknown("numeric column", name, numeric)


def _complete(row: object, place: int) -> Row:
    if not isinstance(row, Mapping):
        raise InputError(f"row {place} is not an object")
    complete = dict.fromkeys(COLUMNS) | {key: _plain(value) for key, value in row.items()}
    for name in _REQUIRED:
        if complete[name] is None:
            raise InputError(f"row {place} has no {name}")
    for name, (kind, wanted) in _KINDS.items():
        if (value := complete.get(name)) is not None and not isinstance(value, kind):
            raise InputError(f"row {place}: {name} is {shorten(repr(value))}, not {wanted}")
    return complete | {"params": complete["params"] or {}}


def _overrides(weights: Weighting) -> dict[str, float]:
    overrides = asdict(weights) if isinstance(weights, Weights) else dict(weights or {})
    known = [field.name for field in fields(Weights)]
    for name, value in overrides.items():
        if name not in known:
            raise unknown("weight", name, known)
        if not isinstance(value, int | float) or not 0 <= value < math.inf:
            raise InputError(f"weight {name}={value!r} must be a number, 0 or more")
    if overrides.get("ffs_per_lut") == 0:
        raise InputError("weight ffs_per_lut must be above 0")
    return overrides


def _derive(row: Row, overrides: dict[str, float]) -> None:
    """Fill in `area`, `time_us` and `atp` where their inputs were measured."""
    resources = [row[name] for name in ("luts", "ffs", "dsps", "brams")]
    if overrides and None not in resources:
        # Vivado's parts and the papers' devices are all Xilinx.
        usual = TARGETS[row["target"]].weights if row["target"] in TARGETS else XILINX
        row["area"] = replace(usual, **overrides).area(*[*resources, row["half_brams"] or 0])
        row["atp"] = None
    if row["time_us"] is None and row["cycles"] is not None and row["fmax_mhz"]:
        row["time_us"] = row["cycles"] / row["fmax_mhz"]
    if row["atp"] is None and row["area"] is not None and row["time_us"] is not None:
        row["atp"] = row["area"] * row["time_us"]


def _dtype(name: str, values: list[Any]) -> Any:
    """Whole numbers and truth values keep their kind beside nulls, where pandas would make them floats."""
    present = [value for value in values if value is not None]
    kinds = {type(value) for value in present}
    if name in _REALS or (name.endswith(("_seconds", "_mb")) and name in COLUMNS):
        return float
    if name in _FLAGS or kinds == {bool}:
        return "boolean"
    if name in _COUNTS or (kinds and kinds <= {int, float} and max(map(abs, present)) < 2**63):
        counts = name in _COUNTS or kinds == {int}
        return "Int64" if counts and all(value == int(value) for value in present) else float
    return None if kinds == {str} else object


def _plain(value: Any) -> Any:
    if value is pd.NA or value is pd.NaT:
        return None
    if hasattr(value, "item"):
        value = value.tolist()
    return None if isinstance(value, float) and not math.isfinite(value) else value
