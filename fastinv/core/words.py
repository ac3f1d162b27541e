"""Values to stream words and back."""

from collections.abc import Sequence
from random import Random

from .design import Design
from .errors import InputError
from .jobs.job import Values


def operand_words(design: Design, inputs: Values, rng: Random | None = None) -> list[int]:
    """The words for the job's `inputs`. A blinded design takes its randomness from `rng`; see `split`."""
    values = design.split(inputs, rng)
    values = {**values, **design.host_values(inputs["m"])} if design.host_inputs else values
    if missing := [name for name in design.host_inputs if name not in values]:
        raise InputError(f"{design.name}: host_values(m) gives no value for the host input {missing[0]}")
    return packed(design, values)


def packed(design: Design, values: Values, spare_bits: int = 0) -> list[int]:
    """The words that hold `values`. `spare_bits` are those of no value, in the words read as one number."""
    whole = spare_bits + sum(values[name] << at for name, at in design.input_offsets.items())
    bits = design.word_bits
    return [whole >> bits * i & (1 << bits) - 1 for i in range(sum(design.input_words.values()))]


def sent_values(design: Design, words: Sequence[int]) -> Values:
    """The values in an operation's input words, and a built-in modulus."""
    whole, widths = sum(word << design.word_bits * i for i, word in enumerate(words)), design.input_bits
    values = {name: whole >> at & (1 << widths[name]) - 1 for name, at in design.input_offsets.items()}
    return values | ({"m": design.built_in_modulus} if design.built_in_modulus else {})


def result_values(design: Design, words: Sequence[int]) -> Values:
    """As the core gives them: `design.join` unmasks those of a blinded design."""
    values, bits, remaining = {}, design.word_bits, iter(words)
    for name, count in design.output_words.items():
        value = sum(next(remaining) << bits * i for i in range(count))
        negative = name in design.job.signed_outputs and value >> bits * count - 1
        values[name] = value - (1 << bits * count) if negative else value
    return values
