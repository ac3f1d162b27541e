"""The Montgomery multiplier without DSP blocks, from one word to full width."""

from .design import Radix4

__all__ = ["Radix4"]
