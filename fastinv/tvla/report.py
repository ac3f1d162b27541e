"""What the test has shown, as values, as text and as JSON."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from fastinv.core import Values
from fastinv.core.errors import unknown

from .findings import OperandTest

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from fastinv.analysis.figures.styles import Size

CAVEAT = "This is a first-order test on a simulation without glitches, and no evaluation of a chip."


@dataclass(frozen=True)
class Leakage:
    """The result of `fastinv.leakage`."""

    design: str
    n: int
    params: dict[str, Any]
    netlist_hash: str
    blinded: bool
    traces: int  # in each run
    seed: int
    constant_randomness: bool
    options: str  # with which the command repeats this test
    fixed: Values  # the inputs of the fixed group
    operands: dict[str, OperandTest]

    @property
    def leaks(self) -> bool:
        return any(each.leaks for each in self.operands.values())

    @property
    def max_t(self) -> float:
        return max(each.max_t for each in self.operands.values())

    @property
    def title(self) -> str:
        held = ", constant randomness" if self.constant_randomness else ""
        return f"{self.design} n={self.n}, {self.traces:,} traces a run{held}"

    def plot(self, operand: str | None = None, *, ax: "Axes | None" = None, size: "Size" = None) -> "Figure":
        """t against time, for one `operand` or each. `size` is a width in inches, or also a height."""
        from .figure import draw

        if operand is not None and operand not in self.operands:
            raise unknown("tested operand", operand, self.operands)
        panels = [each for name, each in self.operands.items() if operand in (None, name)]
        return draw(self.title, panels, ax, size)

    def to_json(self) -> dict[str, Any]:
        fixed = {name: hex(value) for name, value in self.fixed.items()}
        operands = [each.to_json() for each in self.operands.values()]
        return (
            {"leaks": self.leaks, "max_t": self.max_t} | vars(self) | {"fixed": fixed, "operands": operands}
        )

    def __str__(self) -> str:
        return "\n".join([self.title, *map(str, self.operands.values()), CAVEAT])
