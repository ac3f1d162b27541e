"""The processors, as their makers' packages hold them. Each has a template here that wires it up."""

from dataclasses import dataclass
from importlib import resources
from pathlib import Path

from fastinv.core.errors import ToolError


@dataclass(frozen=True)
class Processor:
    name: str
    bus: str  # what its cores are exported with
    file: str

    @property
    def verilog(self) -> bytes:
        return (installed(f"pythondata_cpu_{self.name}") / "verilog" / self.file).read_bytes()


PROCESSORS = {
    each.name: each
    for each in (
        Processor("picorv32", "pcpi", "picorv32.v"),
        Processor("vexriscv", "cfu", "VexRiscv_FullCfu.v"),
    )
}


def installed(package: str) -> Path:
    try:
        return Path(str(resources.files(package)))
    except ModuleNotFoundError:
        raise ToolError(f"{package} is missing; install it with: pip install 'fastinv[riscv]'") from None
