"""An adapter for a core with start, done and parallel ports, and an active-low reset.

    fastinv verify start_done.py:StartDone n=64

fastinv runs this file as Python code, so name only files that you trust.
"""

from fastinv.core import INVERSE, VerilogDesign


class StartDone(VerilogDesign):
    job = INVERSE
    module = "start_done"
    sources = ["start_done.sv"]
    protocol = "start_done"
    port_names = {"rst": "!rst_n", "m": "modulus", "x": "value", "inverse": "result", "error": "!exists"}

    def verilog_parameters(self) -> dict[str, int]:
        return {"WIDTH": self.n}
