"""The three ways into Yosys. Each adds the files that it needs, and returns the commands that read them."""

import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from fastinv.core import InputError, ToolError

from ..measurement import StageFailure
from ..process import run_tool

_SLANG = (
    "-j 1 --single-unit --compat vcs --timescale 1ns/1ps --ignore-timing --ignore-assertions "
    "--unroll-limit 100000 --map-keyword-version 1364-2005+*.v"
)


@dataclass(frozen=True)
class Variant:
    """A user's module with values for its parameters. Only Yosys's own reader can set them afterwards."""

    module: str
    parameters: tuple[tuple[str, str, str], ...]  # as RTLIL has them: "", "signed " or "real ", name, value
    name: str  # of the elaborated module


def verilog(units: Sequence[str]) -> str:
    return "".join(f"read_verilog -defer {'-sv' * name.lower().endswith('.sv')} {name}; " for name in units)


def slang(variant: Variant, units: Sequence[str], folder: Path) -> str:
    """For packages, imports and interfaces. The values go in a file, where they cannot be commands."""
    lines = [f"--top {variant.module}"]
    for kind, name, value in variant.parameters:
        literal = value.strip('"') if kind == "real " else value
        literal = re.sub(r"^(\d+)'", r"\1'sb" if kind == "signed " else r"\1'b", literal)
        lines.append("-G " + re.sub(r"(\W)", r"\\\1", f"{name}={literal}"))
    (folder / f"{variant.name}.f").write_text("\n".join(lines), encoding="utf-8")
    return (
        f"read_slang {_SLANG} -f {variant.name}.f {' '.join(units)}; rename {variant.module} {variant.name}; "
    )


def ghdl(variant: Variant, units: Sequence[str], folder: Path) -> str:
    if not shutil.which("ghdl"):
        raise ToolError(f"{units[0]} is VHDL, which needs GHDL on PATH: apt install ghdl-mcode")
    generics = [f"-g{name}={_generic(kind, value)}" for kind, name, value in variant.parameters]
    command = ["ghdl", "--synth", "--std=08", "-fsynopsys", "-frelaxed", "--latches", "--no-formal"]
    command += ["--out=verilog", *generics, *units, "-e", variant.module]
    output = folder / f"{variant.name}.v"
    if run_tool(["sh", "-c", '"$@" > "$0"', output.name, *command], folder, name="ghdl", log="ghdl.log"):
        lines = (folder / "ghdl.log").read_text(errors="replace").splitlines()
        errors = [line for line in lines if line[:1].strip() and not re.search(":(warning|note):", line)]
        raise StageFailure("tool_error", f"ghdl: {errors[0][:400] if errors else 'failed'}")
    text = output.read_text(errors="replace")
    modules = re.findall(r"(?m)^module (\w+)", text)
    if not modules:
        raise InputError(f"ghdl gave no Verilog for {variant.module}")
    for module in modules:  # the top comes last; another variant may have the same inner ones
        name = variant.name if module == modules[-1] else f"{variant.name}_{module}"
        text = re.sub(rf"(?m)^(module |  ){module}(?= \w+ \(|$)", rf"\g<1>{name}", text)
    # GHDL tells in comments where each statement is from, and Yosys takes that as a directive.
    output.write_text(re.sub(r"(?m)^ */\* (\S+):(\d+):\d+ +\*/$", r'`line \2 "\1" 0', text), encoding="utf-8")
    return f"read_verilog {output.name}; "


def _generic(kind: str, value: str) -> str:
    """A `Const` is a vector's bits, and an integer or a text is itself."""
    width, mark, bits = value.partition("'")
    if not mark or value[0] == '"':
        return value.strip('"')
    return str(int(bits, 2) - (int(bits[0]) << int(width))) if kind == "signed " else bits
