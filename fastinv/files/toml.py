"""TOML, with the slips that have only one reading put right."""

import logging
import re
import tomllib
from collections.abc import Collection
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from fastinv.core import InputError

from .text import read_text

_MAX_DEPTH = 32  # of keys, tables and lists: tomllib's time and memory are quadratic in a key's dots
_STRING = r"""(?<!\\)"(?:[^"\\\n]|\\.)*+"|'[^'\n]*'"""
_DEEP_KEY = re.compile(rf"(?:\.[ \t]*+(?:[\w-]++|{_STRING})[ \t]*+){{{_MAX_DEPTH}}}")
_STRING_OR_COMMENT = re.compile(f"({_STRING}|#.*)")
_TYPOGRAPHY = str.maketrans("\u201c\u201d\u201e\u2018\u2019\u00a0\u202f\u2009", '"""\'\'   ')
_REPAIRS = (
    (r"\b0X(?=[0-9a-fA-F])", "0x"),
    (r"(?i)\b(true|false)\b", lambda word: word[0].lower()),
    (r"(?m);(?=\s*$)", ""),
    (r";", ","),
    # Digits in groups. In a list, 128 256 may lack a comma, so only a leading zero joins groups there.
    (r"(?m)(= *)(\d{1,3}(?: \d{3})+|0x\w+(?: [0-9a-fA-F]+)+)(?= *$)", lambda m: m[1] + m[2].replace(" ", "")),
    (r"(?<=\d) (?=0\d\d\b)", ""),
    # `inverter.q` beside `inverter` is one key, where TOML would see a table in place of a value.
    (r"(?m)^([ \t]*)(\w+(?:\.\w+)+)(?= *=)", r'\1"\2"'),
)


def read_toml(path: Path, limit: int, keys: Collection[str]) -> dict[str, Any]:
    """A first line of prose is a title, unless it starts with `word:` or much like one of `keys`."""
    text = read_text(path, limit)
    title = re.match(r"\s*+(?![\w.-]++\s*+:)((\w++)[^=\[\n]*)\n", text)
    if title and not get_close_matches(title[2].lower(), keys, cutoff=0.8):
        logging.getLogger("fastinv").warning("%s: %r is taken for a title", path, title[1][:80])
        text = text[: title.start(1)] + text[title.end(1) :]
    try:
        return _parse(path, text)
    except InputError:
        return _parse(path, _repaired(text))


def _parse(path: Path, text: str) -> dict[str, Any]:
    try:
        if not _DEEP_KEY.search(text) and not _is_deeper(document := tomllib.loads(text), _MAX_DEPTH):
            return document
    except RecursionError:
        pass
    except ValueError as error:
        number = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(number[1]) - 1].strip()[:80] if number else ""
        bare = re.search(r"= *\[? *([a-zA-Z]|\d+\^)", line)
        hint = "; names and forms such as 2^255-19 go in quotes" if bare else ""
        raise InputError(f"{path}: not valid TOML: {error}{f': {line}' * bool(line)}{hint}") from None
    raise InputError(f"{path}: keys, tables or lists are nested deeper than the limit of {_MAX_DEPTH}")


def _is_deeper(value: Any, depth: int) -> bool:
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return depth < 0 or any(_is_deeper(each, depth - 1) for each in inner)


def _repaired(text: str) -> str:
    pieces = _STRING_OR_COMMENT.split(text)
    text = "".join(piece if odd % 2 else piece.translate(_TYPOGRAPHY) for odd, piece in enumerate(pieces))
    strings = (found for found in _STRING_OR_COMMENT.findall(text) if found[0] != "#")
    masked = _STRING_OR_COMMENT.sub(lambda found: "" if found[0][0] == "#" else "\0", text)
    for pattern, replacement in _REPAIRS:
        masked = re.sub(pattern, replacement, masked)
    return re.sub("\0", lambda _: next(strings, "\0"), masked)
