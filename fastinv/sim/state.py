"""Power-up: noise in a design's state. `cxxrtl/driver.cc` follows the same rule.

Every register takes noise, whatever its initial value; the reset that follows clears those that have one. So
does every word of a memory that the design writes, with one exception: where such a memory is preloaded with
anything but zeros, the words that still hold their first value count as constants. A ROM is left alone.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

from .driver import Noise


class Storage(NamedTuple):
    handle: Any  # the simulator's own, for a register or a word of memory
    mask: int  # its bits that are state
    name: str = ""


@dataclass
class State:
    """Make it before the first cycle. Call `scramble` before a cycle, and `keep_constants` after it."""

    registers: list[Storage]
    memories: list[list[Storage]]
    read: Callable[[Any], int]
    write: Callable[[Any, int], None]

    def __post_init__(self) -> None:
        self._initial = [[self.read(word.handle) for word in memory] for memory in self.memories]
        self._constants: list[tuple[Any, int]] = []

    def scramble(self, noise: Noise, rng: Random) -> None:
        for handle, mask, _ in self._changing() if noise else ():
            self.write(handle, self.read(handle) & ~mask | noise.bits(mask.bit_length(), rng) & mask)

    def keep_constants(self) -> None:
        """Undo what the noise wrote over them before the reset took hold."""
        while self._constants:
            self.write(*self._constants.pop())

    def text(self) -> str:
        """As `Trace.state` has it."""
        rows = [*([register] for register in self.registers), *filter(None, self.memories)]
        return "\n".join(
            " ".join([row[0].name, *(f"{self.read(handle) & mask:x}" for handle, mask, _ in row)])
            for row in rows
        )

    def _changing(self) -> Iterable[Storage]:
        yield from self.registers
        for memory, initial in zip(self.memories, self._initial, strict=True):
            preloaded = any(initial)
            for word, first in zip(memory, initial, strict=True):
                if preloaded and self.read(word.handle) == first:
                    self._constants.append((word.handle, first))
                else:
                    yield word
