"""Inversion, division and XGCD on a word-serial ring of plus-minus steps."""

from .design import Ring, RingAny, RingDiv, RingXgcd

__all__ = ["Ring", "RingAny", "RingDiv", "RingXgcd"]
