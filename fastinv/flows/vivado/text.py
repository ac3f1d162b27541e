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


def cut_off(where: str) -> InputError:
    return InputError(f"the report is cut off: {where}")
