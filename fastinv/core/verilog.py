# amaranth: UnusedElaboratable=no
"""The adapter for a design written in Verilog, SystemVerilog or VHDL."""

import inspect
from pathlib import Path
from typing import Any, ClassVar, Literal

from .design import Outcome
from .errors import InputError, unknown
from .hardware import Core
from .jobs.job import Values
from .protocols import PROTOCOLS, ModuleDesign


class VerilogDesign(ModuleDesign):
    """A module of the user's, which speaks one of the protocols in `protocols.py`.

    For any other, override `hardware` and wrap your own `Instance`. `model` is optional: without it the
    hardware is checked against gmpy2 alone, and cycles are measured.
    """

    sources: ClassVar[list[str]]  # relative to the adapter's file; what they include need not be listed
    include_folders: ClassVar[list[str]] = []  # likewise; for includes and `$readmemh` files
    defines: ClassVar[dict[str, Any]] = {}  # macro: its text; a property where it depends on parameters
    protocol: ClassVar[Literal["streams", "start_done"]] = "streams"
    timeout_cycles: ClassVar[int] = 10_000_000  # without a model, an operation this long counts as hung

    @classmethod
    def folder_of(cls, member: str) -> Path:
        """The folder of the file that declares `member`."""
        if not (owner := next((base for base in cls.__mro__ if member in vars(base)), None)):
            raise InputError(f"{cls.name} does not define {member}")
        return Path(inspect.getfile(owner)).parent

    @classmethod
    def source_files(cls) -> list[Path]:
        folder = cls.folder_of("sources")
        return [folder / name for name in ([cls.sources] if isinstance(cls.sources, str) else cls.sources)]

    @property
    def word_bits(self) -> int:
        """Parallel ports work with any width; only the user knows that of the module's own streams."""
        if self.protocol == "streams":
            raise InputError(f"{self.name} does not define word_bits")
        return self.n

    @property
    def has_model(self) -> bool:
        return type(self).model is not VerilogDesign.model

    def model(self, inputs: Values) -> Outcome:
        raise NotImplementedError(f"{self.name} has no cycle model")

    def hardware(self) -> Core:
        if self.protocol not in PROTOCOLS:
            raise InputError(f"{self.name}: {unknown('protocol', self.protocol, PROTOCOLS)}")
        return PROTOCOLS[self.protocol](self)
