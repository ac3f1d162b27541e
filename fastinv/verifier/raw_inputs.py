"""Inputs that break a job's rules, for testing a core that claims `checks_inputs`."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, product, zip_longest
from random import Random
from typing import NamedTuple

from fastinv.core import Design, InputError, Values
from fastinv.core.words import packed


class Stuck(Random):
    """A broken source of randomness, which always gives its least value, or always its greatest."""

    def __init__(self, *, high: bool) -> None:
        super().__init__(0)
        self._high = high

    def getrandbits(self, k: int, /) -> int:
        return (1 << k) - 1 if self._high else 0

    def randrange(self, stop: int) -> int:  # type: ignore[override]
        return stop - 1 if self._high else 0


class RawInput(NamedTuple):
    """All the bits of one operation on the input stream."""

    inputs: Values  # the job's, whether valid or not
    constants: Values  # the host constants, whether right or not
    spare_bits: int = 0  # those that belong to no value, in the stream's words read as one number
    stuck: Stuck | None = None  # what a blinded design's shares are drawn from, in place of a sound source
    saturated: str | None = None  # a share or a random input that is all ones, and so out of its range

    @classmethod
    def of(cls, design: Design, inputs: Values, spare_bits: int = 0) -> "RawInput":
        """With the right host constants."""
        return cls(inputs, _constants(design, inputs), spare_bits)

    def words(self, design: Design) -> list[int]:
        values = {**design.split(self.inputs, self.stuck), **self.constants}
        values |= {self.saturated: (1 << design.n) - 1} if self.saturated else {}
        return packed(design, values, self.spare_bits)

    def flaw(self, design: Design) -> str | None:
        """Why the core may answer with `error`. Spare bits are no such reason."""
        try:
            design.checked(self.inputs)
        except InputError as error:
            return str(error)
        if self.saturated:
            return f"{self.saturated} is all ones"
        right = _constants(design, self.inputs)
        wrong = [f"{name} = {value:#x}" for name, value in self.constants.items() if value != right[name]]
        return f"the host constant {wrong[0]} is wrong" if wrong else None


def spoiled_inputs(design: Design, valid: Values, rng: Random) -> Iterator[RawInput]:
    """`valid`, spoiled in each way. The kinds alternate, so that a short run still meets each kind."""
    spare = _spare_mask(design)

    def raw(inputs: Values) -> RawInput:
        noise = rng.getrandbits(spare.bit_length()) if rng.getrandbits(1) else 0
        return RawInput.of(design, inputs, spare & noise)

    right = _constants(design, valid)
    patterns = [spare, spare & ~(spare << 1), spare & rng.getrandbits(spare.bit_length())] if spare else []
    blinding_inputs = [name for name in design.input_bits if name not in {*design.job.operands, *right}]
    kinds = (
        (RawInput(valid, right, stuck=Stuck(high=high)) for high in (False, True) if design.blinding),
        (RawInput(valid, right, saturated=name) for name in blinding_inputs),
        map(raw, _bad_moduli(design, valid, rng)),
        map(raw, _unreduced_operands(design, valid, rng)),
        (RawInput(valid, right | wrong) for wrong in _wrong_constants(design, valid, rng)),
        (RawInput(valid, right, pattern) for pattern in patterns),
    )
    return filter(None, chain.from_iterable(zip_longest(*kinds)))


def every_operand(design: Design, valid: Values, limit: int) -> list[RawInput]:
    """Every value of all operands, with the count of `valid`; nothing if that is more than `limit`."""
    names = design.run_time_operands
    if design.n * len(names) >= limit.bit_length():
        return []
    combinations = product(range(1 << design.n), repeat=len(names))
    cases = ({**valid, **dict(zip(names, values, strict=True))} for values in combinations)
    return [RawInput.of(design, case) for case in cases]


def _bad_moduli(design: Design, valid: Values, rng: Random) -> Iterator[Values]:
    """The operands are odd and below the modulus where they can be, so that nothing else is wrong."""
    if "m" not in design.input_bits:
        return
    m = valid["m"]
    for bad in (m & ~1, 1, 0, 2, 1 << design.n - 1, rng.getrandbits(design.n) & ~1, m ^ 2):
        residues = {name: (valid[name] | 1) % max(bad, 1) for name in design.job.residues}
        yield {**valid, **residues, "m": bad}
        if bad < 2:
            yield {**valid, **dict.fromkeys(residues, 1), "m": bad}
            yield {**valid, "m": bad}


def _unreduced_operands(design: Design, valid: Values, rng: Random) -> Iterator[Values]:
    names, n = design.job.residues, design.n
    if not names:
        return
    m, top = valid["m"], (1 << n) - 1
    yield {**valid, **{name: rng.randint(m, top) for name in names}}
    # A value that differs from m in one bit tests each part of a comparator that works word by word.
    near = [m | 1 << bit for bit in rng.sample(range(n), min(n, 8))]
    for value in (top, m, m + 1, rng.randint(m, top), *near, 2 * m + 1):
        if value <= top:
            yield from ({**valid, name: value} for name in names)
    yield from ({**valid, **dict.fromkeys(names, value)} for value in (top, m, 0))


def _wrong_constants(design: Design, valid: Values, rng: Random) -> Iterator[dict[str, int]]:
    def wrong_values(name: str, right: int) -> Iterator[dict[str, int]]:
        bits, m = design.host_inputs[name], valid["m"]
        flipped = [right ^ 1 << bit for bit in (bits - 1, 0, *rng.sample(range(bits), min(bits, 6)))]
        for value in (2 * right % m, *flipped, right + m, -right, -right % m, 0, 1, rng.getrandbits(bits)):
            yield {name: value % (1 << bits)}

    each = [wrong_values(name, right) for name, right in _constants(design, valid).items()]
    return filter(None, chain.from_iterable(zip_longest(*each)))


def _constants(design: Design, inputs: Values) -> dict[str, int]:
    """The host constants for m or, if it has none, for the next odd modulus."""
    if not design.host_inputs:
        return {}
    values = None
    with suppress(Exception):  # a design need not expect an invalid modulus here
        values = design.host_values(inputs["m"])
    values = values or design.host_values(max(inputs["m"] | 1, 3))
    return {name: int(values[name]) % (1 << bits) for name, bits in design.host_inputs.items()}


def _spare_mask(design: Design) -> int:
    used = sum((1 << design.input_bits[name]) - 1 << at for name, at in design.input_offsets.items())
    return (1 << design.word_bits * sum(design.input_words.values())) - 1 - used
