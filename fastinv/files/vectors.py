"""Cases of a job, from the records of a vector file."""

import logging
import operator
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fastinv.core import InputError, Job, Values
from fastinv.core.errors import shorten, unknown
from fastinv.core.limits import MAX_VECTORS_BYTES
from fastinv.core.numbers import compact, parse_number

from . import records
from .records import Digits, Record, key
from .text import read_text

_FLAGS = dict.fromkeys(("true", "1", "yes"), True) | dict.fromkeys(("false", "0", "no"), False)
_BARE_HEX = re.compile(r"([-+]?)([0-9a-f]+)")


@dataclass(frozen=True)
class Case:
    place: str  # where it was written, for messages
    inputs: Values
    outputs: Values  # expected, as plain values
    error: bool | None = None  # expected, if the case says


class Spelling:
    """How cases of `job` are written: with the keys in `columns`, and numbers in `radix`."""

    def __init__(
        self, job: Job, columns: Mapping[str, str] | str | None = None, radix: int | None = None
    ) -> None:
        if radix not in (None, 10, 16):
            raise InputError(f"the radix must be 10 or 16, not {shorten(radix)}")
        self.job, self.radix = job, radix
        self.columns = _columns(columns or {})
        known = (*job.inputs, *job.outputs, "error")
        for name in self.columns.keys() - known:
            raise InputError(f"columns: {unknown(f'value of job {job.name}', name, known)}")
        self.keys = {name: name for name in known if name not in self.columns.values()} | self.columns
        self.inputs = {self.keys[name] for name in job.inputs if name in self.keys}
        self.needed = {self.keys.get(name, name) for name in job.inputs if name != "m"}  # m may be built in
        self.results = set(self.keys.values()) - self.inputs

    def values(self, fields: Iterable[tuple[str, Any]]) -> Iterator[tuple[str, Any]]:
        """The fields that the job knows, under its own names."""
        for written, value in fields:
            if value is not None and value != "":
                yield from ((name, value) for name, each in self.keys.items() if each == key(written))

    def case(self, fields: Iterable[tuple[str, Any]], place: str) -> Case:
        job, found = self.job, dict[str, Any]()
        for name, value in self.values(fields):
            try:
                parsed = _flag(value) if name == "error" else self._number(value)
            except InputError as error:
                raise InputError(f"{place}: {name}: {error}") from None
            if found.setdefault(name, parsed) != parsed:
                raise InputError(f"{place}: {name} is given twice, with different values")
        inputs, outputs = ({k: found[k] for k in names if k in found} for names in (job.inputs, job.outputs))
        says_none = job.zero_means_none and outputs and not any(outputs.values())
        return Case(place, inputs, outputs, found.get("error", True if says_none else None))

    def _number(self, value: Any) -> int:
        if not isinstance(value, str):
            if isinstance(value, bool) or not hasattr(value, "__index__"):
                raise InputError(f"{shorten(value)} is not a whole number")
            return operator.index(value)
        if records.is_error_cell(value):
            raise InputError(f"{shorten(value)!r} is a spreadsheet's error, not a number")
        # A spreadsheet keeps a long number as text by a leading apostrophe, or as the formula ="...".
        text = value.strip().removeprefix("'").removeprefix('="').removesuffix('"' * ('="' in value))
        if self.radix == 16 and not isinstance(value, Digits):
            if bare := _BARE_HEX.fullmatch(compact(text)):
                return parse_number(f"{bare[1]}0x{bare[2]}")
            if re.search(r"[\^*]", text):
                raise InputError(f"{shorten(text)!r} has two readings with radix 16; write it out in hex")
        return parse_number(text)


def read_vectors(
    path: Path, job: Job, columns: Mapping[str, str] | str | None = None, radix: int | None = None
) -> list[Case]:
    spelling, text = Spelling(job, columns, radix), read_text(path, MAX_VECTORS_BYTES)
    lines, is_mixed = text.split("\n"), False
    if records.is_json(path, text):
        found = list(records.from_json(path, text))
    elif is_mixed := records.is_assignments(lines):
        found = [_qualified(record, spelling) for record in records.from_assignments(path, lines)]
    elif is_mixed := records.is_calls(text):
        found = list(records.from_calls(path, lines))
    else:
        names = ", ".join(spelling.keys.get(name, name) for name in job.inputs)
        missing = f"no header line names the columns {names} of job {job.name}; --columns takes other names"
        found = list(records.from_table(path, lines, spelling.needed, missing))
    present = {key(name) for record in found for name, _ in record.fields}
    for name, written in spelling.columns.items():
        if found and written not in present:
            raise InputError(f"{path}: columns: {name}: {_unknown_key(written, present)}")
    if is_mixed:
        if absent := spelling.needed - present:
            raise InputError(f"{path}: {_unknown_key(min(absent), present)}; --columns takes other names")
        found = list(_of_this_job(path, found, spelling))
    if radix is None:
        _refuse_bare_hex(found, spelling)
    return [spelling.case(record.fields, record.place) for record in found]


