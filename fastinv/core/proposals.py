"""How a design suggests points of itself, for `recommend --measure`."""

from dataclasses import dataclass
from typing import Any, NamedTuple


@dataclass(frozen=True)
class Fabric:
    """What a design must know of a device to size itself."""

    lut_inputs: int = 4
    lut_ram: bool = False
    block_ram: bool = False
    dsp: tuple[int, int] | None = None  # the signed widths of a multiplier block, the larger first


class Proposal(NamedTuple):
    """A point, and a rough guess at its size. The guess only orders the work, and is never reported."""

    params: dict[str, Any]
    luts: float | None = None
    dsps: int = 0
    brams: float = 0
