"""Synthesis of a netlist that is too large to be synthesized flat: each repeated operator is mapped once.

A very large arithmetic core is thousands of multipliers and adders of a few shapes. They are cut out of the
netlist, and one of each shape is put back with ports of its own. The cell counts are then those of the rest,
plus each shape's times its instances. Nothing is optimised across an operator's boundary.

The operators are found in the flattened netlist, so the result does not depend on how a design happens to be
divided into modules.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import compress
from math import prod
from typing import NamedTuple

from fastinv.netlist import Bit, Cell, Netlist, bits_of
from fastinv.netlist.rtlil import read_modules
from fastinv.tools.yosys import FLATTEN

# Leaves the operators whole, each no wider than its operands and its readers require.
WORD_LEVEL = f"{FLATTEN}; opt_expr; opt_merge; opt_clean; wreduce; opt_clean -purge; memory_collect"
REMARK = (
    "each repeated multiplier and adder was synthesized once and counted for every instance, "
    "with no optimisation across them, so the counts are not those of flat synthesis"
)

_OPERATORS = {"$mul", "$add", "$sub"}
# In products of two bits. San's multipliers have been synthesized flat up to 622,000. From 689,000 on they
# ran out of 20 minutes or of WebAssembly's 4 GiB.
_LARGEST_FLAT = 650_000
_ROM_BITS_PER_PRODUCT = 4  # a rough guess at how many cost Yosys as much as a product of two bits


def too_large_for_flat_synthesis(rtlil: str, lut_inputs: int) -> bool:
    """An estimate from the sizes of the multipliers and of the small ROMs, which takes no run of Yosys."""
    products = rom_bits = 0
    for module in read_modules(rtlil).values():
        for cell in module.cells("$mul"):
            products += prod(int(cell.parameters[name].value) for name in ("A_WIDTH", "B_WIDTH"))
        written = {cell.memory for cell in module.cells("$memwr")}
        roms = (memory for memory in module.all("memory") if memory.name not in written)
        rom_bits += sum(rom.width * rom.depth for rom in roms if rom.depth <= 1 << lut_inputs)
    return products + rom_bits / _ROM_BITS_PER_PRODUCT > _LARGEST_FLAT


class _Shape(NamedTuple):
    """What two operators must have in common to be mapped to the same cells."""

    kind: str
    parameters: tuple[tuple[str, str], ...]
    inputs: tuple[tuple[str, tuple[Bit, ...]], ...]  # by pin: constants, and nets renumbered from 2
    used_outputs: tuple[bool, ...]


@dataclass(frozen=True)
class Split:
    """What `split` took out of a netlist."""

    instances: dict[str, int]  # of each shape, by the output port of the one that stands for them all
    table_luts: int  # for the small ROMs

    def cell_counts(self, synthesized: Netlist) -> Counter[str]:
        """The cells of the whole design, without the ROMs, given the split netlist after synthesis."""
        drivers = {bit: cell for cell in synthesized.cells.values() for bit in bits_of(cell.outputs)}
        counts, ports = synthesized.cell_counts(), synthesized.ports
        for port, instances in self.instances.items():
            found, pending = set[Cell](), list(ports[port].bits)
            while pending:
                if (cell := drivers.get(pending.pop())) and cell not in found:
                    found.add(cell)
                    pending += bits_of(cell.inputs)
                    counts[cell.type] += instances - 1
        return counts


def split(netlist: Netlist, lut_inputs: int) -> Split:
    """Changes a `WORD_LEVEL` netlist: one operator of each repeated shape is left, and no small ROM."""
    cells = netlist.cells.values()
    used = {bit for cell in cells for bit in bits_of(cell.inputs)}
    used |= {bit for port in netlist.ports.values() for bit in port.bits}
    by_shape = defaultdict(list)
    for cell in cells:
        if cell.type in _OPERATORS:
            by_shape[_shape(cell, used)].append(cell)
    repeated = {shape: alike for shape, alike in by_shape.items() if len(alike) > 1}
    tables = [cell for cell in cells if _is_small_rom(cell, lut_inputs)]
    new_nets = netlist.unused_nets()
    _cut_out(netlist, [*tables, *(cell for alike in repeated.values() for cell in alike)])

    instances = {}
    for number, (shape, alike) in enumerate(repeated.items()):
        _add_operator(netlist, f"operator{number}", shape, new_nets)
        instances[f"operator{number}_output"] = len(alike)
    return Split(instances, sum(map(_table_luts, tables)))


def _shape(cell: Cell, used: set[Bit]) -> _Shape:
    numbers: dict[Bit, int] = {}
    inputs = tuple(
        (
            pin,
            tuple(bit if isinstance(bit, str) else numbers.setdefault(bit, len(numbers) + 2) for bit in bits),
        )
        for pin, bits in cell.inputs.items()
    )
    return _Shape(
        cell.type, tuple(cell.parameters.items()), inputs, tuple(bit in used for bit in cell.pins["Y"])
    )


def _add_operator(netlist: Netlist, name: str, shape: _Shape, new_nets: Iterator[int]) -> None:
    """With ports of its own, so that it shares no cell with anything else."""
    nets: dict[Bit, Bit] = defaultdict(new_nets.__next__)
    inputs = {pin: [bit if isinstance(bit, str) else nets[bit] for bit in bits] for pin, bits in shape.inputs}
    outputs: list[Bit] = [next(new_nets) for _ in shape.used_outputs]
    netlist.add_cell(name, shape.kind, dict(shape.parameters), inputs, {"Y": outputs})
    _add_ports(netlist, name, nets.values(), compress(outputs, shape.used_outputs))


def _cut_out(netlist: Netlist, cells: list[Cell]) -> None:
    """Removes the cells. Each net between them and the rest of the netlist becomes a port."""
    for cell in cells:
        netlist.remove_cell(cell.name)
    rest = {bit for cell in netlist.cells.values() for bit in bits_of(cell.pins)}
    rest |= {bit for port in netlist.ports.values() for bit in port.bits}
    driven = {bit for cell in cells for bit in bits_of(cell.outputs) if isinstance(bit, int)}
    read = {bit for cell in cells for bit in bits_of(cell.inputs) if isinstance(bit, int)}
    _add_ports(netlist, "cut", sorted(driven & rest), sorted(read & rest - driven))
    # The names of the other nets carry the registers' initial values.
    for name, signal in netlist.signals.items():
        if rest.isdisjoint(signal.bits):
            netlist.remove_signal(name)


def _add_ports(netlist: Netlist, name: str, inputs: Iterable[Bit], outputs: Iterable[Bit]) -> None:
    for direction, bits in ("input", list(inputs)), ("output", list(outputs)):
        if bits:
            netlist.add_port(f"{name}_{direction}", direction, bits)


def _is_small_rom(cell: Cell, lut_inputs: int) -> bool:
    """Whether it is a ROM with one unclocked port, each of whose output bits fits one LUT."""
    if cell.type != "$mem_v2":
        return False
    wanted = {"WR_PORTS": 0, "RD_PORTS": 1, "RD_CLK_ENABLE": 0, "OFFSET": 0}
    fits = int(cell.parameters["ABITS"], 2) <= lut_inputs
    return fits and all(int(cell.parameters[name], 2) == value for name, value in wanted.items())


def _table_luts(rom: Cell) -> int:
    """One LUT for each different column, unless the column is a constant or a bit of the address."""
    width, size, address_bits = (int(rom.parameters[name], 2) for name in ("WIDTH", "SIZE", "ABITS"))
    contents = rom.parameters["INIT"][::-1].replace("x", "0")
    wires = {"".join(str(address >> bit & 1) for address in range(size)) for bit in range(address_bits)}
    return len({contents[column::width] for column in range(width)} - wires - {"0" * size, "1" * size})
