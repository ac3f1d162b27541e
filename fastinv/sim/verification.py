"""Verification: hardware = model, in values and cycles, and model = gmpy2."""

import random
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import accumulate
from math import isclose
from pathlib import Path
from typing import Any, Literal

from fastinv.core import Design, InputError, Outcome, Values, registry
from fastinv.core.cases import all_cases, default_cases

from .constant_time import Proof, prove_netlist
from .driver import Operation
from .simulation import Bench, choose_simulator
from .timing import overlaps, steady_interval

# Simulated cycles for the default cases. The model runs every case, whatever hardware has time for.
_CYCLE_BUDGET = {"cxxrtl": 4_000_000, "amaranth": 30_000, "icarus": 30_000, "verilator": 30_000}
_STALLS = ((64, 64), (0, 192), (192, 0), (0, 0), (128, 128))  # in 256ths, on `i` and on `o`
_RESETS = 6
_SHOWN_FAILURES = 3

Condition = Literal["back to back", "in a stream", "under stalls", "after a reset"]


@dataclass(frozen=True)
class Failure:
    """`against` is "model" where hardware and model differ or the protocol is broken, else "gmpy2"."""

    against: Literal["model", "gmpy2"]
    inputs: Values
    message: str
    replay: str  # the command that shows it in a waveform

    @property
    def operands(self) -> str:
        return _operands(self.inputs)

    def __str__(self) -> str:
        return f"{self.message}\n  input:  {self.operands}\n  replay: {self.replay}"


@dataclass(frozen=True)
class Verdict:
    design: Design
    simulator: str
    cases: int  # held against gmpy2
    simulated_cases: int  # of those, run in hardware
    simulated_cycles: int
    failures: list[Failure] = field(default_factory=list)
    proof: Proof | None = None

    @property
    def ok(self) -> bool:
        return not self.failures and (self.proof is None or self.proof.holds)

    @property
    def matches_model(self) -> bool:
        """What an unsound point is still held to."""
        return all(failure.against != "model" for failure in self.failures)

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        lines = [
            f"{'ok' if self.ok else 'FAILED'}: {self.design}",
            f"{self.cases:,} cases against gmpy2, {self.simulated_cases:,} of them in {self.simulator} "
            f"({self.simulated_cycles:,} cycles, with stalls and resets)",
            *map(str, self.failures[:_SHOWN_FAILURES]),
        ]
        if (hidden := len(self.failures) - _SHOWN_FAILURES) > 0:
            lines.append(f"and {hidden:,} more failures")
        return "\n".join(lines + [str(self.proof)] * (self.proof is not None))


@dataclass(frozen=True)
class _Step:
    inputs: Values
    predicted: Outcome | None
    operation: Operation
    condition: Condition = "back to back"


def verify(
    design: str | Design,
    /,
    *,
    sim: str | None = None,
    exhaustive: bool = False,
    constant_time: bool = False,
    cases: Iterable[Values] | None = None,
    seed: int = 0,
    vcd: str | Path | None = None,
    **params: Any,
) -> Verdict:
    """Check a point on hard, edge and random inputs, on every input (`exhaustive`), or on `cases`.

    `constant_time` adds the proof. `seed` varies the random inputs, stalls and resets. `vcd` receives the
    waveform of the first failing operation and the one before it.
    """
    bench = Bench(registry.design(design, **params), choose_simulator(sim))
    verdict = check(bench, exhaustive=exhaustive, cases=cases, seed=seed, vcd=vcd)
    return replace(verdict, proof=prove_netlist(bench.rtlil)) if constant_time else verdict


