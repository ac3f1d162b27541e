"""`Program`: the base class of a design that is a Python function, run by the machine."""

from abc import abstractmethod
from collections.abc import Iterator
from functools import cached_property
from random import Random
from typing import Any, ClassVar

from fastinv.core import (
    MOD_DIV,
    MOD_MUL,
    NOMINAL_COUNT,
    Blinding,
    Design,
    Fabric,
    InputError,
    Job,
    Outcome,
    Proposal,
    Timing,
    Unsupported,
    Values,
    allow_plain_values,
    parameter,
    part,
)
from fastinv_designs.blocks.ram import Style
from fastinv_designs.blocks.zeroize import Zeroizable
from fastinv_designs.multipliers.fios import Fios
from fastinv_designs.multipliers.radix4 import Radix4

from .compiler.microcode import Microcode, assemble
from .compiler.simplify import simplify
from .interpreter import interpret
from .language.blinding import Masked, blinded_inputs
from .language.control import Count
from .language.fields import Element
from .language.numbers import Integer
from .language.tracer import RadixName, Tracer
from .layout import START_CYCLES, Layout, Part
from .machine.core import Machine
from .operations import Cell, Trace

DIVIDER_TEXT = "any sound, constant-time design of the job mod_div"
DIVIDER_LUTS_PER_BIT = {
    "ring_div": 3,
    "plus_minus_div": 9,
}  # estimates, for `proposals`


