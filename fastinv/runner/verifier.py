"""The verify stage as a program: from `request.pickle` to `product.pickle` in the current folder."""

import pickle
from pathlib import Path
from typing import Any

from fastinv.core import Design, FastinvError, registry
from fastinv.core.plugins import is_file_reference
from fastinv.flows.fingerprint import netlist_hash
from fastinv.flows.measurement import StageFailure
from fastinv.sim.simulation import Bench
from fastinv.sim.timing import measured_interval, measured_timing
from fastinv.sim.verification import Verdict, check

from .sources import Sources, classes


def examine(bench: Bench) -> dict[str, Any]:
    """The columns that verification fills."""
    design = bench.design
    print(verdict := check(bench))
    if not verdict.cases:  # a netlist too faulty to simulate, which Amaranth may even have refused
        raise StageFailure("mismatch", _first_failure(verdict))
    print(proof := bench.proof)
    values: dict[str, Any] = {"constant_time": proof.holds}
    if not verdict.ok:
        if design.sound or not verdict.matches_model:
            return values | {"status": "mismatch", "reason": _first_failure(verdict)}
        values["reason"] = f"differs from gmpy2 on {len(verdict.failures)} of {verdict.cases} cases"
    elif not design.sound:
        values["reason"] = "no case showed its difference from gmpy2"
    timing = measured_timing(bench, proof.holds)
    return values | vars(timing) | {"interval": measured_interval(bench, timing, proof.holds)}


def _first_failure(verdict: Verdict) -> str:
    return f"{verdict.failures[0].message}; replay: {verdict.failures[0].replay}"


def _design(request: dict[str, Any]) -> Design:
    """On a machine that lacks a user's files, they are unpacked here and named by their new place."""
    files: dict[str, bytes] = request["files"]
    params = {"": request["reference"], **request["params"]}
    if any(not Path(name).is_file() or Path(name).read_bytes() != content for name, content in files.items()):
        for name, content in files.items():
            _moved(name).parent.mkdir(parents=True, exist_ok=True)
            _moved(name).write_bytes(content)
        params = {key: str(_moved(v)) if is_file_reference(v) else v for key, v in params.items()}
    design = registry.design(params.pop(""), **params)
    if Sources().hash(classes(design)) != request["source"]:
        raise FastinvError(
            f"the source of {design.name}, or Amaranth's version, is not that of the sweep's start"
        )
    return design


def _moved(name: str) -> Path:
    return Path("user", *Path(name).parts[1:]).absolute()


def main() -> None:
    request = pickle.loads(Path("request.pickle").read_bytes())
    product: tuple[dict[str, Any], str | None]
    try:
        bench = Bench(_design(request), request["simulator"])
        values = request["examine"](bench)
        product = (
            values | {"netlist_hash": netlist_hash(bench.rtlil), "netlist_bytes": len(bench.rtlil)},
            bench.rtlil,
        )
    except FastinvError as error:
        status = error.status if isinstance(error, StageFailure) else "tool_error"
        product = {"status": status, "reason": str(error)}, None
    except ValueError as error:
        product = {"status": "tool_error", "reason": str(error)}, None
    if reason := product[0].get("reason"):
        product[0]["reason"] = reason.replace(str(Path("user").absolute()), "")
    Path("product.pickle").write_bytes(pickle.dumps(product))
