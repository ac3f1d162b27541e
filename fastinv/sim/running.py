"""Running given operands through simulated hardware."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fastinv.core import Design, FastinvError, InputError, Outcome, Values, registry
from fastinv.core.limits import MAX_SIMULATED_COUNT
from fastinv.files.vectors import Case, case_from, read_vectors

from .simulation import Bench, choose_simulator
from .verification import model_fault, oracle_fault

_Inputs = Mapping[str, int | str]


@dataclass(frozen=True)
class Run(Outcome):
    """What the hardware did with one case."""

    inputs: Values
    scale_bits: int
    fault: str | None  # how it differs from gmpy2, from the case's own outputs, or from the model

    def to_json(self) -> dict[str, Any]:
        outputs = {name: None if self.error else hex(value) for name, value in self.values.items()}
        counts = {"cycles": self.cycles, "compute_cycles": self.compute_cycles, "scale_bits": self.scale_bits}
        return outputs | {"error": self.error} | counts | {"ok": self.fault is None, "fault": self.fault}


def run(
    design: str | Design,
    /,
    inputs: _Inputs | Iterable[_Inputs] | None = None,
    *,
    vectors: str | Path | None = None,
    sim: str | None = None,
    vcd: str | Path | None = None,
    **params: Any,
) -> list[Run]:
    """Simulate one case, several, or those of a `vectors` file, and check each result."""
    point = registry.design(design, **params)
    if vectors is not None and inputs is None:
        cases = read_vectors(Path(vectors), point.job)
    elif inputs is not None and vectors is None:
        given = [inputs] if isinstance(inputs, Mapping) else list(inputs)
        places = [f"input {index + 1}" if len(given) > 1 else "input" for index in range(len(given))]
        cases = [case_from(each.items(), point.job, place) for each, place in zip(given, places, strict=True)]
    else:
        raise InputError("give either inputs (--input m=... x=...) or a vectors file (--vectors FILE)")
    if not cases:
        raise InputError(f"{vectors or 'the input list'} holds no cases")
    if vcd and not Path(vcd).parent.is_dir():
        raise InputError(f"{vcd}: the folder for the waveform does not exist")
    operands = [case.operands_for(point) for case in cases]

    for case in cases:
        if (count := case.inputs.get(point.job.count or "", 0)) > MAX_SIMULATED_COUNT:
            raise InputError(
                f"{case.place}: a count of {count:,} is above the limit of {MAX_SIMULATED_COUNT:,}"
            )

    bench = Bench(point, choose_simulator(sim))
    predictions = [bench.predict(each) for each in operands]
    traces = bench.simulate(list(map(bench.operation, operands, predictions)), Path(vcd) if vcd else None)
    runs = []
    for case, values, predicted, trace in zip(cases, operands, predictions, traces, strict=False):
        if trace.fault:
            raise FastinvError(f"{case.place}: {trace.fault.text}")
        actual = bench.outcome(trace)
        fault = oracle_fault(point, values, actual) or _file_fault(point, case, values, actual)
        fault = fault or (model_fault(predicted, actual) if predicted else None)
        runs.append(Run(**vars(actual), inputs=values, scale_bits=point.scale_bits, fault=fault))
    return runs


def _file_fault(design: Design, case: Case, inputs: Values, actual: Outcome) -> str | None:
    expects_error = bool(case.error) if case.error is not None else False if case.outputs else actual.error
    if actual.error != expects_error:
        return f"error is {actual.error:d}, {case.place} expects {expects_error:d}"
    if actual.error:
        return None
    return design.job.dispute(inputs, actual.values, case.outputs, design.scale_bits, case.place)
