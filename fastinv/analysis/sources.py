"""Reading results: from a sweep's folder, a JSON file, or the package itself."""

import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import fields
from itertools import count
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from fastinv.core.errors import FastinvError, InputError, unknown
from fastinv.core.folders import shipped
from fastinv.results import frames
from fastinv.results.frames import completed, identity, result_rows
from fastinv.results.rows import Row, derived
from fastinv.results.store import FILE_NAME, read_rows
from fastinv.targets import Weights
from fastinv.targets.catalogue import weighed

from .weighting import Weighting, given_weights

Source = str | PathLike[str] | pd.DataFrame | None
JSON_NAME = "results.json"


def frame(rows: Iterable[Mapping[str, Any]], weights: Weighting = None) -> pd.DataFrame:
    """A DataFrame of result rows, with a column for each parameter beside `params`.

    `weights` recomputes `area` and `atp`: a `Weights`, or some of its fields, as in `{"dsp": 100}`.
    """
    overrides = given_weights(weights)
    known = [field.name for field in fields(Weights)]
    for name, value in overrides.items():
        if name not in known:
            raise unknown("weight", name, known)
        if not isinstance(value, int | float) or not 0 <= value < math.inf:
            raise InputError(f"weight {name}={value!r} must be a number, 0 or more")
    if overrides.get("ffs_per_lut") == 0:
        raise InputError("weight ffs_per_lut must be above 0")
    if overrides:
        rows = [derived(row | weighed(row, **overrides)) for row in map(completed, rows, count(1))]
    return frames.frame(rows)


def load(
    source: Source = None, *, experiment: str | None = None, history: bool = False, weights: Weighting = None
) -> pd.DataFrame:
    """The rows of a results folder, of a `results.json` or its folder, or else those shipped with fastinv.

    `experiment` keeps the rows of one experiment, and `history` adds those that a later run replaced.
    """
    if isinstance(source, pd.DataFrame):
        if experiment is not None:
            raise InputError("a DataFrame does not record experiments; select one when you load the folder")
        return frame(result_rows(source), weights)
    rows = _shipped(experiment) if source is None else _read(Path(source).expanduser(), experiment, history)
    return frame([row for row in rows if history or row.get("current") is not False], weights)


def _read(path: Path, experiment: str | None, history: bool) -> list[Row]:
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    folder = path.parent if path.name == FILE_NAME else path
    file = path / JSON_NAME if path.is_dir() else path
    if (folder / FILE_NAME).exists() or not file.exists():
        return read_rows(folder, experiment=experiment, history=history)
    if experiment is not None:
        raise InputError(f"{file} does not record experiments; only a sweep's own folder does")
    return _read_json(file)


def _read_json(file: Path) -> list[Row]:
    try:
        rows = json.loads(file.read_bytes())
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}") from None
    except ValueError as error:
        raise InputError(f"{file} is not JSON: {error}") from None
    if not isinstance(rows, list):
        raise InputError(f"{file} must hold a list of rows, as `fastinv results --format json` prints")
    try:
        return [completed(row, place) for place, row in enumerate(rows, 1)]
    except InputError as error:
        raise InputError(f"{file}: {error}") from None


def _shipped(experiment: str | None) -> list[Row]:
    files = {file.parent.name: file for file in sorted(shipped("reports").glob(f"*/{JSON_NAME}"))}
    if not files:
        raise FastinvError("this installation ships no results; name the --out folder of a sweep")
    if experiment is not None:
        if experiment not in files:
            raise unknown("shipped experiment", experiment, files)
        return _read_json(files[experiment])
    # Reports share points, and a row that came twice would count twice in a median.
    rows = [row for file in files.values() for row in _read_json(file)]
    return list({(identity(r), r["netlist_hash"], r["seed"], r["stage"]): r for r in rows}.values())
