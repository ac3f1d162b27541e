"""Inversion and division by plus-minus steps at full width, for elliptic-curve sizes."""

from .design import PlusMinus, PlusMinusDiv

__all__ = ["PlusMinus", "PlusMinusDiv"]
