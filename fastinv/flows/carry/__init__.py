"""Folds the LUTs in front of the ECP5's carry cells into them, where Yosys leaves two of four inputs idle."""

from dataclasses import dataclass
from typing import Any

from ..measurement import StageFailure
from .half import Half, Task, fits
from .logic import TRUE, Logic, Net, Window

__all__ = ["fill_carry"]


@dataclass(frozen=True)
class Site:
    """Where a half stands in the netlist."""

    name: str
    cell: dict[str, Any]
    side: int

    def read(self) -> Half:
        ports, parameters = self.cell["connections"], self.cell["parameters"]
        pins = tuple(ports.get(f"{pin}{self.side}", ["1"])[0] for pin in "ABCD")
        inject = parameters.get(f"INJECT1_{self.side}", "YES") == "YES"
        return Half(pins, int(parameters.get(f"INIT{self.side}", "0"), 2), inject)

    def write(self, half: Half) -> None:
        for pin, net in zip("ABCD", half.pins, strict=True):
            self.cell["connections"][f"{pin}{self.side}"] = [net]
        self.cell["parameters"][f"INIT{self.side}"] = f"{half.init:016b}"
        self.cell["parameters"][f"INJECT1_{self.side}"] = "YES" if half.inject else "NO"

    def outputs_read(self, logic: Logic) -> tuple[bool, bool]:
        """Whether anything reads the sum, and the carry out."""
        ports = self.cell["connections"]
        read = {port for port, nets in ports.items() if any(logic.loads[net] for net in nets)}
        return f"S{self.side}" in read, "COUT" in read or (self.side == 0 and "S1" in read)


def fill_carry(module: dict[str, Any]) -> None:
    """Change `module`, a module of Yosys's JSON format, in place."""
    logic = Logic(module)
    before = set(logic.luts)
    cells = [(name, cell) for name, cell in module["cells"].items() if cell["type"] == "CCU2C"]
    sites = [Site(name, cell, side) for name, cell in cells for side in (0, 1)]
    while sum(_fold(site, logic) for site in sites):  # one fold can leave a shared LUT to the next
        pass
    gone = before - set(logic.luts)
    for signal in module["netnames"].values():
        signal["bits"] = ["x" if net in gone else net for net in signal["bits"]]


def _fold(site: Site, logic: Logic) -> bool:
    """Feed a half from the nets that need the fewest LUTs, and then from the earliest, if that gains."""
    old = site.read()
    if not any(pin in logic.luts for pin in old.pins):
        return False
    window, own = logic.window(old.pins), logic.freed(old.pins)
    deepest = max(map(logic.depth, old.pins))
    nets: list[Net] = [net for net in window if isinstance(net, int) and logic.depth(net) <= deepest]
    cones = {net: logic.cone(net, own) for net in window}

    def cost(half: Half) -> tuple[int, list[int]]:
        levels = sorted((logic.depth(pin) for pin in half.pins if pin in logic.luts), reverse=True)
        return len(set().union(*(cones[pin] for pin in half.pins))), levels

    task = Task.of(old, window, *site.outputs_read(logic))
    new = min([old, *(fit.on(nets) for fit in fits(task, tuple(window[net] for net in nets)))], key=cost)
    if new is not old:
        _replace(site, new, window, logic)
    return new is not old


def _replace(site: Site, new: Half, window: Window, logic: Logic) -> None:
    """Write a half, and prove that its outputs are the old ones for all inputs and either carry."""
    old = site.read()
    site.write(new)
    for carry_in in (0, TRUE):
        pairs = zip(old.outputs(window, carry_in), site.read().outputs(window, carry_in), strict=True)
        if any(read and was != now for read, (was, now) in zip(site.outputs_read(logic), pairs, strict=True)):
            raise StageFailure("tool_error", f"filling the carry cell {site.name} changed its function")
    logic.move_loads(old.pins, new.pins)
