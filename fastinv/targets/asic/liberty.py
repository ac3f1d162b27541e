"""What the flow needs to know of a Liberty file. Yosys, ABC and OpenSTA read the rest themselves."""

import gzip
import re
import zlib
from dataclasses import dataclass, field
from fnmatch import fnmatch
from functools import lru_cache
from pathlib import Path

from fastinv.core.errors import InputError
from fastinv.core.hashing import digest
from fastinv.core.limits import MAX_LIBERTY_BYTES

UNUSED = ("*lpflow*", "*probe*")  # cells for power gating and test, which would map as ordinary gates
_BUFFER = re.compile(r"\w+")
_NAND2 = re.compile(r"!\(\w+[ &*]+\w+\)|\(\w+[ &*]+\w+\)'|\(?!\w+\)? *[|+] *\(?!\w+\)?|\w+' *[|+] *\w+'")


@dataclass(frozen=True)
class Library:
    """Its `repr` is part of a stage's key, and names the content alone."""

    content_hash: str
    areas: dict[str, float] = field(repr=False, compare=False)  # of each cell, in um²
    flip_flops: frozenset[str] = field(repr=False, compare=False)
    nand2_area: float = field(repr=False, compare=False)  # one gate equivalent
    buffer: str = field(repr=False, compare=False)  # the smallest, which stands for a flip-flop's output
    packed: bytes = field(repr=False, compare=False)  # it travels to the workers

    @property
    def text(self) -> bytes:
        return zlib.decompress(self.packed)


def read_library(path: Path) -> Library:
    try:
        with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rb") as file:
            content = file.read(MAX_LIBERTY_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from None
    if len(content) > MAX_LIBERTY_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_LIBERTY_BYTES >> 20} MiB")
    return _parsed(path, content)


@lru_cache(4)  # each grid of an experiment names it again
def _parsed(path: Path, content: bytes) -> Library:
    text = re.sub(r"/\*.*?\*/", "", content.decode("latin-1"), flags=re.S)
    head, *pieces = re.split(r'\bcell\s*\(\s*"?([\w.]+)"?\s*\)', text)
    if not re.search(r"\blibrary\s*\(", head):
        raise InputError(f"{path} is not a Liberty file: it starts no library")
    if text.count("{") != text.count("}"):
        raise InputError(f"{path} is cut off: its braces do not close")

    areas, flip_flops, gates = {}, set(), {}
    for name, body in zip(pieces[::2], pieces[1::2], strict=True):
        if area := re.search(r'\barea\s*:\s*"?([\d.]+(?:[eE][-+]?\d+)?)', body):
            areas[name] = float(area[1])
        functions = re.findall(r'\bfunction\s*:\s*"([^"]*)"', body)
        if re.search(r"\bff\s*\(", body):
            flip_flops.add(name)
        plain = not re.search(r"\b(ff|latch|three_state|statetable)\b", body)
        if area and plain and len(functions) == 1 and not any(fnmatch(name, each) for each in UNUSED):
            gates[name] = functions[0].strip()

    def smallest(kind: str, function: re.Pattern[str]) -> str:
        matching = [k for k, v in gates.items() if function.fullmatch(v) or function.fullmatch(v[1:-1])]
        if not matching or not flip_flops:
            raise InputError(f"{path} has no {kind if flip_flops else 'flip-flop'}, which mapping needs")
        return min(matching, key=areas.__getitem__)

    nand2, buffer = smallest("two-input NAND", _NAND2), smallest("buffer", _BUFFER)
    packed = zlib.compress(content, 1)
    return Library(digest(content)[:16], areas, frozenset(flip_flops), areas[nand2], buffer, packed)
