from typing import ClassVar

from amaranth import Const

from fastinv.core import MOD_MUL, Modulus, VerilogDesign


class Doubler(VerilogDesign):
    """A user's own multiplier, in Verilog and with no model, on words as wide as an operand."""

    job = MOD_MUL
    module = "doubler"
    sources: ClassVar = ["doubler.v"]

    fixed_modulus: Modulus

    @property
    def word_bits(self):
        return self.n

    def verilog_parameters(self):
        return {"N": self.n, "M": Const(self.fixed_modulus, self.n)}
