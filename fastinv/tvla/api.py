"""The steps of the test."""

import shlex
from collections.abc import Iterable, Mapping
from random import Random
from typing import Any

from fastinv.core import Design, InputError, registry
from fastinv.netlist.fingerprint import netlist_hash
from fastinv.runner import executors
from fastinv.sim.simulation import Bench
from fastinv.sim.toggles import ToggleCounter
from fastinv.tools import progress

from .inputs import Groups, fixed_inputs, secret_operands
from .operands import run_test
from .report import Leakage
from .runs import Setup
from .saved import save
from .statistics import LEAST_TRACES


def leakage(
    design: str | Design,
    /,
    *,
    traces: int = 10_000,
    seed: int = 0,
    secrets: str | Iterable[str] | None = None,
    fixed: Mapping[str, int | str] | None = None,
    constant_randomness: bool = False,
    jobs: int | None = None,
    **params: Any,
) -> Leakage:
    """Test whether the toggles in any cycle tell a fixed value of a secret operand from random values.

    Each of the `secrets`, by default the job's, gets a run of `traces` operations. If t crosses the
    threshold, a second, independent run must confirm it. `fixed` gives inputs of the fixed group, and the
    seed chooses the rest. `constant_randomness` gives a blinded core the same masks in every trace, so that
    it should leak. `jobs` bounds the simulations that run at once, and does not change the result.
    The result is kept in the cache, where `export` finds it.
    """
    point = registry.design(design, **params)
    if not isinstance(traces, int) or traces < LEAST_TRACES:
        raise InputError(f"the test needs a whole number of at least {LEAST_TRACES} traces, not {traces!r}")
    if constant_randomness and not point.blinding:
        raise InputError(f"{point.name} is not blinded, so it takes no randomness to hold constant")
    names, cores = secret_operands(point, secrets), executors.checked_jobs(jobs)
    result = measure(Bench(point, "cxxrtl"), names, traces, seed, fixed or {}, constant_randomness, cores)
    save(result)
    return result


def measure(
    bench: Bench,
    secrets: list[str],
    traces: int,
    seed: int = 0,
    given: Mapping[str, int | str] = {},
    constant_randomness: bool = False,
    jobs: int = 1,
) -> Leakage:
    point = bench.design
    inputs = fixed_inputs(point, given, Random(seed))
    with (
        progress.reported(f"testing {point.name} n={point.n} for leakage"),
        executors.local(jobs) as executor,
    ):
        setup = Setup(bench, ToggleCounter(point, bench.rtlil), executor, traces, seed, constant_randomness)
        tests = {name: run_test(setup, Groups(point, name, inputs)) for name in secrets}
    options = [f"--traces {traces} --seed {seed}"]
    options += [f"--secret {shlex.quote(name)}" for name in secrets if name not in point.job.secrets]
    options += [f"--fixed {shlex.quote(name)}={inputs[name]:#x}" for name in given]
    options += ["--constant-randomness"] if constant_randomness else []
    return Leakage(
        design=point.name,
        n=point.n,
        params=point.params,
        netlist_hash=netlist_hash(bench.rtlil),
        blinded=point.blinding is not None,
        traces=traces,
        seed=seed,
        constant_randomness=constant_randomness,
        options=" ".join(options),
        fixed={name: value for name, value in inputs.items() if name not in point.job.varied_operands},
        operands=tests,
    )
