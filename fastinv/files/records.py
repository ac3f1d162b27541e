"""The forms of vector files. Each gives records of names and values as they were written."""

import csv
import io
import json
import logging
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from fastinv.core import InputError
from fastinv.core.errors import shorten
from fastinv.core.limits import MAX_NUMBER_BITS

_ASSIGNMENT = re.compile(r"(\w[\w .^()-]*+)=(.*)")
_COMMENT = ("#", ";", "//")


class Record(NamedTuple):
    place: str  # for messages
    fields: list[tuple[str, Any]]
    section: str = ""


class Digits(str):
    """A JSON number, kept as text so that nothing is rounded."""


class _Object(list[tuple[str, Any]]):
    """A JSON object as its pairs, so that a repeated key is seen."""


def key(written: str) -> str:
    return written.strip().strip("\u200b\ufeff").lower()


def is_json(path: Path, text: str) -> bool:
    return path.suffix.lower() == ".json" or bool(re.match(r'\s*(\{\s*["}]|\[\s*[\]{])', text))


def from_json(path: Path, text: str) -> Iterator[Record]:
    try:
        document = json.loads(text, object_pairs_hook=_Object, parse_int=Digits, parse_float=Digits)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: not valid JSON: {error.msg}") from None
    except RecursionError:
        raise InputError(f"{path}: the JSON is nested too deeply") from None
    if isinstance(document, _Object):
        lists = [value for name, value in document if key(name) == "cases"]
        document = lists[0] if len(lists) == 1 else None
    if type(document) is not list:
        raise InputError(f'{path}: expected a list of cases, or an object with one list named "cases"')
    for number, case in enumerate(document, 1):
        if not isinstance(case, _Object):
            raise InputError(f'{path}, case {number}: expected an object such as {{"m": "0x7", "x": "0x3"}}')
        yield Record(f"{path}, case {number}", case)


def is_assignments(lines: list[str]) -> bool:
    content = [
        line for each in lines[:1000] if (line := each.strip()) and not line.startswith((*_COMMENT, "["))
    ]
    return 2 * sum(bool(_ASSIGNMENT.match(line)) for line in content) > len(content)


def from_assignments(path: Path, lines: list[str]) -> list[Record]:
    """`Key = value` lines. A record ends at a blank line, a `[section]`, or its own first key."""
    records: list[Record] = []
    section, is_open = "", False
    for number, (line, following) in enumerate(zip(map(str.strip, lines), [*lines[1:], ""], strict=True), 1):
        if line.startswith(_COMMENT):
            continue
        if not line or (line[0] == "[" and "]" in line):
            section, is_open = line[1:].partition("]")[0].strip() if line else section, False
        elif found := _ASSIGNMENT.match(line):
            name, value = found[1].strip(), re.split(r"\s#", found[2].strip())[0].strip().strip('"')
            if not is_open or name == records[-1].fields[0][0]:
                records.append(Record(f"{path}, line {number}", [], section))
            records[-1].fields.append((name, value))
            is_open = True
        elif records or _ASSIGNMENT.match(following.strip()):  # what stands apart at the top is a title
            raise InputError(f"{path}, line {number}: {shorten(line)!r} is not of the form Key = value")
    return records


def is_calls(text: str) -> bool:
    return bool(re.search(r'(?m)^\w++:"[^"\n]*+":', text))


def from_calls(path: Path, lines: list[str]) -> Iterator[Record]:
    """Mbed TLS's `function:"3":"b"` below a description. The first argument is named `function.1`."""
    for number, line in enumerate(lines, 1):
        function, *arguments = line.strip().split(":")
        if arguments and function.isidentifier() and function != "depends_on" and arguments[0][:1] != " ":
            fields = [(f"{function}.{i}", each.strip('"') or "0") for i, each in enumerate(arguments, 1)]
            yield Record(f"{path}, line {number}", fields)


def from_table(path: Path, lines: list[str], needed: Collection[str], missing: str) -> Iterator[Record]:
    """The rows below the first line that names the `needed` columns. `missing` is the error if none does."""
    csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_NUMBER_BITS))
    commented, row = [], [""]
    try:
        if not (found := next(_headers(lines, needed), None)):
            raise InputError(f"{path}: {missing}")
        start, delimiter, header = found
        body = io.StringIO("\n".join([*lines[start:], "", ""]))
        reader, line = csv.reader(body, delimiter=delimiter, skipinitialspace=True), start + 1
        for row in reader:
            cells, place = [cell.strip() for cell in row], f"{path}, line {line}"
            line = start + reader.line_num + 1
            if not any(cells) or list(map(key, cells)) == header:
                continue
            is_full = len(cells) >= len(header)
            if cells[0].startswith("#") and not is_error_cell(cells[0], is_full):
                commented += [place] * (is_full and any(cell[:1].isdigit() for cell in cells))
            elif any(cells[len(header) :]):
                raise InputError(
                    f"{place}: {len(cells)} values stand under a header of {len(header)} columns"
                )
            else:
                yield Record(place, list(zip(header, cells, strict=False)))
    except csv.Error as error:
        raise InputError(f"{path}: not valid CSV: {error}") from None
    if row:  # the empty last line has become part of a cell
        raise InputError(f"{place}: a quote is never closed")
    if commented:
        more = f", and so are {len(commented) - 1:,} more" * (len(commented) > 1)
        logging.getLogger("fastinv").warning(
            "%s starts with #, and is taken for a comment%s", commented[0], more
        )


def is_error_cell(cell: str, in_full_row: bool = True) -> bool:
    """A spreadsheet's #VALUE!, #N/A, #WERT!, #NV or #####: in any language, they have no small letter."""
    shouted = bool(re.match(r"#[^\s\d]", cell)) and cell == cell.upper()
    return shouted and (in_full_row or cell[-1] in "!?" or "/" in cell)


def _headers(lines: list[str], needed: Collection[str]) -> Iterator[tuple[int, str, list[str]]]:
    for number, line in enumerate(lines[:1000], 1):
        for delimiter in ",;\t|":
            names = list(map(key, next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])))
            if set(needed) <= set(names):
                yield number, delimiter, names
