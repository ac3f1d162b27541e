"""The source files that a result depends on, and their hash."""

import ast
import inspect
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from itertools import accumulate
from pathlib import Path
from types import ModuleType

import amaranth

from fastinv.core import Design, InputError, Job, VerilogDesign
from fastinv.core.hashing import digest
from fastinv.core.reads import state

from .shipping import Parcel

Files = dict[Path, str]  # each with a name that is the same on every machine


@dataclass(frozen=True)
class Code:
    """What a stage runs: these modules, all that they import from their packages, and the files there."""

    modules: tuple[str, ...]
    name = "the code of a stage at"

    @property
    def version(self) -> str:
        return _code_hash(self.modules)


@cache  # for the life of the process, which runs the code as it was imported
def _code_hash(modules: tuple[str, ...]) -> str:
    found: Files = {}
    for name in modules:
        _follow_module(import_module(name), found)
    data = {file: file.name for folder in {each.parent for each in found} for file in _data(folder)}
    return _hash_of(found | data)[:16]


def _data(package: Path) -> Iterator[Path]:
    """The templates and other files of a package, which its modules may read."""
    for path in package.iterdir() if (package / "__init__.py").exists() else ():
        if not path.name.startswith((".", "_")) and not (path / "__init__.py").exists():
            yield from (file for file in (path, *path.rglob("*")) if file.is_file() and file.suffix != ".py")


def classes(design: Design) -> tuple[type[Design], ...]:
    return (type(design), *(cls for inner in design.parts.values() for cls in classes(inner)))


class Sources:
    """A view of the files as they are now. Make a new one for each sweep."""

    def __init__(self) -> None:
        self.files = cache(self._files)
        self.hash = cache(self._hash)
        self.parcel = cache(self._parcel)
        self.state = cache(state)

    def _hash(self, owners: tuple[type[Design], ...]) -> str:
        """Of content alone: no path, and in Python no comment, docstring or layout."""
        return digest(amaranth.__version__ + "".join(_hash_of(self.files(cls)) for cls in owners))

    def _parcel(self, owners: tuple[type[Design], ...]) -> Parcel:
        """It grows by what verification turns out to read."""
        users = [cls for cls in owners if "__reference__" in vars(cls)]
        return Parcel({str(file): _read(file) for cls in users for file in self.files(cls)})

    def _files(self, cls: type[Design]) -> Files:
        """The modules of `cls`, its job and their bases, their imports from those places, and Verilog."""
        found: Files = {}
        for base in (*cls.__mro__, *type(cls.job).__mro__):
            if issubclass(base, Design | Job) and not base.__module__.startswith("fastinv."):
                _follow_module(sys.modules[base.__module__], found)
        listed = cls.source_files() if issubclass(cls, VerilogDesign) else []
        return found | {file: str(place) for place, file in enumerate(listed)}


def _follow_module(module: ModuleType, found: Files) -> None:
    file, package = Path(inspect.getfile(module)), module.__package__ or ""
    _follow(file, file.parents[len(package.split(".")) if package else 0], package, found)


def _follow(file: Path, root: Path, package: str, found: Files) -> None:
    if file in found:
        return
    found[file] = file.relative_to(root).as_posix()
    # A design's packages run their `__init__` too. fastinv's own would tie each stage to all the others.
    parents = [] if package.partition(".")[0] == "fastinv" else accumulate(package.split("."), "{}.{}".format)
    for name in filter(None, [*parents, *_imports(_tree(_read(file)), package)]):
        parts = name.split(".")
        if parts[0] != (package.partition(".")[0] or parts[0]) or (parts[0] == "fastinv" and not package):
            continue
        for candidate in (
            root.joinpath(*parts, "__init__.py"),
            root.joinpath(*parts[:-1], f"{parts[-1]}.py"),
        ):
            if candidate.is_file():
                _follow(candidate, root, ".".join(candidate.parent.relative_to(root).parts), found)


def _imports(tree: ast.AST, package: str) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            parents = package.split(".")[: len(package.split(".")) + 1 - node.level] if node.level else []
            module = ".".join(filter(None, [*parents, node.module]))
            yield from filter(None, [module, *(f"{module}.{alias.name}".lstrip(".") for alias in node.names)])


def _hash_of(files: Files) -> str:
    hashes = (
        (name, (_essence if file.suffix == ".py" else digest)(_read(file))) for file, name in files.items()
    )
    return digest(repr(sorted(hashes)))


def _read(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}") from None


@cache
def _tree(source: bytes) -> ast.Module:
    return ast.parse(source)


@cache
def _essence(source: bytes) -> str:
    tree = _tree(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(node):
            node.body[0] = ast.Pass()
    return digest(ast.unparse(tree))
