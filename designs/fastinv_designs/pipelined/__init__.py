"""A pipelined Montgomery multiplier, for up to a product a cycle."""

from .design import Pipelined

__all__ = ["Pipelined"]
