"""The adapter for a design written in Verilog."""

import inspect
from pathlib import Path
from typing import Any, ClassVar

from amaranth.hdl import ClockSignal, Instance, Module, ResetSignal

from .design import Design, Outcome
from .hardware import Core
from .jobs.job import Values


class VerilogDesign(Design):
    """A Verilog module with ports `clk rst i_data i_valid i_ready o_data o_last o_error o_valid o_ready`.

    `rst` is synchronous and active high; jobs with a count also have `i_count`. For other port names, give
    `port_names`; for another protocol, override `hardware` and wrap your own `Instance`. `model` is
    optional: without it the hardware is checked against gmpy2 alone, and cycles are measured.
    """

    module: ClassVar[str]
    sources: ClassVar[list[str]]  # relative to the adapter's file; `.vh` and `.svh` files are only included
    port_names: ClassVar[dict[str, str]] = {}  # from the names above to the module's own
    timeout_cycles: ClassVar[int] = 10_000_000  # without a model, an operation this long counts as hung

    def verilog_parameters(self) -> dict[str, Any]:
        return {}

    @classmethod
    def source_files(cls) -> list[Path]:
        owner = next(base for base in cls.__mro__ if "sources" in vars(base))
        return [Path(inspect.getfile(owner)).parent / name for name in cls.sources]

    @property
    def has_model(self) -> bool:
        return type(self).model is not VerilogDesign.model

    def model(self, inputs: Values) -> Outcome:
        raise NotImplementedError(f"{self.name} has no cycle model")

    def hardware(self) -> Core:
        return _Wrapper(self)


class _Wrapper(Core):
    def __init__(self, design: VerilogDesign) -> None:
        super().__init__(design)
        self.design = design

    def elaborate(self, platform: object) -> Module:
        design, i, o = self.design, self.i, self.o
        inputs = {"clk": ClockSignal(), "rst": ResetSignal(), "i_valid": i.valid, "o_ready": o.ready}
        inputs |= {f"i_{field}": i.payload[field] for field, _ in i.payload.shape()}
        outputs = {"i_ready": i.ready, "o_valid": o.valid}
        outputs |= {f"o_{field}": o.payload[field] for field, _ in o.payload.shape()}
        m = Module()
        m.submodules.verilog = Instance(
            design.module,
            *(("p", name, value) for name, value in design.verilog_parameters().items()),
            *(("i", design.port_names.get(name, name), port) for name, port in inputs.items()),
            *(("o", design.port_names.get(name, name), port) for name, port in outputs.items()),
        )
        return m
