"""A verified point as Verilog for a user's own chip, with what it takes to use and test it."""

from .api import export

__all__ = ["export"]
