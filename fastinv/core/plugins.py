"""Finding what a package registers by entry point, or what a user names as `file.py:Class`."""

import logging
import sys
import traceback
from collections.abc import Callable
from functools import cache
from importlib import invalidate_caches
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple, TypeVar

from .errors import FastinvError, InputError, unknown
from .hashing import digest
from .jobs.job import Job
from .reads import Reads, changed, recorded

T = TypeVar("T")


class _Executed(NamedTuple):
    source: bytes  # empty if it failed
    module: ModuleType
    reads: Reads
    imported: dict[str, ModuleType]


_executed: dict[Path, _Executed] = {}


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
        module = _execute(path)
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


def _execute(path: Path) -> ModuleType:
    """Run a user's file, again once anything that it read has changed: a notebook stays open over edits."""
    source = path.read_bytes()
    earlier = _executed.get(path)
    if earlier and earlier.source == source and not changed(earlier.reads):
        sys.modules.update(earlier.imported)
        return earlier.module
    for name in {name for each in _executed.values() for name in each.imported}:
        sys.modules.pop(name, None)  # two folders may each have a `helper.py`
    module = ModuleType(f"fastinv_user_{digest(bytes(path) + source)[:16]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    sys.path.insert(0, str(path.parent))  # so that it can import its neighbours
    invalidate_caches()
    try:
        with recorded() as seen:
            exec(compile(source, path, "exec"), vars(module))
    except Exception as error:
        lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == str(path)]
        line = lines[-1] if lines else getattr(error, "lineno", 1)
        raise InputError(f"{path}, line {line}: {type(error).__name__}: {error}") from error
    finally:
        sys.path.remove(str(path.parent))
        loose = {name: sys.modules[name] for name in seen.modules if name in sys.modules and _is_loose(name)}
        _executed[path] = _Executed(b"", module, seen.reads, loose)
    _executed[path] = _executed[path]._replace(source=source)
    for name, each in loose.items():  # a class must find its own module, once the name is another's
        sys.modules[alias := f"{module.__name__}.{name}"] = each
        for cls in [v for v in vars(each).values() if isinstance(v, type) and v.__module__ == name]:
            cls.__module__ = alias
    return module


def packages() -> set[str]:
    """Those that register a design or a job, apart from fastinv."""
    entries = (*registered("design").values(), *registered("job").values())
    return {entry.module.partition(".")[0] for entry in entries} - {"fastinv"}


def _is_loose(name: str) -> bool:
    """Whether a module is the user's own, and so may be imported anew."""
    installed = "site-packages" in str(getattr(sys.modules[name], "__file__", ""))
    return not installed and name.partition(".")[0] not in packages()