@allow_plain_values
class Program(Zeroizable):
    """A subclass names its `job` and writes `program`. To divide in hardware, it adds a part `divider`."""

    one_at_a_time = True
    idle_output_is_zero = True
    radix_name: ClassVar[RadixName] = "r2"  # the power of R that the host sends, if the modulus is not fixed

    multiplier: Design = part("radix4", "any sound, constant-time design of the job mod_mul")
    multipliers: int = parameter(1, "copies of the multiplier, which work side by side", least=1, most=8)
    memory: Style = parameter("auto", "the kind of RAM that holds the values")
    rom: Style = parameter("auto", "the kind of ROM that holds the microcode and the constants")

    @abstractmethod
    def program(self, *args: Any, **inputs: Any) -> Any:
        """Takes the job's inputs by name, as `Integer`s, and returns its outputs in order.

        A built-in modulus comes as a Python int, and a count as a `Count`.
        """

    @classmethod
    def part_modulus(cls, part: type[Design], params: dict[str, Any]) -> int | None:
        """The modulus to build into a part, if the program uses it with only one."""
        return params.get("fixed_modulus")

    @classmethod
    def inherited(cls, part: type[Design], params: dict[str, Any]) -> dict[str, Any]:
        """The RAM is as wide as the multiplier's words, so those are narrow, and the divider's match them."""
        defaults = {"fixed_modulus": cls.part_modulus(part, params), "narrow": True, "overlap": False}
        if part.job is MOD_DIV and "multiplier" in params:
            bits = params["multiplier"].word_bits
            defaults["stream_bits"] = bits
            if part.name == "ring_div":  # one division among a thousand products may be slow
                defaults |= {"stages": 1} | ({"q": bits} if bits <= 64 and bits % 2 == 0 else {})
        return {name: value for name, value in defaults.items() if name in part.model_fields}

    @classmethod
    def proposals(cls, n: int, fabric: Fabric, most_luts: float) -> Iterator[Proposal]:
        own_luts = 1100 if "divider" in cls.model_fields else 550
        return cls.around_each_multiplier(n, fabric, most_luts, own_luts=own_luts, brams=1)

    @staticmethod
    def around_each_multiplier(
        n: int, fabric: Fabric, most_luts: float, *, own_luts: float, brams: int
    ) -> Iterator[Proposal]:
        """The multipliers' own proposals, each with what the machine adds to it."""
        for multiplier in (Radix4, Fios):
            for point in multiplier.proposals(n, fabric, most_luts - own_luts):
                if not point.params.get("overlap"):
                    params = {f"multiplier.{name}": value for name, value in point.params.items()}
                    if not fabric.lut_ram:
                        params["multiplier.memory"] = "block"
                    luts = (point.luts or 0) + own_luts
                    yield Proposal(
                        {"multiplier": multiplier.name} | params, luts, point.dsps, point.brams + brams
                    )

    def ruled_out(self) -> str | None:
        divider = self.parts.get("divider")
        if reason := self._unfit("multiplier", MOD_MUL) or (divider and self._unfit("divider", MOD_DIV)):
            return reason
        if divider and (divider.scale_bits or divider.host_inputs):
            return f"divider={divider.name} must give the plain quotient, with no host inputs"
        if self.job.signed_outputs:
            return f"the job {self.job.name} has signed outputs, and a program's are unsigned"
        if self.radix_name in self.job.operands:
            return f"the job's operand {self.radix_name} has the name of a host constant; rename it"
        try:
            _ = self.trace
        except Unsupported as reason:
            return str(reason)
        return None

    def _unfit(self, role: str, job: Job) -> str | None:
        unit = self.parts[role]
        named = f"{role}={unit.name}"
        if unit.job is not job:
            return f"{named} does the job {unit.job.name}, not {job.name}"
        if not unit.sound or unit.variable_time or not unit.has_model:
            return f"{named} must be sound, take constant time and have a model"
        if unit.packed_inputs:
            return f"{named} takes packed inputs; each value must begin a word"
        if "m" in self.job.operands and unit.built_in_modulus not in (None, self.built_in_modulus):
            return f"{named} is built for one modulus, so fixed_modulus must be that one"
        if getattr(unit, "zeroize", False):
            return f"{named} cannot wipe itself between steps; zeroize=true wipes the whole, with its parts"
        return None

    # What follows from the program.

    @cached_property
    def trace(self) -> Trace:
        job = self.job
        tracer = Tracer(job, self.multiplier, self.parts.get("divider"), self.radix_name)
        with tracer.activated():
            inputs: dict[str, Any] = {job.count: Count()} if job.count else {}
            for name in job.operands:
                if name == "m" and self.built_in_modulus:
                    inputs[name] = self.built_in_modulus
                else:
                    inputs[name] = Integer(tracer.inputs.setdefault(name, Cell()))
            results = self._by_output(self.program(**inputs))
            numbers = [x.share if isinstance(x, Masked) else x for x in results.values()]
            outputs = [(x.integer() if isinstance(x, Element) else x).stored() for x in numbers]
            if len(outputs) > 1:  # they leave in one run of addresses, so each needs a cell of its own
                outputs = [tracer.copy(cell) for cell in outputs]
        blinding, cells = blinded_inputs(tracer, results, outputs)
        trace = Trace(tracer.root, cells, tracer.multiplier_constants, outputs, blinding, tracer.published)
        simplify(trace)
        return trace

    def _by_output(self, returned: Any) -> dict[str, Element | Integer | Masked]:
        names, results = self.job.outputs, returned if isinstance(returned, tuple | list) else [returned]
        if len(results) != len(names) or not all(isinstance(x, Element | Integer | Masked) for x in results):
            raise InputError(f"{self.name}: the program must return {', '.join(names)}, as numbers")
        return dict(zip(names, results, strict=True))

    @cached_property
    def layout(self) -> Layout:
        bits, divider = self.word_bits, self.parts.get("divider")
        return Layout(
            self.n, Part(self.multiplier, bits), self.multipliers, Part(divider, bits) if divider else None
        )

    @cached_property
    def microcode(self) -> Microcode:
        return assemble(self.trace, self.layout)

    @property
    def word_bits(self) -> int:
        return self.multiplier.word_bits

    @property
    def needs_prime(self) -> bool:
        return any(each.needs_prime for each in self.parts.values())

    @property
    def checks_inputs(self) -> bool:
        """The program checks its operands and the power of R. The parts check m and their own constants."""
        has_modulus = "m" in self.input_bits
        return all(each.checks_inputs for each in self.parts.values()) or not has_modulus

    @property
    def host_inputs(self) -> dict[str, int]:
        widths: dict[str, int] = {self.radix_name: self.n} if self.radix_name in self.trace.inputs else {}
        passed_on = self.multiplier.host_inputs if self.trace.multiplier_constants else {}
        return {**widths, **{f"multiplier_{name}": bits for name, bits in passed_on.items()}}

    def host_values(self, m: int) -> Values:
        if not self.host_inputs:
            return {}
        radix = pow(2, self.multiplier.scale_bits, m)
        values = {"r": radix, "r2": radix * radix % m}
        values |= {f"multiplier_{name}": value for name, value in self.multiplier.host_values(m).items()}
        return {name: values[name] for name in self.host_inputs}

    @property
    def blinding(self) -> Blinding | None:
        return self.trace.blinding

    def public_from(self, secret: str) -> int | None:
        if (operation := self.trace.published.get(secret)) not in self.microcode.starts:
            return None
        return sum(self.input_words.values()) + START_CYCLES + self.microcode.starts[operation]

    def model(self, inputs: Values, rng: Random | None = None) -> Outcome:
        """A blinded program runs on shares that are drawn from `rng`; see `split`."""
        count = inputs.get(self.job.count or "", 0)
        sent = self.split(inputs, rng)
        given = {**sent, **self.host_values(inputs.get("m", 0))}
        results = interpret(self.trace, given, n=self.n, scale_bits=self.multiplier.scale_bits, count=count)
        values = dict(zip(self.job.outputs, results or [0] * len(self.job.outputs), strict=True))
        return self.outcome(
            **(self.join(sent, values) if results else values),
            error=results is None,
            compute_cycles=self.microcode.compute_cycles(count),
        )

    @property
    def busy_cycles(self) -> dict[str, int]:
        return {} if self.job.count else self.microcode.busy_cycles  # which are for a count of 1

    def timing(self) -> Timing:
        compute_cycles = self.microcode.compute_cycles(NOMINAL_COUNT)
        cycles = compute_cycles + self.transfer_cycles
        return Timing(cycles, compute_cycles, cycles)

    def plain_interval_after(self, cycles: float) -> float:
        return cycles

    def plain_hardware(self) -> Machine:
        return Machine(self, self.layout, self.microcode, ram_style=self.memory, rom_style=self.rom)
