"""Finding a design by name: through the `fastinv.designs` entry point, or as `file.py:Class`."""

import hashlib
import inspect
import logging
import sys
import traceback
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from types import ModuleType
from typing import Any

from .design import Design
from .errors import FastinvError, InputError, unknown
from .jobs import Job
from .parameters import describe


@cache
def _registered() -> dict[str, EntryPoint]:
    return {entry.name: entry for entry in entry_points(group="fastinv.designs")}


def design(name: str | Design, /, **params: Any) -> Design:
    """The point of the design `name` (or `file.py:Class`) with these parameters."""
    if not isinstance(name, Design):
        return design_class(name)(**params)
    return type(name)(**{"n": name.n} | name.params | params) if params else name


def designs(name: str | None = None) -> list[dict[str, Any]]:
    """Name, job, origin and parameters of every registered design, or of one."""
    if name:
        return [_summary(design_class(name))]
    summaries = []
    for each in sorted(_registered()):
        try:
            summaries.append(_summary(design_class(each)))
        except FastinvError as error:  # another package's broken design must not hide the rest
            logging.getLogger("fastinv").warning("%s", error)
    return summaries


def is_file_reference(name: object) -> bool:
    return isinstance(name, str) and name.rpartition(":")[0].lower().endswith(".py")


def design_class(name: str) -> type[Design]:
    if is_file_reference(name):
        return _from_file(name)
    key = str(name).strip()
    if key.lower().endswith(".py"):
        raise InputError(f"{key}: name the class too, as in {key}:MyDesign")
    if not (entry := _registered().get(key) or _registered().get(key.lower())):
        raise unknown("design", name, _registered())
    try:
        return _complete(entry.load(), key)
    except (ImportError, AttributeError, SyntaxError) as error:
        raise FastinvError(f"the design {key} ({entry.value}) cannot be loaded: {error}") from error


def _summary(cls: type[Design]) -> dict[str, Any]:
    params = {name: describe(field) for name, field in cls.model_fields.items()}
    params["n"] |= {"min": cls.min_n, "max": cls.max_n}
    about = inspect.cleandoc(cls.__doc__ or "").partition("\n\n")[0].replace("\n", " ")
    return {"name": cls.name, "job": cls.job.name, "origin": cls.origin, "about": about, "params": params}


def _complete(cls: Any, name: str) -> type[Design]:
    if not (isinstance(cls, type) and issubclass(cls, Design)):
        raise InputError(f"{name} is not a subclass of fastinv.core.Design")
    missing = sorted(cls.__abstractmethods__) + ["job"] * (not isinstance(getattr(cls, "job", None), Job))
    if missing:
        raise InputError(f"{name} does not define {', '.join(missing)}")
    return cls


def _from_file(reference: str) -> type[Design]:
    file, _, class_name = reference.rpartition(":")
    path = Path(file).expanduser().resolve()
    try:
        module = _execute(path, path.read_bytes())
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}") from None
    if not hasattr(module, class_name):
        found = [k for k, v in vars(module).items() if isinstance(v, type) and issubclass(v, Design)]
        raise InputError(f"{file}: {unknown('class', class_name, set(found) - {'Design', 'VerilogDesign'})}")
    cls = _complete(getattr(module, class_name), reference)
    setattr(cls, "__reference__", f"{path}:{class_name}")  # noqa: B010
    if cls.__module__ == module.__name__:
        cls.origin = "user"  # also when it extends a built-in design
    return cls


@cache
def _execute(path: Path, source: bytes) -> ModuleType:
    """Run a user's file once per content, so that an edit shows in a notebook that is already open."""
    module = ModuleType(f"fastinv_user_{hashlib.sha256(bytes(path) + source).hexdigest()[:16]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    sys.path.insert(0, str(path.parent))  # so that it can import its neighbours
    try:
        exec(compile(source, path, "exec"), vars(module))
    except Exception as error:
        lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == str(path)]
        line = lines[-1] if lines else getattr(error, "lineno", 1)
        raise InputError(f"{path}, line {line}: {type(error).__name__}: {error}") from error
    finally:
        sys.path.remove(str(path.parent))
    return module
