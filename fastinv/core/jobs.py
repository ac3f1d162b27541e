"""The mathematics: what each job takes and gives, and its gmpy2 oracle."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import ClassVar

import gmpy2

from .errors import InputError, shorten
from .limits import COUNT_BITS

Values = Mapping[str, int]


class Job(ABC):
    name: ClassVar[str]
    operands: ClassVar[tuple[str, ...]]  # in stream order
    residues: ClassVar[tuple[str, ...]] = ()  # the operands that must be below m
    count: ClassVar[str | None] = None  # the public input that travels in `i.payload.count`
    outputs: ClassVar[tuple[str, ...]]  # in stream order
    signed_outputs: ClassVar[tuple[str, ...]] = ()  # two's complement, n+3 bits

    @property
    def inputs(self) -> tuple[str, ...]:
        return (*self.operands, self.count) if self.count else self.operands

    @abstractmethod
    def plain(self, inputs: Values) -> Values | None:
        """gmpy2's result at `scale_bits` = 0, or None where the hardware must raise `error`."""

    def scale(self, plain: int, inputs: Values, scale_bits: int) -> int:
        """What a core that declares `scale_bits` returns in place of the output `plain`."""
        return plain

    def oracle(self, inputs: Values, scale_bits: int = 0) -> Values | None:
        plain = self.plain(inputs)
        return plain and {name: self.scale(value, inputs, scale_bits) for name, value in plain.items()}

    def fault(self, inputs: Values, outputs: Values, error: bool, scale_bits: int) -> str | None:
        """Why these outputs are wrong, or None. With `error` raised, the values mean nothing."""
        expected = self.oracle(inputs, scale_bits)
        if expected is None:
            return None if error else "error is not raised, but the input has no result"
        if error:
            return "error is raised, but the input has a result"
        return self._value_fault(inputs, outputs, expected)

    def _value_fault(self, inputs: Values, outputs: Values, expected: Values) -> str | None:
        for name, value in expected.items():
            if outputs[name] != value:
                return f"{name} is {outputs[name]:#x}, gmpy2 gives {value:#x}"
        return None

    def check(self, inputs: Values, n: int) -> None:
        """Refuse, by name, what hardware cannot be expected to check."""
        for name in self.inputs:
            if name not in inputs:
                raise InputError(f"{name} is missing; job {self.name} takes {', '.join(self.inputs)}")
            value, bits = inputs[name], COUNT_BITS if name == self.count else n
            if value < 0:
                raise InputError(f"{name} = {shorten(value)} is negative")
            if value.bit_length() > bits:
                room = f"the {bits} of a count" if name == self.count else f"n = {n}"
                raise InputError(f"{name} has {value.bit_length()} bits, more than {room}")
        if "m" in self.operands and (inputs["m"] < 3 or inputs["m"] % 2 == 0):
            raise InputError(f"the modulus m = {shorten(inputs['m'])} must be odd and at least 3")
        for name in self.residues:
            if inputs[name] >= inputs["m"]:
                raise InputError(f"{name} = {shorten(inputs[name])} must be below m = {shorten(inputs['m'])}")

    def __repr__(self) -> str:
        return self.name


def _times_power_of_two(value: int, exponent: int, m: int) -> int:
    return int(value * gmpy2.powmod(2, exponent, m) % m)


class Inverse(Job):
    name = "inverse"
    operands = ("m", "x")
    residues = ("x",)
    outputs = ("inverse",)

    def plain(self, inputs: Values) -> Values | None:
        m, x = inputs["m"], inputs["x"]
        return {"inverse": int(gmpy2.invert(x, m))} if gmpy2.gcd(x, m) == 1 else None

    def scale(self, plain: int, inputs: Values, scale_bits: int) -> int:
        return _times_power_of_two(plain, scale_bits, inputs["m"])


class Xgcd(Job):
    name = "xgcd"
    operands = ("a", "b")
    outputs = ("gcd", "ba", "bb")
    signed_outputs = ("ba", "bb")

    def plain(self, inputs: Values) -> Values | None:
        a, b = inputs["a"], inputs["b"]
        return dict(zip(self.outputs, map(int, gmpy2.gcdext(a, b)), strict=True)) if (a | b) & 1 else None

    def _value_fault(self, inputs: Values, outputs: Values, expected: Values) -> str | None:
        # Bezout pairs are not unique, so the identity is checked in place of gmpy2's own pair.
        if fault := super()._value_fault(inputs, outputs, {"gcd": expected["gcd"]}):
            return fault
        total = inputs["a"] * outputs["ba"] + inputs["b"] * outputs["bb"]
        return None if total == expected["gcd"] else f"a*ba + b*bb is {shorten(total)}, not the gcd"


class ModMul(Job):
    name = "mod_mul"
    operands = ("m", "a", "b")
    residues = ("a", "b")
    outputs = ("product",)

    def plain(self, inputs: Values) -> Values:
        return {"product": int(gmpy2.mpz(inputs["a"]) * inputs["b"] % inputs["m"])}

    def scale(self, plain: int, inputs: Values, scale_bits: int) -> int:
        return _times_power_of_two(plain, -scale_bits, inputs["m"])


class ModSquare(Job):
    name = "mod_square"
    operands = ("m", "x")
    residues = ("x",)
    count = "t"
    outputs = ("result",)

    def plain(self, inputs: Values) -> Values:
        return {"result": int(gmpy2.powmod(inputs["x"], 1 << inputs["t"], inputs["m"]))}

    def scale(self, plain: int, inputs: Values, scale_bits: int) -> int:
        return _times_power_of_two(plain, -scale_bits * ((1 << inputs["t"]) - 1), inputs["m"])


class ModExp(Job):
    name = "mod_exp"
    operands = ("m", "x", "e")
    residues = ("x",)
    outputs = ("result",)

    def plain(self, inputs: Values) -> Values:
        return {"result": int(gmpy2.powmod(inputs["x"], inputs["e"], inputs["m"]))}


class ElGamalDecrypt(Job):
    name = "elgamal_decrypt"
    operands = ("m", "key", "c1", "c2")
    residues = ("c1", "c2")
    outputs = ("message",)

    def plain(self, inputs: Values) -> Values | None:
        m, c1 = inputs["m"], inputs["c1"]
        if gmpy2.gcd(c1, m) != 1:
            return None
        return {"message": int(inputs["c2"] * gmpy2.powmod(c1, -inputs["key"], m) % m)}


INVERSE, XGCD, MOD_MUL, MOD_SQUARE = Inverse(), Xgcd(), ModMul(), ModSquare()
MOD_EXP, ELGAMAL_DECRYPT = ModExp(), ElGamalDecrypt()
JOBS = {job.name: job for job in (INVERSE, XGCD, MOD_MUL, MOD_SQUARE, MOD_EXP, ELGAMAL_DECRYPT)}
