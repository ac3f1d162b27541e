"""One seeded input through the hardware of a point. As a program, the first stage of a reproduction."""

import pickle
import random
from pathlib import Path
from typing import Any

from fastinv.core import NOMINAL_COUNT, Design, FastinvError, Values, registry
from fastinv.core.hashing import digest
from fastinv.flows.measurement import StageFailure
from fastinv.sim.simulation import Bench
from fastinv.sim.verification import model_fault, oracle_fault

_FEW_CYCLES = 50  # up to here, Amaranth's simulator is done before a compiler would be


def simulated_input(design: Design) -> Values:
    return design.job.uniform(design, random.Random(design.n), NOMINAL_COUNT)


def simulate(design: Design, simulator: str) -> tuple[dict[str, Any], str]:
    """Values for the row, and the netlist. Hardware must equal the model, and a sound point gmpy2."""
    inputs = simulated_input(design)
    predicted = design.model(inputs)
    bench = Bench(design, "amaranth" if predicted.cycles <= _FEW_CYCLES else simulator)
    [trace] = bench.simulate([bench.operation(inputs, predicted)])
    fault = trace.fault.text or model_fault(predicted, actual := bench.outcome(trace))
    if fault := fault or (oracle_fault(design, inputs, actual) if design.sound else None):
        return {"status": "mismatch", "reason": fault}, bench.rtlil
    values = {"cycles": actual.cycles, "compute_cycles": actual.compute_cycles, "simulator": bench.simulator}
    return values | {"netlist_hash": digest(bench.rtlil), "netlist_bytes": len(bench.rtlil)}, bench.rtlil


def main() -> None:
    reference, params, simulator = pickle.loads(Path("request.pickle").read_bytes())
    product: tuple[dict[str, Any], str | None]
    try:
        product = simulate(registry.design(reference, **params), simulator)
    except FastinvError as error:
        status = error.status if isinstance(error, StageFailure) else "tool_error"
        product = {"status": status, "reason": str(error)}, None
    Path("product.pickle").write_bytes(pickle.dumps(product))


if __name__ == "__main__":
    main()
