"""The ports that every core has."""

from amaranth.lib import data, stream, wiring

from .design import Design
from .limits import COUNT_BITS


class Core(wiring.Component):
    """A component with the two streams of a design, in the `sync` domain.

    `i` takes the design's `input_words`, least significant first, with each value at its `input_offsets`.
    Bits that belong to no value are zero.
    `i.payload.count` exists for jobs with a public count, and is the same with every word of an operation.
    While `i.valid` is low the payload may be anything.

    `o` gives the design's `output_words`, zero- or sign-extended. `last` marks the final word, and `error`
    is valid with it. Once `o.valid` is high, it and the payload hold until `o.ready` takes the word.

    `o.valid` never waits for `o.ready`, and either stream may stall for any time.

    One cycle of reset, at any time, abandons every operation under way. It must also be enough at power-up,
    when registers and blank memories hold noise, whatever their initial values.
    """

    i: stream.Interface
    o: stream.Interface

    def __init__(self, design: Design) -> None:
        i, o = (
            stream.Signature(data.StructLayout(fields)) for fields in Core.payload_widths(design).values()
        )
        super().__init__({"i": wiring.In(i), "o": wiring.Out(o)})

    @staticmethod
    def payload_widths(design: Design) -> dict[str, dict[str, int]]:
        """The width of each payload field of each stream."""
        return {
            "i": {"data": design.word_bits} | ({"count": COUNT_BITS} if design.job.count else {}),
            "o": {"data": design.word_bits, "last": 1, "error": 1},
        }
