"""A file's text, whatever its encoding and line ends."""

import math
import re
from pathlib import Path

from charset_normalizer import from_bytes

from fastinv.core import InputError

# A short table of numbers looks like no language. So few encodings compete, and valid UTF-8 always wins.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "latin_1"]


def read_text(path: Path, limit: int) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1) if path.stat().st_size <= limit else None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if content is None or len(content) > limit:
        raise InputError(f"{path} is larger than the limit of {limit >> 20} MiB")
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise InputError(f"{path} is a spreadsheet or an archive, not text; save it as CSV")
    readings = from_bytes(content, cp_isolation=_ENCODINGS, threshold=math.inf)  # the likeliest first
    text = str(min(readings, key=lambda each: each.encoding != "utf_8" or b"\0" in content))
    if "\0" in text[:1024]:
        raise InputError(f"{path} is not text, or is cut off: it holds zero bytes")
    return re.sub(r"\r(\r?\n)?", "\n", text.lstrip("\ufeff").rstrip("\x1a"))
