"""Finding what a package registers by entry point, or what a user names as `file.py:Class`."""

import logging
import sys
import traceback
from collections.abc import Callable
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

from .errors import FastinvError, InputError, unknown
from .hashing import digest
from .jobs.job import Job

T = TypeVar("T")


@cache
def registered(kind: str) -> dict[str, EntryPoint]:
    """The entry points of a design, a job or a target, by name."""
    return {entry.name: entry for entry in entry_points(group=f"fastinv.{kind}s")}


def load(kind: str, name: str) -> Any:
    if not (entry := registered(kind).get(name) or registered(kind).get(name.lower())):
        raise unknown(kind, name, registered(kind))
    try:
        return entry.load()
    except (ImportError, AttributeError, SyntaxError) as error:
        raise FastinvError(f"the {kind} {name} ({entry.value}) cannot be loaded: {error}") from error


def every(kind: str, find: Callable[[str], T]) -> dict[str, T]:
    found = {}
    for name in sorted(registered(kind)):
        try:
            found[name] = find(name)
        except FastinvError as error:  # another package's broken entry must not hide the rest
            logging.getLogger("fastinv").warning("%s", error)
    return found


@cache
def jobs() -> dict[str, Job]:
    return every("job", lambda name: load("job", name))


def is_file_reference(name: object) -> bool:
    return isinstance(name, str) and name.rpartition(":")[0].lower().endswith(".py")


def design_class(name: str, base: type[T]) -> type[T]:
    """`base` is `Design`, which itself looks up the designs that it contains."""
    if (key := str(name).strip()).lower().endswith(".py"):
        raise InputError(f"{key}: name the class too, as in {key}:MyDesign")
    cls = _from_file(name, base) if is_file_reference(name) else load("design", key)
    if not (isinstance(cls, type) and issubclass(cls, base)):
        raise InputError(f"{name} is not a subclass of fastinv.core.Design")
    missing = sorted(getattr(cls, "__abstractmethods__", ()))
    if missing := missing + ["job"] * (not isinstance(getattr(cls, "job", None), Job)):
        raise InputError(f"{name} does not define {', '.join(missing)}")
    return cls


def _from_file(reference: str, base: type) -> Any:
    file, _, class_name = reference.rpartition(":")
    path = Path(file).expanduser().resolve()
    try:
        module = _execute(path, path.read_bytes())
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}") from None
    classes: dict[str, Any] = {
        k: v for k, v in vars(module).items() if isinstance(v, type) and issubclass(v, base)
    }
    if not hasattr(module, class_name):
        raise InputError(
            f"{file}: {unknown('class', class_name, set(classes) - {'Design', 'VerilogDesign'})}"
        )
    if cls := classes.get(class_name):
        cls.__reference__ = f"{path}:{class_name}"
        if cls.__module__ == module.__name__:
            cls.origin = "user"  # also when it extends a built-in design
    return cls


@cache
def _execute(path: Path, source: bytes) -> ModuleType:
    """Run a user's file once per content, so that an edit shows in a notebook that is already open."""
    module = ModuleType(f"fastinv_user_{digest(bytes(path) + source)[:16]}")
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
