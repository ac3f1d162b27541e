"""Recording all that a design's own code reads, so that no result outlives it.

A read is a kind and a name, as in `file:/home/rom.hex`. The kinds are `file` (its content), `path` (whether
there is one), `list` (a folder's names), `env`, `cwd`, and `process`, for a program that may read anything.
"""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from importlib.machinery import ModuleSpec
from importlib.util import source_from_cache
from pathlib import Path
from types import FrameType
from typing import Any

from .hashing import digest

Reads = dict[str, str | None]  # the state of each, as it was first read; None for what was not there
_SPAWNS = ("subprocess.Popen", "os.system", "os.posix_spawn", "os.spawn", "os.exec")
_watchers: list["_Watcher"] = []


def state(read: str) -> str | None:
    kind, _, name = read.partition(":")
    with suppress(OSError, ValueError):
        if kind == "path":
            return "folder" if Path(name).is_dir() else "file" if Path(name).exists() else None
        if kind == "file":
            return digest(Path(name).read_bytes()) if Path(name).is_file() else None
        if kind == "list":
            return digest(repr(sorted({each.name for each in Path(name).iterdir()} - {"__pycache__"})))
    values = {"env": os.environ.get(name), "cwd": str(Path.cwd())}
    return digest(value) if (value := values.get(kind)) is not None else None


def changed(reads: Reads, now: Callable[[str], str | None] = state) -> list[str]:
    return [read for read, then in reads.items() if read.startswith("process:") or now(read) != then]


@contextmanager
def recorded(packages: Iterable[str] = (), noted: Callable[[str], object] = str) -> Iterator["_Watcher"]:
    """Watch what runs inside. `packages` hold designs, and `noted` hears of each read at once."""
    _listen()
    watcher = _Watcher(set(packages), noted)
    with ExitStack() as stack:
        for holder in (_watchers, sys.meta_path):
            holder.insert(0, watcher)
            stack.callback(holder.remove, watcher)
        # Python raises no audit event for the first two. Bytecode would hide an edit within its second.
        for owner, name, value in (
            (os, "stat", watcher.watching("path", os.stat, 0)),
            (type(os.environ), "__getitem__", watcher.watching("env", type(os.environ).__getitem__, 1)),
            (sys, "dont_write_bytecode", True),
        ):
            stack.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, value)
        yield watcher


class _Watcher:
    """Code is a design's unless it is Python's, fastinv's, or that of a library that they have loaded."""

    def __init__(self, packages: set[str], noted: Callable[[str], object]) -> None:
        self.reads: Reads = {}
        self.modules: list[str] = []  # those that the design imported
        self._libraries = {name.partition(".")[0] for name in list(sys.modules)} - packages
        self._libraries = {name for name in self._libraries if not name.startswith("fastinv_user_")}
        self._outputs: set[Path] = set()
        self._packages, self._noted = packages, noted

    def watching(self, kind: str, function: Callable[..., Any], position: int) -> Callable[..., Any]:
        def watched(*arguments: Any, **options: Any) -> Any:
            self.hear(kind, arguments[position] if len(arguments) > position else None)
            return function(*arguments, **options)

        return watched

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        package = name.partition(".")[0]
        if package in self._libraries or package in sys.stdlib_module_names:
            return None
        way = self._way(importing=True)
        if package not in self._packages and (way is None or way - sys.stdlib_module_names):
            self._libraries.add(package)
            return None
        later = sys.meta_path[sys.meta_path.index(self) + 1 :]
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in later)), None)
        self.modules.append(name)
        if spec and spec.has_location:
            self._note(f"file:{spec.origin}")
        for folder in () if spec else path or sys.path:  # where it may yet appear
            place = Path(folder, name.rpartition(".")[2]).absolute()
            for read in (f"file:{place}.py", f"file:{place / '__init__.py'}", f"path:{place}"):
                self._note(read)
        return spec

    def hear(self, kind: str, name: Any) -> None:
        if not isinstance(name, str | bytes | os.PathLike) or (way := self._way(importing=False)) is None:
            return
        name, by_library = os.fsdecode(name), bool(way - sys.stdlib_module_names)
        if kind in ("env", "process"):
            if not by_library and (kind == "process" or way <= {"os", "collections", "_collections_abc"}):
                self._note(f"{kind}:{name}")
        elif not by_library or ("site-packages" not in name and "importlib" not in way):  # not its own files
            if not Path(name).is_absolute():
                self._note("cwd:")
            with suppress(ValueError):
                name = source_from_cache(name)
            if kind == "output":  # what the design writes itself follows from what it has read
                self._outputs.add(Path(name).absolute())
            elif Path(name).absolute() not in self._outputs:
                self._note(f"{kind}:{Path(name).absolute()}")

    def _way(self, *, importing: bool) -> set[str] | None:
        """The packages between a design's code and this call, or None if no design made it."""
        way: set[str] = set()
        frame: FrameType | None = sys._getframe()
        while frame and frame.f_globals is globals() and frame.f_code is not state.__code__:
            frame = frame.f_back
        for each in _stack(frame):
            package = str(each.f_globals.get("__name__", "builtins")).partition(".")[0]
            if each.f_code is state.__code__ or (each.f_code.co_name == "_find_and_load" and not importing):
                return None
            if package == "fastinv":
                return way if any("READS_FOR_THE_DESIGN" in f.f_globals for f in _stack(each)) else None
            if package not in self._libraries and package not in sys.stdlib_module_names:
                return way
            way.add(package)
        return None

    def _note(self, read: str) -> None:
        if read not in self.reads:
            self.reads[read] = state(read)
            self._noted(read)


def _stack(frame: FrameType | None) -> Iterator[FrameType]:
    while frame:
        yield frame
        frame = frame.f_back


@cache  # a hook cannot be removed
def _listen() -> None:
    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        for watcher in _watchers:
            if event == "open":
                watcher.hear("output" if arguments[2] & (os.O_WRONLY | os.O_TRUNC) else "file", arguments[0])
            elif event in ("os.listdir", "os.scandir"):
                watcher.hear("list", arguments[0] or ".")
            elif event in _SPAWNS:
                watcher.hear("process", "")

    sys.addaudithook(hook)
