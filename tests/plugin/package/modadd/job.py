from fastinv.core import Job


class ModAdd(Job):
    name = "mod_add"
    operands = ("m", "a", "b")
    residues = ("a", "b")
    odd_modulus = False
    outputs = ("total",)
    formula = "total = a + b mod m"

    def plain(self, inputs):
        return {"total": (inputs["a"] + inputs["b"]) % inputs["m"]}


MOD_ADD = ModAdd()
