"""Standard cells of any Liberty library, as `asic:<files>`: mapped by Yosys and ABC, and not laid out."""

import shutil
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, Field

from fastinv.core.errors import InputError
from fastinv.core.parameters import parameter
from fastinv.netlist import Netlist
from fastinv.netlist.memories import has_ram, preloaded_rams
from fastinv.tools.measurement import StageFailure
from fastinv.tools.programs import Tool

from ..target import Product, Target, Work
from . import timing
from .liberty import Library, read_library

# Where to get the libraries that the built-in experiments name. fastinv ships none.
_DOWNLOADS = {"sky130hd_tt.lib.gz": "https://github.com/parallaxsw/OpenSTA/tree/master/examples"}


class AsicOptions(BaseModel, frozen=True, extra="forbid", strict=True):
    period_ns: float | None = Field(
        None, gt=0, le=1e4, description="the clock period to map for; by default, the shortest possible"
    )
    adder: Literal["brent-kung", "sklansky", "han-carlson", "kogge-stone"] = parameter(
        "brent-kung", "the carry tree of every adder"
    )


@dataclass(frozen=True)
class Asic(Target):
    library: Library
    options = {"asic": AsicOptions}
    area_unit = "um2"
    argument = "<Liberty files>"

    @classmethod
    def named(cls, argument: str, folder: Path) -> Self:
        """`argument` is a file, or several with commas between them."""
        names = [argument] if (folder / argument.strip()).is_file() else argument.split(",")
        paths = [_locate(Path(name.strip()).expanduser(), folder) for name in names if name.strip()]
        if not paths:
            raise InputError("the target asic: needs a Liberty file, as in asic:cells.lib")
        return cls(f"asic:{','.join(path.name for path in paths)}", read_library(paths))

    def tools(self, stage: str, native: bool) -> list[Tool]:
        yosys = Tool("yosys", native)
        return [yosys, timing.OPENSTA] if shutil.which(timing.OPENSTA.name) else [yosys]

    def synth(self, work: Work) -> Product:
        if rams := preloaded_rams(work.netlist):
            raise StageFailure(
                "no_fit",
                f"the core needs the initial contents of the RAM {rams[0]}, and standard cells have none",
            )
        files = [f"cells{index}.lib" for index in range(len(self.library.files))]
        netlist = self._map(work, files)
        cells = netlist.cell_counts()
        if timing.OPENSTA in self.tools("synth", work.native):
            clock = timing.by_opensta(netlist, self.library, files, work.folder)
        else:
            clock = timing.by_abc(work.folder)

        remarks = ["before layout: no wires and no clock tree", *clock.values["remarks"]]
        if any(self.library.cells[kind].asynchronous_pins for kind in cells):
            remarks.append("the asynchronous reset has no buffer tree, and is not timed")
        if has_ram(work.netlist):
            remarks.append("memories are flip-flops")
        facts = {
            "timing_source": "estimated",
            "remarks": remarks,
            "tools": {"library": self.library.content_hash},
        }
        return replace(clock, values=clock.values | self.count(cells) | facts, synthesized=netlist)

    def count(self, cells: Counter[str]) -> dict[str, Any]:
        used = [(self.library.cells[kind], number) for kind, number in cells.items()]
        area = sum(cell.area * number for cell, number in used)
        flip_flops = sum(number for cell, number in used if cell.function is None)
        return {"area": area, "gates": area / self.library.nand2_area, "ffs": flip_flops}

    def _map(self, work: Work, files: Sequence[str]) -> Netlist:
        """The core in the library's cells. The library is written to the work folder as `files`."""
        folder, options = work.folder, work.options["asic"]
        parts = dict(zip(files, self.library.files, strict=True))
        for name, part in parts.items():
            (folder / name).write_bytes(part.text)
        (folder / "top.il").write_text(work.netlist, encoding="utf-8")
        # Without a driver of finite strength, ABC lets one flip-flop drive hundreds of pins.
        (folder / "ports.constr").write_text(f"set_driving_cell {self.library.buffer}\nset_load 5\n")
        (folder / "map.abc").write_text(_abc_script(options.period_ns))
        adders = "" if options.adder == "brent-kung" else f"-extra-map +/choices/{options.adder}.v"
        flip_flops = " ".join(f"-liberty {name}" for name, part in parts.items() if part.has_flip_flops)
        gates = " ".join(f"-liberty {name}" for name, part in parts.items() if part.gate_functions)
        commands = (
            "read_rtlil top.il; hierarchy -top top; proc",
            "setattr -unset init",  # a chip has no initial values, so no optimisation may rely on them
            f"synth -flatten -noabc -top top {adders}",
            "setattr -unset init; dfflegalize -cell $_DFF_P_ x -cell $_DFF_P??_ x",
            f"dfflibmap {flip_flops}",
            f"abc {gates} -constr ports.constr -script map.abc",
            *(f"read_liberty -lib {name}" for name in files),  # for the directions of the pins
            "setundef -zero top; delete t:$scopeinfo; opt_clean",
            "select top; write_json -selected mapped.json",
        )
        Tool("yosys", work.native).run(["-p", "; ".join(commands)], folder)
        netlist = Netlist.from_json((folder / "mapped.json").read_bytes())
        if unmapped := sorted({cell.type for cell in netlist.cells.values()} - self.library.cells.keys()):
            raise StageFailure("tool_error", f"mapping left cells of type {unmapped[0]}, of unknown area")
        return netlist


def _locate(path: Path, folder: Path) -> Path:
    """Beside the experiment, or else in the current folder, which serves the built-in experiments."""
    found = next(filter(Path.exists, (folder / path, path)), None)
    if not found and path.name in _DOWNLOADS:
        raise InputError(
            f"{path}: no such file. fastinv ships no cell library: download {path.name} from "
            f"{_DOWNLOADS[path.name]} into the current folder"
        )
    return found or folder / path


def _abc_script(period_ns: float | None) -> str:
    goal = f" -D {1000 * period_ns:.0f}" if period_ns else ""
    report = "set abcout abc.txt; stime -p"  # under WebAssembly, what ABC prints reaches no log
    return f"strash; dch; map -G 250{goal}; topo; buffer -p -N 8; upsize{goal}; dnsize{goal}; {report}\n"
