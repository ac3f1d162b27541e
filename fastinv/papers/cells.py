"""Tables of cells, each with the published figure, ours, and what accounts for a difference."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from .claims import Claim
from .evidence import Evidence, Ours, Point
from .printed import Account, Entry
from .quantities import QUANTITIES, Figures
from .verdicts import AGREES, DERIVED, FITTED, NOT_COMPARABLE, UNEXPLAINED


@dataclass(frozen=True)
class Cell:
    row: str
    quantity: str
    published: float | None
    ours: Ours
    point: Point | None = None
    verdict: str = ""  # none for area, clock and what is computed from other cells
    note: str = ""
    by_trend: bool = False

    @property
    def ratio(self) -> float | None:
        return None if self.ours.value is None or not self.published else self.ours.value / self.published


@dataclass(frozen=True)
class Table:
    name: str  # of its CSV file
    title: str
    caption: str
    cells: Sequence[Cell]


@dataclass(frozen=True)
class Trend:
    """Small points of one family, routed with the open tools, along the parameter `axis`."""

    label: str
    axis: str
    points: Sequence[Point]

    def position(self, point: Point) -> int:
        return int(getattr(point.design, self.axis))


@dataclass(frozen=True)
class Paper:
    title: str
    entries: Callable[[], Iterable[Entry]]  # its own implemented rows, each once
    tables: Callable[[Evidence], list[Table]]
    trends: Sequence[Trend]
    claims: Sequence[Claim]
    figure4: bool = False  # Crowe's throughput per area, from the first table
    # nextpnr's options for the points that are too large for its defaults. The tables name them.
    route_options: Mapping[Point, dict[str, Any]] = field(default_factory=dict)


def compared(
    row: str, quantity: str, published: float | None, ours: Ours, account: Account, point: Point | None = None
) -> Cell:
    """A cell that must equal the published figure, once the account's terms and tolerance are allowed for."""
    if published is None or ours.value is None:
        return Cell(row, quantity, published, ours, point)
    if account.objection:
        return Cell(row, quantity, published, ours, point, NOT_COMPARABLE, account.objection)
    terms = [term for term in account.terms if abs(term.size) >= 0.005]
    notes = [f"{_signed(term.size)} ({'fitted: ' if term.fitted else ''}{term.cause})" for term in terms]
    if account.choice:
        notes.insert(0, f"fitted: {account.choice}")
    fitted = account.choice or any(term.fitted for term in terms)
    verdict = FITTED if fitted else DERIVED if terms else AGREES
    rest = round(ours.value - published - sum(term.size for term in terms), 2)
    if abs(rest) > account.tolerance.size:
        verdict = UNEXPLAINED
        notes.append(f"{_signed(rest)} (no known cause)")
    elif rest:
        notes.append(f"{_signed(rest)} (within ±{shown(account.tolerance.size)}: {account.tolerance.cause})")
    return Cell(row, quantity, published, ours, point, verdict, "; ".join(notes))


def row_cells(evidence: Evidence, entry: Entry) -> list[Cell]:
    """A cell for each column that the entry has, printed or not."""
    cells, figures = [], Figures(evidence, entry)
    for key, published in entry.printed.items():
        quantity = QUANTITIES[key]
        ours, row = quantity.ours(figures), entry.label
        if key == "cycles" and published is not None and ours.value is not None:
            cells.append(compared(row, quantity.heading, published, ours, entry.account(), entry.point))
        else:
            note = entry.remarks.get(key, "")
            cells.append(
                Cell(row, quantity.heading, published, ours, entry.point, "", note, quantity.by_trend)
            )
    return cells


def entry_cells(evidence: Evidence, entries: Iterable[Entry]) -> list[Cell]:
    return [cell for entry in entries for cell in row_cells(evidence, entry)]


def shown(value: float) -> str:
    """Whole numbers in full, and others to four digits."""
    return f"{value:,.0f}" if value == int(value) or abs(value) >= 1000 else f"{value:.4g}"


def _signed(value: float) -> str:
    return f"{'plus' if value > 0 else 'minus'} {shown(abs(value))}"
