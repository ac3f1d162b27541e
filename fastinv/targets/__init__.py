"""The devices that a point can be measured on: a module per family, registered as `fastinv.targets`."""

from .nextpnr import NextpnrTarget
from .target import Capacity, Delay, Product, Target, Weights, Work
from .yosys import YosysTarget

__all__ = ["Capacity", "Delay", "NextpnrTarget", "Product", "Target", "Weights", "Work", "YosysTarget"]
