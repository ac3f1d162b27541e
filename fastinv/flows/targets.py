"""The devices that a point can be measured on, and what a resource weighs on each."""

from dataclasses import dataclass
from typing import Literal

from fastinv.core.errors import unknown

DEFAULT_TARGET = "ecp5-85k"


@dataclass(frozen=True)
class Weights:
    """The convention that turns resources into one `area`, in the target's LUTs."""

    ffs_per_lut: float
    dsp: float
    bram: float  # one of `brams`
    half_bram: float = 0  # a Xilinx 18 kbit block, which counts 0.5 in `brams`

    def area(self, luts: float, ffs: float, dsps: float, brams: float, half_brams: float = 0) -> float:
        memory = self.bram * (brams - half_brams / 2) + self.half_bram * half_brams
        return max(luts, ffs / self.ffs_per_lut) + self.dsp * dsps + memory


XILINX = Weights(ffs_per_lut=2, dsp=410, bram=785, half_bram=465)
LATTICE = Weights(ffs_per_lut=1, dsp=440, bram=700)
ICE40 = Weights(ffs_per_lut=1, dsp=350, bram=155)


@dataclass(frozen=True)
class Target:
    name: str
    family: Literal["ecp5", "ice40", "nexus", "xilinx", "vivado"]
    weights: Weights
    synth: tuple[str, ...] = ()  # Yosys's command
    device: tuple[str, ...] = ()  # nextpnr's arguments; none for a target that is only synthesized
    part: str | None = None  # Vivado's name of the device

    @property
    def routes(self) -> bool:
        return bool(self.device or self.part)


def _ecp5(size: str) -> Target:
    device = (f"--{size}", "--package", "CABGA381", "--speed", "8")
    return Target(f"ecp5-{size}", "ecp5", LATTICE, ("synth_ecp5",), device)


def _xilinx(family: str) -> Target:
    synth = ("synth_xilinx", "-family", family, "-flatten", "-noiopad", "-noclkbuf")
    return Target(family, "xilinx", XILINX, synth)


TARGETS = {
    each.name: each
    for each in (
        _ecp5("25k"),
        _ecp5("85k"),
        Target("ice40-hx8k", "ice40", ICE40, ("synth_ice40",), ("--hx8k", "--package", "ct256")),
        Target(
            "ice40-up5k",
            "ice40",
            ICE40,
            ("synth_ice40", "-dsp", "-device", "u"),
            ("--up5k", "--package", "sg48"),
        ),
        Target("nexus-40", "nexus", LATTICE, ("synth_nexus", "-noiopad"), ("--device", "LIFCL-40-9BG400C")),
        _xilinx("xc7"),
        _xilinx("xcup"),
    )
}


def target(name: str) -> Target:
    key = name.strip().lower()
    if key.startswith("vivado:"):
        from .vivado import part_name

        part = part_name(name.strip().partition(":")[2])
        return Target(f"vivado:{part}", "vivado", XILINX, part=part)
    if key not in TARGETS:
        raise unknown("target", name, [*TARGETS, "vivado:<part>"])
    return TARGETS[key]
