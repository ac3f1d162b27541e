# amaranth: UnusedElaboratable=no
"""The ports that a user's module may have, and the hardware that puts each kind behind a core's streams."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar

from amaranth.hdl import Cat, ClockSignal, Const, Instance, Module, ResetSignal, Signal, Value

from .design import Design
from .errors import InputError, unknown
from .hardware import Core
from .limits import COUNT_BITS


class ModuleDesign(Design):
    """What a wrapper needs to know of a user's module."""

    module: ClassVar[str]
    # From the protocol's names to the module's: "!name" is active low, and None a port that it lacks.
    port_names: ClassVar[dict[str, Any]] = {}
    tied_ports: ClassVar[dict[str, int]] = {}  # further inputs of the module, and their constant values

    def verilog_parameters(self) -> dict[str, Any]:
        return {}


class _Wrapper(Core):
    error_port: str
    opt_in: tuple[str, ...] = ()  # ports that exist only where `port_names` names them
    opt_out: tuple[str, ...] = ()  # ports that `port_names` may set to None

    def __init__(self, design: ModuleDesign) -> None:
        self.design = design
        if not self.has(self.error_port) and design.job.error_when and not design.needs_invertible:
            raise InputError(
                f"{design.name} has no port that tells when {design.job.error_when}; name it as "
                f"'{self.error_port}' in port_names, or declare needs_invertible = True"
            )
        super().__init__(design)

    def has(self, port: str) -> bool:
        return self.design.port_names.get(port, None if port in self.opt_in else port) is not None

    def instantiate(self, m: Module, inputs: Mapping[str, Value], outputs: Mapping[str, Value]) -> None:
        """Add the user's module, under its own port names. Outputs that it lacks stay zero."""
        design = self.design
        pins: dict[str, tuple[str, Any]] = {name: ("i", value) for name, value in design.tied_ports.items()}
        for port, signal in {"clk": ClockSignal(), "rst": ResetSignal(), **inputs, **outputs}.items():
            if not self.has(port):
                if port not in (*self.opt_in, *self.opt_out):
                    raise InputError(f"{design.name}: port_names: the port {port} cannot be left out")
                continue
            written = design.port_names.get(port, port)
            name, active_low = written.lstrip("!~"), written.startswith(("!", "~"))
            if name in pins and (port not in outputs or pins[name][0] == "i"):
                raise InputError(f"{design.name}: port_names: {name} is connected twice")
            if port not in outputs:
                pins[name] = ("i", ~signal if active_low else signal)
            elif name not in pins and not active_low:
                pins[name] = ("o", signal)
            else:  # one output may play two parts, as `idle` does for `ready` and `done`
                _, pin = pins.setdefault(name, ("o", Signal(len(signal), name=f"{port}_n")))
                m.d.comb += signal.eq(~pin if active_low else pin)
        parameters = design.verilog_parameters().items()
        m.submodules.verilog = Instance(
            design.module,
            *(("p", name, str(value) if isinstance(value, Path) else value) for name, value in parameters),
            *((direction, name, value) for name, (direction, value) in pins.items()),
        )


class Streams(_Wrapper):
    """The module has `clk rst i_data [i_count] i_valid i_ready o_data o_last o_error o_valid o_ready`."""

    error_port = "o_error"
    opt_out = ("rst", "o_last", "o_error")

    def elaborate(self, platform: object) -> Module:
        m, i, o = Module(), self.i, self.o
        inputs = {"i_valid": i.valid, "o_ready": o.ready}
        inputs |= {f"i_{field}": i.payload[field] for field, _ in i.payload.shape()}
        outputs = {"i_ready": i.ready, "o_valid": o.valid}
        outputs |= {f"o_{field}": o.payload[field] for field, _ in o.payload.shape()}
        self.instantiate(m, inputs, outputs)
        if not self.has("o_last"):
            m.d.comb += o.payload.last.eq(_is_last(m, sum(self.design.output_words.values()), o))
        return m


