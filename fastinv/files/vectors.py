"""Vector files: JSON, or CSV with a header."""

import csv
import io
import json
import operator
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fastinv.core import Design, InputError, Job, Values
from fastinv.core.errors import shorten
from fastinv.core.limits import MAX_NUMBER_BITS, MAX_VECTORS_BYTES
from fastinv.core.numbers import compact, parse_number

from .text import read_text

_Fields = list[tuple[str, Any]]
_FLAGS = dict.fromkeys(("true", "1", "yes"), True) | dict.fromkeys(("false", "0", "no"), False)


@dataclass(frozen=True)
class Case:
    place: str  # where it was written, for messages
    inputs: Values
    outputs: Values  # expected, as plain values
    error: bool | None = None  # expected, if the case says

    def operands_for(self, design: Design) -> Values:
        try:
            return design.checked(self.inputs)
        except InputError as error:
            raise InputError(f"{self.place}: {error}") from None


class _Object(list[tuple[str, Any]]):
    """A JSON object as its pairs, so that a repeated key is seen."""


class _Digits(str):
    """A JSON number, kept as text so that nothing is rounded."""


def read_vectors(path: Path, job: Job) -> list[Case]:
    text = read_text(path, MAX_VECTORS_BYTES)
    is_json = path.suffix.lower() == ".json" or re.match(r'\s*(\{\s*["}]|\[\s*[\]{])', text)
    records = list(_json_records(path, text) if is_json else _csv_records(path, text, job))
    _refuse_bare_hex(records, job)
    return [case_from(fields, job, place) for place, fields in records]


def case_from(fields: Iterable[tuple[str, Any]], job: Job, place: str) -> Case:
    """A case from names and values as they were written. Names that the job does not know are ignored."""
    found: dict[str, Any] = {}
    for written, value in fields:
        name = _key(written)
        if name not in (*job.inputs, *job.outputs, "error") or value is None or value == "":
            continue
        try:
            parsed = _flag(value) if name == "error" else _number(value)
        except InputError as error:
            raise InputError(f"{place}: {name}: {error}") from None
        if found.setdefault(name, parsed) != parsed:
            raise InputError(f"{place}: {name} is given twice, with different values")
    inputs, outputs = ({k: found[k] for k in names if k in found} for names in (job.inputs, job.outputs))
    return Case(place, inputs, outputs, found.get("error"))


def _key(written: str) -> str:
    return written.strip().strip("\u200b\ufeff").lower()


def _number(value: Any) -> int:
    if isinstance(value, str):
        # A spreadsheet keeps a long number as text by a leading apostrophe, or as the formula ="...".
        return parse_number(re.sub(r"""^\s*(?:'|=")(.*?)"?\s*$""", r"\1", value))
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise InputError(f"{shorten(value)} is not a whole number")
    return operator.index(value)


def _flag(value: Any) -> bool:
    if (word := str(value).strip().lower()) not in _FLAGS:
        raise InputError(f"{shorten(value)!r} is neither true nor false")
    return _FLAGS[word]


def _refuse_bare_hex(records: list[tuple[str, _Fields]], job: Job) -> None:
    """In a file of hex without 0x, a value such as 10 would be misread as decimal."""
    bare = [
        (place, _key(name), text)
        for place, fields in records
        for name, value in fields
        if _key(name) in (*job.operands, *job.outputs) and type(value) is str
        if re.fullmatch(r"[0-9a-f]+", text := compact(value))
    ]
    lettered = next((each for each in bare if not each[2].isdigit()), None)
    digits = next((each for each in bare if each[2].isdigit() and len(each[2].lstrip("0")) > 1), None)
    if lettered and digits:
        raise InputError(
            f"{digits[0]}: {digits[1]} = {shorten(digits[2])} could be decimal or hex, because "
            f"{lettered[0]} has {lettered[1]} = {shorten(lettered[2])}, which is hex without 0x; "
            "write 0x in front of every hex number"
        )


def _json_records(path: Path, text: str) -> Iterator[tuple[str, _Fields]]:
    try:
        document = json.loads(text, object_pairs_hook=_Object, parse_int=_Digits, parse_float=_Digits)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: not valid JSON: {error.msg}") from None
    except RecursionError:
        raise InputError(f"{path}: the JSON is nested too deeply") from None
    if isinstance(document, _Object):
        lists = [value for key, value in document if _key(key) == "cases"]
        document = lists[0] if len(lists) == 1 else None
    if type(document) is not list:
        raise InputError(f'{path}: expected a list of cases, or an object with one list named "cases"')
    for number, case in enumerate(document, 1):
        if not isinstance(case, _Object):
            raise InputError(f'{path}, case {number}: expected an object such as {{"m": "0x7", "x": "0x3"}}')
        yield f"{path}, case {number}", case


def _csv_records(path: Path, text: str, job: Job) -> Iterator[tuple[str, _Fields]]:
    csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_NUMBER_BITS))
    lines = text.split("\n")
    try:
        start, delimiter, header = _find_header(path, lines, job)
        reader = csv.reader(io.StringIO("\n".join(lines[start:])), delimiter=delimiter, skipinitialspace=True)
        for row in reader:
            cells, place = [cell.strip() for cell in row], f"{path}, line {start + reader.line_num}"
            if not any(cells) or cells[0].startswith("#") or list(map(_key, cells)) == header:
                continue
            if any(cells[len(header) :]):
                raise InputError(
                    f"{place}: {len(cells)} values stand under a header of {len(header)} columns"
                )
            yield place, list(zip(header, cells, strict=False))
    except csv.Error as error:
        raise InputError(f"{path}: not valid CSV: {error}") from None


def _find_header(path: Path, lines: list[str], job: Job) -> tuple[int, str, list[str]]:
    """The number, delimiter and names of the first line that names the job's inputs."""
    needed = set(job.inputs) - {"m"}  # a design with a fixed modulus needs no m
    for number, line in enumerate(lines[:1000], 1):
        for delimiter in ",;\t|":
            names = [
                _key(name)
                for name in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            ]
            if needed <= set(names):
                return number, delimiter, names
    raise InputError(f"{path}: no header line names the columns {', '.join(job.inputs)} of job {job.name}")
