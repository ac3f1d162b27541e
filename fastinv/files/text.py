"""A file's text, whatever its encoding and line ends."""

import codecs
from pathlib import Path

from fastinv.core import InputError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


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
    try:
        text = _decode(content)
    except UnicodeError as error:
        raise InputError(f"{path} is not text, or is cut off: {error}") from None
    if "\0" in text:
        raise InputError(f"{path} is not text: it holds zero bytes")
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def _decode(content: bytes) -> str:
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return content.decode(encoding)
    if 0 in content[:2]:  # UTF-16 with no mark: every other byte of ASCII is zero
        return content.decode("utf-16-le" if content[0] else "utf-16-be")
    try:
        return content.decode("utf-8")
    except UnicodeDecodeError:
        return content.decode("cp1252")  # what Windows calls ANSI
