"""What the papers print, and which of our design points stands for each of their rows."""

import csv
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from fastinv.core.folders import shipped

from .evidence import Device, Evidence, Ours, Point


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
    account: Callable[[Evidence], Account] = lambda evidence: Account()
    cycles: Callable[[Evidence], Ours] | None = None  # if not the simulated `compute_cycles`
    remarks: Mapping[str, str] = field(default_factory=dict)  # on single printed figures
    built: bool = True  # false if the paper gives no area, so that there is nothing to synthesize

    @property
    def luts(self) -> float:
        """As printed, or else those of the printed slices."""
        return self.printed.get("luts") or (self.printed["slices"] or 0) * self.device.luts_per_slice
