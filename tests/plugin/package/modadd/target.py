from fastinv.targets import Weights, YosysTarget


class Lut6(YosysTarget):
    """A fabric of nothing but 6-input LUTs and flip-flops."""

    weights = Weights(ffs_per_lut=0.5, dsp=0, bram=0)
    cells = {r"\$lut": {"luts": 1}, r"\$_S?DFF\w*": {"ffs": 1}}

    def script(self, options):
        return f"{self.command} -top top"


LUT6 = Lut6("lut6", "synth -flatten -lut 6")