def _columns(given: Mapping[str, str] | str) -> dict[str, str]:
    pairs = (
        [each.split("=") for each in given.strip(", ").split(",")]
        if isinstance(given, str)
        else given.items()
    )
    columns = {key(pair[0]): key(pair[1]) for pair in pairs if len(pair) == 2 and key(pair[1])}
    if len(columns) < len(pairs):
        raise InputError(f"columns: {shorten(given)!r} is not of the form x=A,m=M, with each name once")
    return columns


def _unknown_key(written: str, present: set[str]) -> str:
    return f"no record has the key {shorten(written)} (there are {shorten(', '.join(sorted(present)), 200)})"


def _qualified(record: Record, spelling: Spelling) -> Record:
    """With the keys that `columns` names as `section.key`, and the value of a `[Key = value]`."""
    fields = [
        (full if key(full := f"{record.section}.{name}") in spelling.columns.values() else name, value)
        for name, value in record.fields
    ]
    name, _, value = record.section.partition("=")
    given = key(name) in spelling.inputs - {key(each) for each, _ in fields} and value
    return record._replace(fields=[*fields, (name, value.strip())] if given else fields)


def _of_this_job(path: Path, found: list[Record], spelling: Spelling) -> Iterator[Record]:
    """Libraries name a record's operation by the key of its result, and share the keys of the operands."""
    keys = [{key(name) for name, _ in record.fields} for record in found]
    usual = spelling.inputs.union(*(each for each in keys if each & spelling.results))
    has_results, others = bool(usual & spelling.results), Counter[str]()
    shared = Record("", [])  # operands that stand once, above the records that use them
    for record, own, following in zip(found, keys, [*keys[1:], spelling.inputs], strict=True):
        inputs = own & spelling.inputs
        if own & spelling.results or (inputs >= spelling.needed and (own <= usual or not has_results)):
            inherited = [each for each in shared.fields if key(each[0]) in spelling.inputs - own]
            yield record._replace(fields=record.fields + inherited * (shared.section == record.section))
        elif inputs and not inputs & following and following & spelling.inputs:
            shared = record
        elif inputs and own <= usual:
            yield record  # cut short, which the job will say
        elif own != {"title"}:
            others[next((n for n, _ in record.fields if key(n) not in usual), "").removesuffix(".1")] += 1
    if others:
        kinds = shorten(", ".join(f"{count} {name}" for name, count in others.most_common()), 200)
        logging.getLogger("fastinv").warning(
            "%s: %d of its %d records are of other operations: %s", path, others.total(), len(found), kinds
        )


def _flag(value: Any) -> bool:
    if (word := str(value).strip().lower()) not in _FLAGS:
        raise InputError(f"{shorten(value)!r} is neither true nor false")
    return _FLAGS[word]


def _refuse_bare_hex(found: list[Record], spelling: Spelling) -> None:
    """In a file of hex without 0x, a value such as 10 would be misread as decimal."""
    bare = [
        (record.place, name, match[2])
        for record in found
        for name, value in spelling.values(record.fields)
        if name in (*spelling.job.operands, *spelling.job.outputs) and type(value) is str
        if (match := _BARE_HEX.fullmatch(compact(value)))
    ]
    if lettered := next((each for each in bare if not each[2].isdigit()), None):
        place, name, text = lettered
        cause = f"{place}: {name}: {shorten(text)!r} is not decimal"
        if digits := next(
            (each for each in bare if each[2].isdigit() and len(each[2].lstrip("0")) > 1), None
        ):
            cause = (
                f"{digits[0]}: {digits[1]} = {shorten(digits[2])} could be decimal or hex, because "
                f"{place} has {name} = {shorten(text)}, which is hex without 0x"
            )
        raise InputError(f"{cause}; give --radix 16, or write 0x in front of every hex number")
