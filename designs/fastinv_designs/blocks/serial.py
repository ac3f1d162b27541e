"""Arithmetic on values that arrive a word a cycle, least significant first.

Each function gives the word of its result in the cycle of the words that it takes. Only carries are held.
"""

from typing import NamedTuple

from amaranth import Cat, Module, Mux, Signal, Value

from . import adder
from .delay import delayed


class Marks(NamedTuple):
    """Where a value begins: `first` is high with its lowest word, and `before` a cycle earlier."""

    before: Value
    first: Value


def add(m: Module, a: Value, b: Value, before: Value, first_carry: Value, name: str) -> Value:
    """a + b + first_carry. `before` and `first_carry` come a cycle ahead of the lowest words."""
    carry = Signal(name=f"{name}_carry", reset_less=True)
    total = adder.add(a, b, carry).named(m, name)
    m.d.sync += carry.eq(Mux(before, first_carry, total.carry))
    return total.bits


def subtract(m: Module, a: Value, b: Value, before: Value, first_borrow: Value, name: str) -> Value:
    """a - b - first_borrow, timed like `add`. To add c, pass b = ~c and a `first_borrow` of 1."""
    borrow = Signal(name=f"{name}_borrow", reset_less=True)
    difference = adder.subtract(a, b, borrow).named(m, name)
    m.d.sync += borrow.eq(Mux(before, first_borrow, difference.carry))
    return difference.bits


def subtract_late(m: Module, a: Value, b: Value, first: Value, first_borrow: Value, name: str) -> Value:
    """`subtract` for a `first_borrow` that comes only with the lowest words. A gate precedes the chain."""
    borrow = Signal(name=f"{name}_borrow", reset_less=True)
    difference = adder.subtract(a, b, Mux(first, first_borrow, borrow)).named(m, name)
    m.d.sync += borrow.eq(difference.carry)
    return difference.bits


def subtract_promptly(m: Module, a: Value, b: Value, before: Value, first_borrow: Value, name: str) -> Value:
    """`subtract` with no gate behind the chain either, for one more flip-flop.

    `before` sets the borrow through the flip-flop's own set input, and `cancel` takes it back.
    """
    borrow = Signal(name=f"{name}_borrow", reset_less=True)
    cancel = delayed(m, Mux(first_borrow, 0, before), f"{name}_cancel")
    difference = adder.subtract(a, b, borrow, cancel=cancel).named(m, name)
    m.d.sync += borrow.eq(Mux(before, 1, difference.carry))
    return difference.bits


def doubled(m: Module, word: Value, before: Value, name: str) -> Value:
    """Twice the value: each word's top bit moves into the next word."""
    spill = delayed(m, Mux(before, 0, word[-1]), f"{name}_spill")
    return Cat(spill, word[:-1])
