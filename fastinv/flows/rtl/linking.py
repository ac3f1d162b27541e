"""Joining users' RTL to a netlist."""

import re
from pathlib import Path

from fastinv.core import Design, InputError, VerilogDesign

from .. import yosys


def verilog_sources(design: Design) -> list[Path]:
    own = design.source_files() if isinstance(design, VerilogDesign) else []
    return own + [file for inner in design.parts.values() for file in verilog_sources(inner)]


def link(design: Design, text: str) -> str:
    if not (sources := verilog_sources(design)):
        return text
    files: dict[str, bytes] = {}
    for path in sources:
        if not re.fullmatch(r"\w[\w.+-]*", name := path.name, re.ASCII):
            name = f"source{len(files)}{path.suffix}"  # a file name must not be read as Yosys commands
        try:
            content = path.read_bytes().removeprefix(b"\xef\xbb\xbf")
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}") from None
        if files.setdefault(name, content) != content:
            raise InputError(f"two different Verilog sources are named {name}")
    reads = "".join(
        f"read_verilog -defer {'-sv' * name.endswith('.sv')} {name}; " for name in files if name.endswith("v")
    )
    return yosys.convert(text, f"{reads}{yosys.FLATTEN}; write_rtlil -readable out", files)
