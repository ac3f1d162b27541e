"""The stream driver: what a bench does in each cycle. `cxxrtl/driver.cc` is the same machine in C++."""

import random
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from fastinv.core.limits import COUNT_BITS


@dataclass(frozen=True)
class Operation:
    words: list[int]
    count: int
    limit: int  # cycles after which the core counts as hung
    stall_in: int = 0  # chance of a gap before a word, in 256ths
    stall_out: int = 0  # chance that `o.ready` is low, in 256ths
    eager: bool = False  # offer the words while the operation before is still under way
    reset_after: int = 0  # if not 0, pulse reset after this many cycles and expect no result
    traced: bool = True  # include in the waveform, if there is one


@dataclass(frozen=True)
class Script:
    word_bits: int
    result_words: int
    has_count: bool
    operations: list[Operation]


class Fault(IntEnum):
    """A breach of the stream protocol. It ends the simulation."""

    NONE = 0
    HUNG = 1
    EARLY = 2
    UNSTABLE = 3
    LAST = 4

    @property
    def text(self) -> str:
        return (
            "",
            "no complete result came within the cycle limit",
            "o.valid is high before any operand word was taken",
            "o.valid or o.payload changed before o.ready took the word",
            "o.payload.last does not mark exactly the final word",
        )[self]


@dataclass
class Trace:
    """What became of one operation; the first four are cycle numbers."""

    first_in: int = 0
    last_in: int = 0
    first_out: int = 0
    last_out: int = 0
    error: bool = False
    fault: Fault = Fault.NONE
    words: list[int] = field(default_factory=list)


class Stimulus(NamedTuple):
    rst: int
    i_valid: int
    i_data: int
    i_count: int
    o_ready: int


class Word(NamedTuple):
    data: int
    last: int
    error: int


class Driver:
    """Call `drive`, let the logic settle, call `sample`, then clock; until `done`."""

    def __init__(self, script: Script) -> None:
        self.script = script
        self.operations = script.operations
        self._traces = [Trace() for _ in self.operations]
        self._random = random.Random(1)
        self._cycle = 0
        self._oldest = self._age = 0  # the operation whose result is due, and for how many cycles
        self._sending = self._sent = 0  # the operation being offered, and its words taken so far
        self._offering = self._failed = False
        self._held: Word | None = None

    @property
    def done(self) -> bool:
        return self._failed or self._oldest == len(self.operations)

    @property
    def traces(self) -> list[Trace]:
        return self._traces[: self._oldest + self._failed]

    def drive(self) -> Stimulus:
        self._cycle += 1
        oldest, noise = self.operations[self._oldest], self._random.getrandbits
        reset = self._cycle == 1 or 0 < oldest.reset_after == self._age
        if self._sending < len(self.operations) and not self._offering:
            upcoming = self.operations[self._sending]
            self._offering = self._sending <= self._oldest + upcoming.eager and noise(8) >= upcoming.stall_in
        self._offering &= not reset
        if self._offering:
            operation = self.operations[self._sending]
            data, count = operation.words[self._sent], operation.count
        else:
            data, count = noise(self.script.word_bits), noise(COUNT_BITS)
        self._stimulus = Stimulus(reset, self._offering, data, count, noise(8) >= oldest.stall_out)
        return self._stimulus

    def sample(self, i_ready: bool, word: Word | None) -> None:
        """Take in what the core shows before the clock edge; `word` is None while `o.valid` is low."""
        if self._stimulus.rst:
            if self._cycle > 1:
                self._retire()
                self._sending, self._sent, self._held = self._oldest, 0, None
            return
        if self._offering and i_ready:
            self._word_taken()
        trace = self._traces[self._oldest]
        self._age += 1
        trace.fault = self._receive(trace, word and word._replace(error=word.error & word.last))
        self._failed = bool(trace.fault)

    def _word_taken(self) -> None:
        trace = self._traces[self._sending]
        trace.first_in, trace.last_in = trace.first_in or self._cycle, self._cycle
        self._offering = False
        self._sent += 1
        if self._sent == len(self.operations[self._sending].words):
            self._sending, self._sent = self._sending + 1, 0

    def _receive(self, trace: Trace, word: Word | None) -> Fault:
        if self._age > self.operations[self._oldest].limit:
            return Fault.HUNG
        if self._held not in (None, word):
            return Fault.UNSTABLE
        if word and not trace.first_in:
            return Fault.EARLY
        self._held = None if self._stimulus.o_ready else word
        if word and self._stimulus.o_ready:
            trace.first_out, trace.last_out = trace.first_out or self._cycle, self._cycle
            trace.words.append(word.data)
            trace.error = bool(word.error)
            if word.last != (len(trace.words) == self.script.result_words):
                return Fault.LAST
            if word.last:
                self._retire()
        return Fault.NONE

    def _retire(self) -> None:
        self._oldest, self._age = self._oldest + 1, 0
