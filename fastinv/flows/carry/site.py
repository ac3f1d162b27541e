"""A half of a carry cell in the netlist: reading it, and replacing it with a proof."""

from dataclasses import dataclass
from typing import Any

from ..measurement import StageFailure
from .half import Half, Task
from .logic import TRUE, Logic, Window


@dataclass(frozen=True, eq=False)
class Site:
    name: str
    cell: dict[str, Any]
    side: int
    logic: Logic

    def read(self) -> Half:
        ports, parameters = self.cell["connections"], self.cell["parameters"]
        pins = tuple(ports.get(f"{pin}{self.side}", ["1"])[0] for pin in "ABCD")
        inject = parameters.get(f"INJECT1_{self.side}", "YES") == "YES"
        return Half(pins, int(parameters.get(f"INIT{self.side}", "0"), 2), inject)

    def task(self, window: Window) -> Task:
        return Task.of(self.read(), window, *self._outputs_read())

    def replace(self, new: Half, window: Window) -> None:
        """Write a half, and prove that its outputs are the old ones for all inputs and either carry."""
        old = self.read()
        for pin, net in zip("ABCD", new.pins, strict=True):
            self.cell["connections"][f"{pin}{self.side}"] = [net]
        self.cell["parameters"][f"INIT{self.side}"] = f"{new.init:016b}"
        self.cell["parameters"][f"INJECT1_{self.side}"] = "YES" if new.inject else "NO"
        for carry_in in (0, TRUE):
            before, after = old.outputs(window, carry_in), self.read().outputs(window, carry_in)
            if any(read and a != b for read, a, b in zip(self._outputs_read(), before, after, strict=True)):
                raise StageFailure("tool_error", f"filling the carry cell {self.name} changed its function")
        self.logic.move_loads(old.pins, new.pins)

    def _outputs_read(self) -> tuple[bool, bool]:
        """Whether anything reads the sum, and the carry out."""
        ports = self.cell["connections"]
        read = {port for port, nets in ports.items() if any(self.logic.loads[net] for net in nets)}
        return f"S{self.side}" in read, "COUT" in read or (self.side == 0 and "S1" in read)
