"""Arithmetic on values that arrive a word a cycle, least significant first."""

from typing import NamedTuple

from amaranth import Cat, Module, Mux, Signal, Value


class Marks(NamedTuple):
    """Where a value begins: `first` comes with its lowest word, and `before` a cycle earlier."""

    before: Value
    first: Value


def delayed(m: Module, value: Value, name: str, *, when: Value | None = None) -> Signal:
    """`value` a cycle later, in a register without reset that loads always, or only `when`."""
    register = Signal(len(value), name=name, reset_less=True)
    with m.If(1 if when is None else when):
        m.d.sync += register.eq(value)
    return register


def subtract(m: Module, a: Value, b: Value, first: Value, first_borrow: Value, name: str) -> Signal:
    """a - b - first_borrow. To add c, pass b = ~c and a `first_borrow` of 1.

    Yosys may swap the operands of a sum, but not those of a difference. So `a` is sure to be the one that
    feeds a Xilinx carry chain directly, and the logic that forms `b` shares the adder's LUT.
    """
    borrow = Signal(name=f"{name}_borrow", reset_less=True)
    difference = Signal(len(a), name=name)
    total = Cat(0, a) - Cat(Mux(first, first_borrow, borrow), b)
    m.d.comb += difference.eq(total[1:-1])
    m.d.sync += borrow.eq(total[-1])
    return difference


def doubled(m: Module, word: Value, marks: Marks, name: str) -> Value:
    spill = delayed(m, Mux(marks.before, 0, word[-1]), f"{name}_spill")
    return Cat(spill, word[:-1])
