"""A RAM of words with one read and one write port, and the counter that walks through one."""

from amaranth import Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from . import ram


class WordStore(wiring.Component):
    """`r_data` takes the word at `r_addr` on a clock edge with `r_en` high, and holds it otherwise.

    Reading a word in the cycle that writes it gives an undefined value, which lets synthesis use a block
    RAM without collision logic around it.
    """

    r_addr: Signal
    r_en: Signal
    r_data: Signal
    w_addr: Signal
    w_en: Signal
    w_data: Signal

    def __init__(self, *, bits: int, depth: int) -> None:
        self._depth = depth
        read = {"r_addr": In(range(depth)), "r_en": In(1, init=1), "r_data": Out(bits)}
        super().__init__(read | {"w_addr": In(range(depth)), "w_en": In(1), "w_data": In(bits)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.ram = memory = ram.unchecked(bits=len(self.r_data), depth=self._depth)
        m.d.comb += self.r_data.eq(ram.read(m, memory, self.r_addr, when=self.r_en))
        ram.write(m, memory, self.w_addr, self.w_data, self.w_en)
        return m


class Cursor(wiring.Component):
    """An `index` that rests at 0 and walks through `words` words, back to 0.

    It moves one word with `step`, or through all of them, a word a cycle, from the cycle of `sweep` on.
    `moving` is high in each cycle that it leaves a word.
    """

    sweep: Signal
    step: Signal
    index: Signal
    last: Signal
    moving: Signal

    def __init__(self, words: int) -> None:
        self._words = words
        position = {"index": Out(range(words)), "last": Out(1, init=words == 1), "moving": Out(1)}
        super().__init__({"sweep": In(1), "step": In(1)} | position)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        under_way = Signal()
        m.d.sync += under_way.eq((self.sweep | under_way) & ~self.last)
        m.d.comb += self.moving.eq(self.sweep | under_way | self.step)
        with m.If(self.moving):
            m.d.sync += self.index.eq(Mux(self.last, 0, self.index + 1))
            m.d.sync += self.last.eq(self.index == max(self._words - 2, 0))
        return m
