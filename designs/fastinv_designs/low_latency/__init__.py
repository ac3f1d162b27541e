"""The lowest-latency inverter: several full-width divsteps a cycle, on skewed limbs."""

from .design import LowLatency

__all__ = ["LowLatency"]
