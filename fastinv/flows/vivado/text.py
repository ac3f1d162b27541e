"""What the parsers share."""

import codecs
import re
from pathlib import Path

from fastinv.core.errors import InputError

MAX_REPORT_BYTES = 256 << 20


def read(path: Path) -> str:
    """The text of a report with Unix line ends. PowerShell redirects output as UTF-16."""
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_REPORT_BYTES + 1)
    except OSError as error:
        raise InputError(str(error.strerror)) from None
    if len(raw) > MAX_REPORT_BYTES:
        raise InputError(f"the file is above the limit of {MAX_REPORT_BYTES >> 20} MiB for a report")
    wide = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return re.sub(r"\r+\n?", "\n", raw.decode("utf-16" if wide else "utf-8-sig", errors="replace"))


def identity(text: str) -> str | None:
    """The release and build that a report's header, a log's banner or `vivado -version` names."""
    found = re.search(r"vivado v\.?(\d{4}\.\S+).*?\bBuild (\d+)", text, re.I | re.S)
    return f"Vivado {found[1]} build {found[2]}" if found else None


def cut_off(where: str) -> InputError:
    return InputError(f"the report is cut off: {where}")
