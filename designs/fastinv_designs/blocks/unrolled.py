"""Logic written for one step, and built several times a cycle.

A variable is a *track*: a list with its value in each of the `unroll` steps of a cycle. Logic is a plain
function of one step's values. This counts the steps in which the track `event` is high:

    new_count = steps.wires("new_count", 8)
    count = steps.previous("count", new_count)
    steps.drive(new_count, lambda count, event: count + event, count, event)

Only `previous` makes a register, and only between the last step of one cycle and the first of the next.
"""

from collections.abc import Callable, Sequence

from amaranth import Const, Module, Mux, Signal, Value
from amaranth.hdl import ValueLike

Track = Sequence[Value]  # what one variable is in each step of a cycle, earliest first


class Unrolled:
    """Builds tracks of `unroll` steps. While `clear` is high, every register takes its start value."""

    def __init__(self, m: Module, unroll: int, clear: Value) -> None:
        self.m, self.unroll, self.clear = m, unroll, clear

    def wires(self, name: str, width: int = 1) -> Track:
        """A track that is driven later, to close a loop."""
        return [Signal(width, name=f"{name}_step{step}") for step in range(self.unroll)]

    def drive(self, track: Track, logic: Callable[..., ValueLike], *inputs: Track) -> Track:
        for wire, *values in zip(track, *inputs, strict=True):
            self.m.d.comb += wire.eq(logic(*values))
        return track

    def each(self, name: str, logic: Callable[..., ValueLike], *inputs: Track, width: int = 1) -> Track:
        """A new track that is `logic(*inputs)` in each step."""
        return self.drive(self.wires(name, width), logic, *inputs)

    def level(self, name: str, logic: Callable[..., ValueLike], *inputs: Track, width: int = 1) -> Track:
        """`each`, for logic of one LUT a bit in a tight loop."""
        return self.drive(self.kept_wires(name, width), logic, *inputs)

    def kept_wires(self, name: str, width: int) -> Track:
        """`wires` that synthesis must keep, so that it does not trade a loop's depth for a few LUTs."""
        return [Signal(width, name=f"{name}_step{step}", attrs={"keep": 1}) for step in range(self.unroll)]

    def chosen_late(self, name: str, late: Value, if_low: Value, if_high: Value) -> Value:
        """Each bit as that of `late` chooses. The cases are kept, so that `late` passes only one LUT."""
        low, high = (Signal(len(late), name=f"{name}_if{bit}", attrs={"keep": 1}) for bit in (0, 1))
        self.m.d.comb += [low.eq(if_low), high.eq(if_high)]
        return late & high | ~late & low

    def previous(self, name: str, track: Track, start: int | Value = 0) -> Track:
        """`track` one step earlier: a register in the first step of a cycle, a wire in the others."""
        # A flip-flop's own set or reset can only be used if its power-up value is the same.
        init = start if isinstance(start, int) else 0
        register = Signal(len(track[-1]), name=name, init=init, reset_less=True)
        self.m.d.sync += register.eq(Mux(self.clear, start, track[-1]))
        return [register, *track[:-1]]

    def since(self, name: str, events: Track) -> Track:
        """High from the step after the first of `events` until `clear`."""
        after = self.wires(f"next_{name}")
        before = self.previous(name, after)
        self.drive(after, lambda held, event: held | event, before, events)
        return before

    def once(self, name: str, value: Value) -> Track:
        """In the first step after `clear`, what `value` last was during it. From then on, 0."""
        register = Signal(len(value), name=name, reset_less=True)
        self.m.d.sync += register.eq(Mux(self.clear, value, 0))
        return [register, *[Const(0)] * (self.unroll - 1)]

    def delays(self, name: str, track: Track, count: int) -> list[Track]:
        """`track` delayed by 0, 1, ... count-1 steps."""
        tracks = [track]
        for steps in range(1, count):
            tracks.append(self.previous(f"{name}_{steps}", tracks[-1]))
        return tracks
