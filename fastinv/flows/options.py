"""Tool options that an experiment can set, or sweep as axes: `synth.*`, `route.*` and `vivado.*`."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from fastinv.core.errors import InputError, unknown
from fastinv.core.parameters import coerce, explain, parameter

from .targets import Target

GROUPS = ("synth", "route", "vivado")


class SynthOptions(BaseModel):
    """Yosys. An option that a family's script lacks has no effect there."""

    model_config = ConfigDict(frozen=True, extra="forbid", strict=True)

    nowidelut: bool = parameter(True, "keep to plain LUTs, without the multiplexers that join them")
    nodsp: bool = parameter(False, "build multipliers from LUTs")
    nobram: bool = parameter(False, "use no block RAM")
    nolutram: bool = parameter(False, "use no LUT RAM")
    dff: bool = parameter(False, "let ABC optimise across flip-flops")
    fill_carry: bool = parameter(True, "fold the LUTs in front of carry cells into them")


class RouteOptions(BaseModel):
    """nextpnr. None stands for the family's default."""

    model_config = ConfigDict(frozen=True, extra="forbid", strict=True)

    placer: Literal["heap", "static", "sa"] | None = parameter(None, "placement algorithm")
    router: Literal["router1", "router2"] | None = parameter(None, "routing algorithm")
    freq: int = parameter(300, "the clock that nextpnr aims at, in MHz", least=1, most=2000)
    tmg_ripup: bool = parameter(False, "rip up routes that miss timing")


def _model(group: str) -> type[BaseModel]:
    if group == "vivado":
        from .vivado import Settings

        return Settings
    return SynthOptions if group == "synth" else RouteOptions


def checked(key: str, value: Any) -> Any:
    """The value of the option `group.name`, as its own type."""
    group, _, name = key.partition(".")
    model = _model(group)
    if name not in model.model_fields:
        raise unknown("tool option", key, (f"{group}.{each}" for each in model.model_fields))
    try:
        return getattr(model(**{name: coerce(model.model_fields[name], value)}), name)
    except ValidationError as error:
        raise explain(group, error) from None
    except InputError as error:
        raise InputError(f"{key}: {error}") from None


def in_effect(options: Mapping[str, Any], target: Target, stage: str) -> dict[str, Any]:
    """The options that differ from their defaults and belong to a tool that will run."""
    groups = ["vivado"] if target.part else ["synth", "route"][: 1 + (stage == "route" and target.routes)]
    return {
        f"{group}.{name}": value
        for group in (groups if stage != "verify" and options else ())
        for name, value in sorted(settings(group, options).model_dump(exclude_defaults=True).items())
    }


def settings(group: str, options: Mapping[str, Any]) -> Any:
    """One tool's validated settings, from options by dotted name."""
    own = {key.partition(".")[2]: value for key, value in options.items() if key.startswith(f"{group}.")}
    return _model(group)(**own)