def check(
    bench: Bench,
    *,
    exhaustive: bool = False,
    cases: Iterable[Values] | None = None,
    seed: int = 0,
    vcd: str | Path | None = None,
) -> Verdict:
    design, budget = bench.design, _CYCLE_BUDGET[bench.simulator]
    if cases is not None:
        inputs = [design.checked(case) for case in cases]
        if not inputs:
            raise InputError("there are no cases to verify")
    else:
        inputs = all_cases(design) if exhaustive else default_cases(design, seed)
    steps = [_Step(case, outcome := bench.predict(case), bench.operation(case, outcome)) for case in inputs]
    wrong = [
        (s, fault) for s in steps if s.predicted and (fault := oracle_fault(design, s.inputs, s.predicted))
    ]
    failures = [Failure("gmpy2", step.inputs, fault, _replay(design, step)) for step, fault in wrong]

    if cases is None and not exhaustive:
        steps = _within(budget, [step for step, _ in wrong[:1]] + steps)
    rng = random.Random(seed)
    stream = [replace(s, operation=s.operation._replace(eager=True), condition="in a stream") for s in steps]
    probe = replace(stream[0], operation=stream[0].operation._replace(probe=True))
    script = steps + _disturbed(design, steps, budget // 4, rng) + _reset_everywhere(steps, budget // 16, rng)
    first_streamed = len(script)
    script += [*_within(budget // 8, stream), probe]
    traces = bench.simulate([step.operation for step in script])

    found = []
    for index, (step, trace) in enumerate(zip(script, traces, strict=False)):
        if (step.operation.reset_after or step.operation.probe) and not trace.fault:
            continue
        if message := trace.fault.text or _difference(design, step, bench.outcome(trace)):
            flags = f"--sim {bench.simulator} --seed {seed}" + " --exhaustive" * exhaustive
            found.append(
                Failure("model", step.inputs, f"{step.condition}: {message}", _replay(design, step, flags))
            )
            if vcd and len(found) == 1:
                operations = [
                    s.operation._replace(traced=i >= index - 1) for i, s in enumerate(script[: index + 2])
                ]
                bench.simulate(operations, Path(vcd))
    if not found and bench.interval_after(traces[0].cycles) is not None:
        streamed = traces[first_streamed:]
        if overlaps(streamed):
            paces = [(steps[0], traces[0].cycles, steady_interval(bench, [steps[0].operation]))]
        else:
            paces = [
                (s, a.cycles, b.first_in - a.first_in)
                for s, a, b in zip(stream, streamed, streamed[1:], strict=False)
            ]
        for step, cycles, actual in paces:
            if not isclose(actual, declared := bench.interval_after(cycles) or 0, rel_tol=1e-12):
                message = f"interval is {actual:.10g} in hardware and {declared:.10g} by interval_after"
                found = [Failure("model", step.inputs, message, f"fastinv verify {design}")]
    simulated = len({id(step.inputs) for step in steps})
    cycles = max(max(trace.last_out, trace.last_in) for trace in traces)
    return Verdict(design, bench.simulator, len(inputs), simulated, cycles, found + failures)


def oracle_fault(design: Design, inputs: Values, outcome: Outcome) -> str | None:
    return design.job.fault(inputs, outcome.values, outcome.error, design.scale_bits)


def model_fault(predicted: Outcome, actual: Outcome, *, timed: bool = True) -> str | None:
    if actual.error != predicted.error:
        return f"error is {actual.error:d} in hardware and {predicted.error:d} in the model"
    for name, value in actual.values.items():
        if not actual.error and value != predicted.values[name]:
            return f"{name} is {value:#x} in hardware and {predicted.values[name]:#x} in the model"
    for name in ("cycles", "compute_cycles") if timed else ():
        if getattr(actual, name) != getattr(predicted, name):
            return (
                f"{name} is {getattr(actual, name)} in hardware and {getattr(predicted, name)} in the model"
            )
    return None


def _difference(design: Design, step: _Step, actual: Outcome) -> str | None:
    timed = step.condition in ("back to back", "after a reset")
    if timed and actual.cycles > (design.max_cycles or actual.cycles):
        return f"{actual.cycles} cycles exceed the bound max_cycles = {design.max_cycles}"
    if step.predicted is None:
        return oracle_fault(design, step.inputs, actual)
    return model_fault(step.predicted, actual, timed=timed)


def _within(budget: int, steps: list[_Step]) -> list[_Step]:
    """The first steps that fit the budget, and at least one."""
    totals = accumulate(step.predicted.cycles if step.predicted else 0 for step in steps)
    return [step for step, total in zip(steps, totals, strict=True) if total <= budget] or steps[:1]


def _disturbed(design: Design, steps: list[_Step], budget: int, rng: random.Random) -> list[_Step]:
    """Some of `steps` again: after a reset in mid-operation, and then with stalls and no pause between."""
    script = []
    survivors = _within(budget, rng.sample(steps, min(_RESETS, len(steps))))
    for index, step in enumerate(survivors):
        victim = rng.choice(steps)
        cycles = victim.predicted.cycles if victim.predicted else 4 * design.n
        loading, unloading = len(victim.operation.words), sum(design.output_words.values())
        moments = (
            rng.randint(1, min(cycles, budget)),
            rng.randint(1, loading),
            cycles - rng.randint(1, unloading),
        )
        script.append(
            replace(victim, operation=victim.operation._replace(reset_after=max(1, moments[index % 3])))
        )
        script.append(replace(step, condition="after a reset"))
    if len(survivors) == 1 and (survivors[0].predicted is None or survivors[0].predicted.cycles > budget):
        script.pop()  # a very slow core shows its restart in the stalled operation that follows
    for index, step in enumerate(_within(budget, rng.sample(steps, min(40, len(steps))))):
        stall_in, stall_out = _STALLS[index % len(_STALLS)]
        operation = step.operation._replace(stall_in=stall_in, stall_out=stall_out, eager=index > 0)
        script.append(replace(step, operation=operation, condition="under stalls"))
    return script


def _reset_everywhere(steps: list[_Step], budget: int, rng: random.Random) -> list[_Step]:
    """A reset in each cycle of one operation, if it is short: a stale register may matter in just one."""
    short = [(s, s.predicted.cycles) for s in steps if s.predicted and s.predicted.cycles**2 <= budget]
    if not short:
        return []
    victim, cycles = rng.choice(short)
    script = []
    for cycle in range(1, cycles):
        script.append(replace(victim, operation=victim.operation._replace(reset_after=cycle)))
        script.append(replace(rng.choice(short)[0], condition="after a reset"))
    return script


def _operands(inputs: Values) -> str:
    return " ".join(f"{name}={value:#x}" for name, value in inputs.items())


def _replay(design: Design, step: _Step, verify_flags: str = "") -> str:
    if step.condition == "back to back" and not step.operation.reset_after:
        return f"fastinv run {design} --input {_operands(step.inputs)} --vcd mismatch.vcd"
    flags = verify_flags.replace("icarus", "amaranth").replace("verilator", "amaranth")  # the same driver
    return f"fastinv verify {design} {flags} --vcd mismatch.vcd"
