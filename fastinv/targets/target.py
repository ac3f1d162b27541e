"""The base class of all targets, and the values that pass in and out of their stages."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self

from pydantic import BaseModel

from fastinv.core import Fabric
from fastinv.netlist import Netlist
from fastinv.tools.measurement import check_plausible
from fastinv.tools.programs import Tool


@dataclass(frozen=True)
class Weights:
    """How many of the target's LUTs each resource counts for in the column `area`."""

    ffs_per_lut: float
    dsp: float
    bram: float  # one whole block RAM
    half_bram: float = 0  # a half-size block, which counts 0.5 in the column `brams`

    def area(self, luts: float, ffs: float, dsps: float, brams: float, half_brams: float = 0) -> float:
        memory = self.bram * (brams - half_brams / 2) + self.half_bram * half_brams
        return max(luts, ffs / self.ffs_per_lut) + self.dsp * dsps + memory


class Capacity(NamedTuple):
    """The resources of a part, from its data sheet, in the units of the result columns of the same names."""

    luts: int
    dsps: int
    brams: int


@dataclass(frozen=True)
class Work:
    """The input of a stage. Its tools run in `folder`."""

    netlist: str  # from the previous stage; the first stage gets RTLIL with the module `top`
    options: dict[str, Any]  # the validated tool options, by group, such as "synth"
    seed: int | None
    native: bool
    folder: Path


class Delay(NamedTuple):
    """A part of the critical path."""

    cell: str  # starts with the name of a synthesized cell, unless the router added it
    logic_ns: float
    routing_ns: float | None = None  # of a wire that leads to the cell; None if wires are not timed


@dataclass(frozen=True)
class Product:
    """The output of a stage: columns of the result row, and the netlist for the next stage, if any.

    `synthesized` and `path` are for `explain`, and are not stored.
    """

    values: dict[str, Any]
    netlist: str | None = None
    synthesized: Netlist | None = None  # a target that gives it must also `count` its cells
    path: Sequence[Delay] = ()

    def __post_init__(self) -> None:
        check_plausible(self.values)


@dataclass(frozen=True)
class Target:
    """A device to measure cores on. Each of its `stages` is a method that turns a `Work` into a `Product`.

    An entry point names either an instance or a class. The devices of a class are written
    `<entry>:<argument>`, and `named` builds them.
    """

    name: str
    fabric: Fabric = field(default=Fabric(), kw_only=True, repr=False, compare=False)
    # The parts that are measured on this target. A key is a regular expression for a part's name in lower
    # case, without punctuation; its group `grade` is the speed grade. A family's name has no capacity.
    parts: dict[str, Capacity | None] = field(default_factory=dict, kw_only=True, repr=False, compare=False)
    speed_grade: int | None = field(default=None, kw_only=True, repr=False, compare=False)
    speed_grades: ClassVar[tuple[int, ...]] = ()  # those that the router can time; higher is faster
    family: ClassVar[str | None] = None  # targets of one family differ only in size and speed grade
    optimistic_timing: ClassVar[bool] = False  # if so, its clock is not used as a guide for other targets
    stages: ClassVar[tuple[str, ...]] = ("synth",)
    options: ClassVar[dict[str, type[BaseModel]]] = {}  # by group: "synth" holds `synth.nodsp`
    takes_seed: ClassVar[bool] = False
    weights: ClassVar[Weights | None] = None  # without weights, a stage must report `area` itself
    area_unit: ClassVar[str] = "LUT"
    argument: ClassVar[str] = "<name>"  # how messages show what follows the colon

    @classmethod
    def named(cls, argument: str, folder: Path) -> Self:
        """The device for the text after the colon. A path in it is relative to `folder`."""
        raise NotImplementedError

    def at_speed_grade(self, grade: int) -> Self:
        """The same device at another of its `speed_grades`, named `<name>-<grade>`."""
        raise NotImplementedError

    def way_to(self, last: str) -> tuple[str, ...]:
        """The stages that run after verification, up to and including `last`."""
        return self.stages[: self.stages.index(last) + 1]

    def count(self, cells: Counter[str]) -> dict[str, Any]:
        """The resources that so many cells of each type occupy, as columns of a row."""
        raise NotImplementedError

    def tools(self, stage: str, native: bool) -> list[Tool]:
        """The programs that a stage runs. Their versions go into its cache key and into the row."""
        return []
