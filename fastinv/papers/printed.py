"""What the papers print, and which of our design points stands for each of their rows."""

import csv
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Any

from fastinv.core import registry
from fastinv.core.design import arguments
from fastinv.core.folders import shipped

if TYPE_CHECKING:
    from .evidence import Evidence, Ours


def printed_rows(name: str) -> list[dict[str, Any]]:
    """The rows of a file of `experiments/published`, with numbers as numbers and None for an empty cell."""
    with shipped(f"experiments/published/{name}.csv").open(encoding="utf-8", newline="") as file:
        return [{key: _read(text) for key, text in row.items()} for row in csv.DictReader(file)]


def _read(text: str) -> Any:
    for kind in (int, float):
        try:
            return kind(text)
        except ValueError:
            continue
    return text or None


@dataclass(frozen=True)
class Point:
    """A design point by name, so that it can be a key and travel to a worker."""

    name: str
    n: int
    settings: tuple[tuple[str, Any], ...] = ()

    @classmethod
    def of(cls, name: str, n: int, **params: Any) -> "Point":
        return cls(name, n, tuple(sorted(params.items())))

    @property
    def design(self) -> Any:
        """Untyped, because each paper's module reads what only its own family has."""
        return _design(self)

    def __str__(self) -> str:
        return arguments(self.name, self.n, dict(self.settings))


@cache
def _design(point: Point) -> Any:
    return registry.design(point.name, n=point.n, **dict(point.settings))


@dataclass(frozen=True)
class Device:
    """A paper's device, and the nearest that we can measure."""

    name: str
    target: str  # for the open tools
    part: str | None = None  # for Vivado, if it knows the family
    luts_per_slice: int = 4  # as in FELIX's ENS, which the `area` of a result follows


@dataclass(frozen=True)
class Term:
    """A number of cycles, and where it comes from."""

    cycles: float
    cause: str


@dataclass(frozen=True)
class Account:
    """Why a cycle count differs from print: ours = published + `terms`, give or take `slack`."""

    terms: Sequence[Term] = ()
    slack: Term = Term(0, "")


@dataclass(frozen=True)
class Entry:
    """A row of a paper's table. `point` is None for another author's design, which is not built here."""

    label: str
    point: Point | None
    device: Device
    printed: Mapping[str, float | None]  # by the keys of `quantities.QUANTITIES`
    account: Callable[["Evidence"], Account] = lambda evidence: Account()
    cycles: Callable[["Evidence"], "Ours"] | None = None  # if not the simulated `compute_cycles`
    remarks: Mapping[str, str] = field(default_factory=dict)  # on single printed figures
    built: bool = True  # false if the paper gives no area, so that there is nothing to synthesize

    @property
    def luts(self) -> float:
        """As printed, or else those of the printed slices."""
        return self.printed.get("luts") or (self.printed["slices"] or 0) * self.device.luts_per_slice
