"""Variable Memory: one LUT RAM a variable."""

from amaranth import Module, Value
from amaranth.lib import data
from amaranth.lib.memory import Memory


def variable(
    m: Module, name: str, words: int, *, read: Value, flags: data.View, enable: Value, word: Value
) -> Value:
    """The word at the address `read`, in the same cycle. A valid `word` is stored when `enable` is high."""
    memory = Memory(shape=len(word), depth=words, init=[], attrs={"ram_style": "distributed"})
    m.submodules[f"mem_{name}"] = memory
    reader, writer = memory.read_port(domain="comb"), memory.write_port()
    m.d.comb += [
        reader.addr.eq(read),
        writer.addr.eq(flags.address),
        writer.data.eq(word),
        writer.en.eq(flags.valid & enable),
    ]
    return reader.data
