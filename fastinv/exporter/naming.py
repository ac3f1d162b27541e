"""How an export names its point. No folder of the exporting machine is part of that."""

from pathlib import Path
from typing import Any

from fastinv.core import Design
from fastinv.core.design import arguments
from fastinv.core.plugins import is_file_reference


def without_folder(value: Any) -> Any:
    """A design's file, or any absolute path, by its name alone."""
    is_path = isinstance(value, Path) or (isinstance(value, str) and Path(value).is_absolute())
    return Path(value).name if is_path or is_file_reference(value) else value


def target_without_folder(name: str) -> str:
    kind, colon, argument = name.partition(":")
    return kind + colon + Path(argument).name


def portable_params(design: Design) -> dict[str, Any]:
    return {name: without_folder(value) for name, value in design.params.items()}


def portable_point(design: Design) -> str:
    return arguments(without_folder(design.reference), design.n, portable_params(design))
