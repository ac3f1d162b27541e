"""A family that Yosys synthesizes."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any, ClassVar

from pydantic import BaseModel

from fastinv.core.parameters import parameter
from fastinv.netlist import Netlist
from fastinv.tools.measurement import StageFailure
from fastinv.tools.programs import Tool

from .target import Product, Target, Work

NO_LUT_RAM = "setattr -unset ram_style a:ram_style=distributed; "  # or else a request for it is an error


class SynthOptions(BaseModel, frozen=True, extra="forbid", strict=True):
    """An option that a family's script lacks has no effect there."""

    nowidelut: bool = parameter(True, "keep to plain LUTs, without the multiplexers that join them")
    nodsp: bool = parameter(False, "build multipliers from LUTs")
    nobram: bool = parameter(False, "use no block RAM")
    nolutram: bool = parameter(False, "use no LUT RAM")
    dff: bool = parameter(False, "let ABC optimise across flip-flops")


@dataclass(frozen=True)
class YosysTarget(Target):
    command: str  # Yosys's, such as synth_ecp5
    cells: ClassVar[dict[str, dict[str, float]]]  # a pattern of cell types, and what each such cell occupies
    options: ClassVar[dict[str, type[BaseModel]]] = {"synth": SynthOptions}

    def tools(self, stage: str, native: bool) -> list[Tool]:
        return [Tool("yosys", native)]

    def script(self, options: SynthOptions) -> str:
        flags = "".join(f" -{name}" for name in SynthOptions.model_fields if getattr(options, name))
        # Stopping before `check` leaves out `autoname`, which is slow and buries the names of real signals.
        return f"{NO_LUT_RAM * options.nolutram}{self.command}{flags} -top top -run :check"

    def finish(self, netlist: Netlist, work: Work) -> dict[str, Any]:
        """Ready the counted `netlist` for the next stage, in place, and return any further columns."""
        return {}

    def whole_script(self, options: SynthOptions) -> str:
        tidy = "delete t:$scopeinfo; opt_clean; check -noinit; stat"
        return f"read_rtlil top.il; {self.script(options)}; {tidy}; select top; write_json -selected top.json"

    def synthesize(self, work: Work) -> Netlist:
        """The core's own cells."""
        (work.folder / "top.il").write_text(work.netlist, encoding="utf-8")
        Tool("yosys", work.native).run(["-p", self.whole_script(work.options["synth"])], work.folder)
        return Netlist.from_json((work.folder / "top.json").read_bytes())

    def synth(self, work: Work) -> Product:
        netlist = self.synthesize(work)
        values = self.count(netlist.cell_counts())
        values |= self.finish(netlist, work)
        return Product(values, netlist.to_json() if self.stages[-1] != "synth" else None, netlist)

    def count(self, cells: Counter[str]) -> dict[str, Any]:
        """A cell that is not known is an error, since leaving it out would understate the area."""
        totals: dict[str, Any] = dict.fromkeys(("luts", "ffs", "dsps", "brams", "half_brams"), 0)
        for cell, number in cells.items():
            cost = next((cost for pattern, cost in self.cells.items() if re.fullmatch(pattern, cell)), None)
            if cost is None:
                raise StageFailure(
                    "tool_error", f"synthesis left {number} cells of type {cell}, of unknown area"
                )
            totals |= {resource: totals[resource] + each * number for resource, each in cost.items()}
        return totals
