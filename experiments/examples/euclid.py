"""A design of your own in Verilog. This adapter has no model, so cycles are measured in simulation.

    fastinv verify euclid.py:Euclid n=64

fastinv runs this file as Python code, so name only files that you trust.
"""

from fastinv.core import INVERSE, VerilogDesign


class Euclid(VerilogDesign):
    """A variable-time binary inverter."""

    name = "euclid"
    job = INVERSE
    module = "euclid"
    sources = ["euclid.v"]
    port_names = {"clk": "clock", "rst": "reset"}

    @property
    def word_bits(self) -> int:
        return self.n

    def verilog_parameters(self) -> dict[str, int]:
        return {"N": self.n}
