"""Constant-time inversion and XGCD on a ring of word-serial half-delta divsteps."""

from .design import Systolic, SystolicXgcd

__all__ = ["Systolic", "SystolicXgcd"]