class StartDone(_Wrapper):
    """The module has `clk rst start done`, and a parallel port for each of the job's inputs and outputs.

    `start` is high in the cycle after the last operand word, and stays high until `ready`, if there is one.
    `run` is high from that cycle until `done`, and the operands hold as long. The results and `error` are
    taken in the cycle in which `done` rises, so it may be a pulse or a level. With `ack`, `done` is a valid
    signal, and `ack` its ready.
    """

    error_port = "error"
    opt_in = ("run", "ready", "ack", "error")
    opt_out = ("rst", "start")

    def elaborate(self, platform: object) -> Module:
        m, design, i, o = Module(), self.design, self.i, self.o
        bits, job = design.word_bits, design.job
        words_in, words_out = sum(design.input_words.values()), sum(design.output_words.values())
        # One register takes the operands from above, holds them, and then gives the results from below.
        words = Signal(bits * max(words_in, words_out), reset_less=True)
        count, failed = Signal(COUNT_BITS, reset_less=True), Signal(reset_less=True)
        start, run, ready, done, ack, error = (
            Signal(name=name) for name in ("start", "run", "ready", "done", "ack", "error")
        )

        inputs, operands = {"start": start, "run": run, "ack": ack}, words[len(words) - bits * words_in :]
        for name, offset in design.input_offsets.items():
            inputs[name] = operands[offset : offset + design.input_bits[name]]
        if job.count:
            inputs[job.count] = count
        if design.built_in_modulus and design.port_names.get("m"):
            inputs["m"] = Const(design.built_in_modulus, design.n)
        results = {
            name: Signal(design.n + 3 * (name in job.signed_outputs), name=name) for name in job.outputs
        }
        outputs = {"ready": ready, "done": done, "error": error} | results
        for port in design.port_names:
            if port not in (known := ("clk", "rst", *job.operands, *inputs, *outputs)):
                raise InputError(f"{design.name}: port_names: {unknown('port', port, set(known))}")
        self.instantiate(m, inputs, outputs)

        padded = {name: Signal(bits * length) for name, length in design.output_words.items()}
        m.d.comb += [
            padded[k].eq(v.as_signed() if k in job.signed_outputs else v) for k, v in results.items()
        ]
        was_done = Signal(reset_less=True)
        m.d.sync += was_done.eq(done)
        finished = run & done & (1 if self.has("ack") else ~was_done & ~start)
        m.d.comb += [ack.eq(run & done), i.ready.eq(~run & ~o.valid)]
        m.d.comb += [o.payload.data.eq(words[:bits]), o.payload.error.eq(failed)]
        m.d.comb += o.payload.last.eq(_is_last(m, words_out, o))
        loaded = i.valid & i.ready & _is_last(m, words_in, i)

        with m.If(i.valid & i.ready | o.valid & o.ready):
            m.d.sync += words.eq(Cat(words[bits:], i.payload.data))
        if job.count:
            with m.If(i.valid & i.ready):
                m.d.sync += count.eq(i.payload.count)
        with m.If(ready if self.has("ready") else 1):
            m.d.sync += start.eq(0)
        with m.If(loaded):
            m.d.sync += [start.eq(1), run.eq(1)]
        with m.If(finished):
            m.d.sync += [start.eq(0), run.eq(0), o.valid.eq(1), failed.eq(error)]
            m.d.sync += words[: bits * words_out].eq(Cat(*padded.values()))
        with m.If(o.valid & o.ready & o.payload.last):
            m.d.sync += o.valid.eq(0)
        return m


def _is_last(m: Module, length: int, stream: Any) -> Value:
    """Whether the word that `stream` moves next ends a run of `length` words."""
    moved = Signal(range(length))
    with m.If(stream.valid & stream.ready):
        m.d.sync += moved.eq(moved + 1)
        with m.If(moved == length - 1):
            m.d.sync += moved.eq(0)
    return moved == length - 1


PROTOCOLS = {"streams": Streams, "start_done": StartDone}
