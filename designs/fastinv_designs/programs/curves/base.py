"""What the curve designs share: an optional divider, and the points that they propose."""

from collections.abc import Iterator
from typing import Any, ClassVar

from fastinv.core import Design, Fabric, Proposal, parameter, part

from ..design import DIVIDER_LUTS_PER_BIT, DIVIDER_TEXT, Program

_DIGITS = 2  # at full width; more lower the clock by as much as they save cycles


def blind_parameter() -> Any:
    return parameter(True, "take secrets as shares, and randomise the scalar, the coordinates and inversions")


class CurveProgram(Program):
    origin = "fastinv"
    # The parameters that suit a core with narrow words, and one with whole operands as words.
    narrow_choices: ClassVar[tuple[dict[str, Any], ...]] = ({},)
    full_width_choices: ClassVar[tuple[dict[str, Any], ...]] = ({},)

    divider: Design | None = part("none", f"{DIVIDER_TEXT}, or none to invert by Fermat's little theorem")

    @classmethod
    def proposals(cls, n: int, fabric: Fabric, most_luts: float) -> Iterator[Proposal]:
        def with_each(choices: tuple[dict[str, Any], ...], point: Proposal) -> Iterator[Proposal]:
            for choice in choices:
                divider_luts = DIVIDER_LUTS_PER_BIT.get(choice.get("divider", "none"), 0) * n
                yield point._replace(params=point.params | choice, luts=(point.luts or 0) + divider_luts)

        for point in cls.around_each_multiplier(n, fabric, most_luts, own_luts=600, brams=3):
            yield from with_each(cls.narrow_choices, point)
        for multipliers in (1, 2, 3, 4) if fabric.lut_ram else ():
            params = {"multiplier.narrow": False, "multiplier.digits": _DIGITS, "multipliers": multipliers}
            luts = (6 + 6.5 * multipliers) * n
            yield from with_each(cls.full_width_choices, Proposal(params | {"memory": "lut"}, luts, brams=1))
