"""The test of one secret operand: a run, a second one if that crosses the threshold, and the registers."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from .findings import OperandTest, Register
from .inputs import Groups
from .runs import Comparison, Setup
from .statistics import Floats

_WATCHED = 64  # registers are counted one by one in this many of the worst cycles, and as many of the rest


class _Measured(NamedTuple):
    t: Floats  # by cycle
    probe_t: Floats  # by watched cycle and probe
    probe_toggles: Floats  # the difference of the groups' means, likewise
    public_from: int | None


def run_test(setup: Setup, groups: Groups) -> OperandTest:
    design, secret = groups.design, groups.secret
    declared = design.public_from(secret)
    twin = None if declared is None else design.job.twin(secret, groups.fixed[secret])
    against_random = Comparison(setup, groups)
    against_twin = None if twin is None else Comparison(setup, replace(groups, other=twin))

    def measure(number: int, watched: Sequence[int] = ()) -> _Measured:
        """Once the core holds a public output, only the twin can be compared with the fixed value."""
        run = against_random.run(number, watched)
        t, probe_t, toggles = run.by_cycle.t, run.by_probe.t, run.by_probe.difference
        if declared is None:
            return _Measured(t, probe_t, toggles, None)
        public_from = run.first_word + declared
        late, late_t = np.array(watched) >= public_from, np.zeros(len(t))
        if against_twin:
            run = against_twin.run(number, watched)
            late_t, probe_t[late] = run.by_cycle.t, run.by_probe.t[late]
            toggles[late] = run.by_probe.difference[late]
        return _Measured(np.append(t[:public_from], late_t[public_from:]), probe_t, toggles, public_from)

    first = measure(1)
    test = OperandTest(secret, [first.t], public_from=first.public_from, has_twin=twin is not None)
    if not (suspects := test.leaking_cycles):
        return test  # no second run could change that
    worst = sorted(suspects, key=lambda cycle: -abs(first.t[cycle]))[:_WATCHED]
    watched = sorted({*worst, *suspects[:: max(1, len(suspects) // _WATCHED)]})
    second = measure(2, watched)
    test = replace(test, t=[first.t, second.t])
    return replace(test, registers=_registers(test, setup.counter.probes, watched, second))


def _registers(test: OperandTest, probes: list[str], watched: list[int], run: _Measured) -> list[Register]:
    """Those that cross the threshold on their own in a leaking cycle."""
    t, toggles = run.probe_t, run.probe_toggles
    crosses = np.isin(watched, test.leaking_cycles)[:, np.newaxis] & (abs(t) > test.threshold)
    peaks = np.where(crosses, abs(toggles), 0).argmax(axis=0)
    registers = [
        Register(probes[probe], watched[peak], float(toggles[peak, probe]), float(t[peak, probe]))
        for probe, peak in enumerate(peaks)
        if crosses[peak, probe]
    ]
    return sorted(registers, key=lambda register: -abs(register.toggles))
