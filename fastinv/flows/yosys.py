"""Yosys as a converter between netlist formats."""

import re
from collections.abc import Mapping

from .process import work_folder
from .tools import YOSYS

FLATTEN = "hierarchy -check -top top; proc -norom; flatten -noscopeinfo"
_MEMORY = re.compile(r"^(  reg \[\d+:0\] (\S+ ?)) \[(\d+):0\];$", re.M)


def convert(rtlil: str, script: str, files: Mapping[str, bytes] | None = None) -> str:
    """Read `rtlil`, run `script` beside `files`, and return what it wrote to the file `out`."""
    with work_folder() as folder:
        for name, content in {"top.il": rtlil.encode(), **(files or {})}.items():
            (folder / name).write_bytes(content)
        YOSYS.run(["-q", "-p", f"read_rtlil top.il; {script}"], folder)
        return (folder / "out").read_text(encoding="utf-8")


def to_verilog(rtlil: str, module: str = "top") -> str:
    """One flat Verilog module named `module`, which must be a plain identifier.

    Processes become continuous assignments, since an `always @*` block may never start in an event
    simulator, and undefined initial values become zero.
    """
    tidy = "opt_expr; opt_clean; memory_collect; setundef -zero -params"
    rename = f"rename top {module};" if module != "top" else ""
    return _MEMORY.sub(_filled, convert(rtlil, f"{FLATTEN}; {tidy}; {rename} write_verilog -noattr out"))


def _filled(memory: re.Match[str]) -> str:
    """In simulation alone, a memory fills its address space: a read past its end would spread X."""
    declaration, name, depth = memory[1], memory[2], int(memory[3]) + 1
    if (full := 1 << (depth - 1).bit_length()) == depth:
        return memory[0]
    zeros = "".join(f"    {name}[{address}] = 0;\n" for address in range(depth, full))
    simulated = f"{declaration} [{full - 1}:0];\n  initial begin\n{zeros}  end"
    return f"`ifdef SYNTHESIS\n{memory[0]}\n`else\n{simulated}\n`endif"
