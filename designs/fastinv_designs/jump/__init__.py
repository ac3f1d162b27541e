"""The inverter that applies q divsteps at a time, as a matrix, with multipliers."""

from .design import Jump

__all__ = ["Jump"]
