"""The designs, by name."""

import inspect
from typing import Any

from . import plugins
from .design import Design
from .parameters import describe


def design(name: str | Design, /, **params: Any) -> Design:
    """The point of the design `name` (or `file.py:Class`) with these parameters."""
    if not isinstance(name, Design):
        return design_class(name)(**params)
    return type(name)(**{"n": name.n} | name.params | params) if params else name


def designs(name: str | None = None) -> list[dict[str, Any]]:
    """Name, job, origin and parameters of every registered design, or of one."""
    return list(
        map(_summary, [design_class(name)] if name else plugins.every("design", design_class).values())
    )


def design_class(name: str) -> type[Design]:
    return plugins.design_class(name, Design)  # type: ignore[type-abstract]


def _summary(cls: type[Design]) -> dict[str, Any]:
    params = {name: describe(field) for name, field in cls.model_fields.items()}
    params["n"] |= {"min": cls.min_n, "max": cls.max_n}
    about = inspect.cleandoc(cls.__doc__ or "").partition("\n\n")[0].replace("\n", " ")
    return {"name": cls.name, "job": cls.job.name, "origin": cls.origin, "about": about, "params": params}
