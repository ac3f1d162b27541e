"""Exported cores on a real RISC-V processor, with compiled firmware, in simulation. Needs fastinv[riscv]."""

from .processors import PROCESSORS
from .system import Lap, Run, System

__all__ = ["PROCESSORS", "Lap", "Run", "System"]
