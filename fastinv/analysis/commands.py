"""From a measured point back to its design, and to the command that exports it."""

import json
import shlex
from functools import cache
from typing import Any

from fastinv.core import FastinvError, registry
from fastinv.core.design import arguments
from fastinv.core.hashing import digest
from fastinv.core.plugins import is_file_reference
from fastinv.results.rows import Row
from fastinv.targets import YosysTarget
from fastinv.targets.catalogue import describing

from .naming import MODULUS_NAMES, lacks_blinding, slug


def can_be_built(point: Row) -> bool:
    """Whether the point's design and parameters still exist. Stored results may be older than they are."""
    return _is_from_a_file(point) or _build(point, point["params"]) is not None


def short_params(point: Row) -> dict[str, Any]:
    """The parameters that a command must give to build this point."""
    params: dict[str, Any] = point["params"]
    if point["origin"] == "fastinv" and "zeroize" not in params and not point["zeroized"]:
        params = {"zeroize": False} | params  # measured before the wipe existed, which is now the default
    if point["origin"] == "fastinv" and "blind" not in params and lacks_blinding(point):
        params = {"blind": False} | params  # likewise
    if _is_from_a_file(point):
        return params
    return {k: MODULUS_NAMES.get(str(value), value) for k, value in _without_defaults(point, params).items()}


def export_command(point: Row) -> str:
    """The command that exports exactly this point, into a folder of its own.

    It asks for the target's netlist too where the Verilog alone would not give the measured figures.
    """
    words = arguments(_reference(point), point["n"], short_params(point))
    device = describing(point["target"])
    lacks_lut_ram = isinstance(device, YosysTarget) and not device.fabric.lut_ram
    usual = not any(key.startswith("synth.") for key in point["options"] or ())
    as_measured = usual and (point["carry_filled"] or lacks_lut_ram)
    target = f" --target {shlex.quote(point['target'])}" if as_measured else ""
    return f"fastinv export {words}{target} --out {slug(point['design'])}_{point['n']}_{digest(words)[:4]}"


def explain_command(point: Row) -> str:
    """The command that measures this point again, with its tool options."""
    words = arguments(_reference(point), point["n"], short_params(point) | (point["options"] or {}))
    return f"fastinv explain {words} --target {shlex.quote(point['target'])}"


def _without_defaults(point: Row, params: dict[str, Any]) -> dict[str, Any]:
    """Start from the defaults, and add the parameters that differ until the same design is built.

    A default may depend on the width or on another parameter, so comparing with declared defaults is no use.
    """
    whole = _build(point, params)
    kept = {name: params[name] for name in params.keys() & {"curve"}}  # it settles n, and a reader wants it
    while whole is not None and (plain := _build(point, kept)) is not None:
        if plain == whole:
            return {name: value for name, value in params.items() if name in kept}
        differing = [name for name in params.keys() - kept if plain.get(name) != whole.get(name)]
        if not differing:
            break
        # The choice of an inner design comes before that design's own parameters.
        depth = min(name.count(".") for name in differing)
        kept |= {name: params[name] for name in differing if name.count(".") == depth}
    return params


def _build(point: Row, params: dict[str, Any]) -> dict[str, Any] | None:
    """All parameters of the design that `params` give, or None if there is no such design."""
    return _all_params(_reference(point), json.dumps({"n": point["n"]} | params, sort_keys=True))


@cache
def _all_params(reference: str, params: str) -> dict[str, Any] | None:
    try:
        return registry.design(reference, **json.loads(params)).params
    except FastinvError:
        return None


def _reference(point: Row) -> str:
    return str(point["reference"] or point["design"])


def _is_from_a_file(point: Row) -> bool:
    """Such a design is never built here: reading results must not run the Python files that they name."""
    return any(map(is_file_reference, [_reference(point), *point["params"].values()]))
