"""A systolic Montgomery multiplier on DSP blocks."""

from .design import Fios

__all__ = ["Fios"]
