"""The contract between the framework and a design. Designs import this package and nothing else of ours."""

from .design import NOMINAL_COUNT, Design, Modulus, Outcome, Timing, parameter, part
from .errors import FastinvError, InputError, ToolError, Unsupported
from .hardware import Core
from .jobs import ELGAMAL_DECRYPT, INVERSE, MOD_EXP, MOD_MUL, MOD_SQUARE, XGCD, Job, Values
from .numbers import ceil_div
from .verilog import VerilogDesign

__all__ = [
    "ELGAMAL_DECRYPT",
    "INVERSE",
    "MOD_EXP",
    "MOD_MUL",
    "MOD_SQUARE",
    "NOMINAL_COUNT",
    "XGCD",
    "Core",
    "Design",
    "FastinvError",
    "InputError",
    "Job",
    "Modulus",
    "Outcome",
    "Timing",
    "ToolError",
    "Unsupported",
    "Values",
    "VerilogDesign",
    "ceil_div",
    "parameter",
    "part",
]
