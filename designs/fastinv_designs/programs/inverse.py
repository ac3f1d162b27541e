"""Inversion of a secret that the hardware never sees."""

from collections.abc import Iterator

import gmpy2

from fastinv.core import INVERSE, Design, Fabric, Modulus, Proposal, parameter, part

from .design import DIVIDER_LUTS_PER_BIT, DIVIDER_TEXT, Program
from .language.blinding import Masked, masked_quotients, random_factor, shares
from .language.fields import Field
from .language.numbers import Integer


class BlindedInverse(Program):
    """Constant-time inversion modulo a prime, blinded against power analysis.

    It takes x as three shares, and multiplies each by a random r before it adds them. The divider sees only
    r * x, and gives (r - mask * r * x) / (r * x), which is the inverse less the host's mask.
    With a composite m, r may share a factor with it, and the core then raises `error`.
    """

    name = "blinded_inverse"
    origin = "fastinv"
    job = INVERSE
    needs_prime = True
    max_n = 4096  # that of the default divider

    fixed_modulus: Modulus | None = parameter(None, "a prime built into the hardware, and into the parts")
    divider: Design = part("plus_minus_div", DIVIDER_TEXT)

    @classmethod
    def proposals(cls, n: int, fabric: Fabric, most_luts: float) -> Iterator[Proposal]:
        for divider, luts_per_bit in DIVIDER_LUTS_PER_BIT.items():
            own_luts = 550 + luts_per_bit * n
            for point in cls.around_each_multiplier(n, fabric, most_luts, own_luts=own_luts, brams=1):
                yield point._replace(params=point.params | {"divider": divider})

    def ruled_out(self) -> str | None:
        if self.fixed_modulus and not gmpy2.is_prime(self.fixed_modulus):
            return "fixed_modulus must be a prime"
        return super().ruled_out()

    def program(self, m: Integer | int, x: Integer) -> list[Masked]:
        field = Field(m)
        r = random_factor(field)
        first, second, third = (share * r for share in shares(x, field))
        return masked_quotients([r], first + second + third)
