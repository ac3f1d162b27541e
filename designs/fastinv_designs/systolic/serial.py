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


def subtract(m: Module, a: Value, b: Value, first: Value, first_borrow: Value, name: str) -> Value:
    """a - b - first_borrow. To add c, pass b = ~c and a `first_borrow` of 1."""
    borrow = Signal(name=f"{name}_borrow", reset_less=True)
    total = _difference(m, Cat(0, a), Cat(Mux(first, first_borrow, borrow), b), name)
    m.d.sync += borrow.eq(total[-1])
    return total[1:-1]


def subtract_promptly(m: Module, a: Value, b: Value, before: Value, first_borrow: Value, name: str) -> Value:
    """The same with no gate in front of the carry chain, for a `first_borrow` that is known a cycle early."""
    borrow = Signal(name=f"{name}_borrow", reset_less=True)
    cancel = delayed(m, Mux(first_borrow, 0, before), f"{name}_cancel")
    total = _difference(m, Cat(cancel, a), Cat(borrow, b), name)
    m.d.sync += borrow.eq(Mux(before, 1, total[-1]))
    return total[1:-1]


def _difference(m: Module, a: Value, b: Value, name: str) -> Signal:
    # Yosys may swap the operands of a sum, but not those of a difference. So `a` is sure to be the one that
    # feeds a Xilinx carry chain directly, and the logic that forms `b` shares the adder's LUT.
    difference = Signal(len(a) + 1, name=name)
    m.d.comb += difference.eq(a - b)
    return difference


def doubled(m: Module, word: Value, marks: Marks, name: str) -> Value:
    spill = delayed(m, Mux(marks.before, 0, word[-1]), f"{name}_spill")
    return Cat(spill, word[:-1])
