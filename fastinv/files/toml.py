"""TOML, with the slips that have only one reading put right."""

import re
import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import Any

from fastinv.core import InputError

from .text import read_text

_STRING_OR_COMMENT = re.compile(r"""("(?:[^"\\\n]|\\.)*"|'[^'\n]*'|#.*)""")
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
    """A first line that is no TOML and does not start with one of `keys` is taken for a title."""
    text = read_text(path, limit)
    try:
        return _parse(path, text)
    except InputError:
        return _parse(path, _repaired(text, keys))


def _parse(path: Path, text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise InputError(f"{path}: lists or tables are nested too deeply") from None
    except ValueError as error:
        number = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(number[1]) - 1].strip() if number else ""
        bare = re.search(r"= *\[? *([a-zA-Z]|\d+\^)", line)
        hint = "; names and forms such as 2^255-19 go in quotes" if bare else ""
        raise InputError(f"{path}: not valid TOML: {error}{f': {line[:80]}' * bool(line)}{hint}") from None


def _repaired(text: str, keys: Collection[str]) -> str:
    if (title := re.match(r"\s*(\w+)[^=\[\n]*\n", text)) and title[1].lower() not in keys:
        text = "\n" * title[0].count("\n") + text[title.end() :]
    pieces = _STRING_OR_COMMENT.split(text)
    text = "".join(piece if odd % 2 else piece.translate(_TYPOGRAPHY) for odd, piece in enumerate(pieces))
    strings = (found for found in _STRING_OR_COMMENT.findall(text) if found[0] != "#")
    masked = _STRING_OR_COMMENT.sub(lambda found: "" if found[0][0] == "#" else "\0", text)
    for pattern, replacement in _REPAIRS:
        masked = re.sub(pattern, replacement, masked)
    return re.sub("\0", lambda _: next(strings), masked)
