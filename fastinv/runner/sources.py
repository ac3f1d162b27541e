"""The source files that a result depends on, and their hash."""

import ast
import inspect
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import amaranth

import fastinv
from fastinv.core import Design, InputError, VerilogDesign
from fastinv.core.hashing import digest

_FRAMEWORK = Path(fastinv.__file__).parent
# What decides a verdict, apart from the design: the contract, the jobs, the cases and the checks.
_VERIFIER = (
    *("core/design.py", "core/hardware.py", "core/jobs/*.py", "core/cases.py"),
    *("core/hard_inputs/*.py", "sim/driver.py", "sim/verification.py", "sim/constant_time.py"),
)


def classes(design: Design) -> tuple[type[Design], ...]:
    return (type(design), *(cls for inner in design.parts.values() for cls in classes(inner)))


class Sources:
    """A view of the files as they are now. Make a new one for each sweep."""

    def __init__(self) -> None:
        self.files = cache(self._files)
        self.hash = cache(self._hash)
        self.verifier_hash = _hash_of(file for pattern in _VERIFIER for file in _FRAMEWORK.glob(pattern))

    def _hash(self, owners: tuple[type[Design], ...]) -> str:
        """Of content alone: no path, and in Python no comment, docstring or layout."""
        return digest(amaranth.__version__ + _hash_of(file for cls in owners for file in self.files(cls)))

    def _files(self, cls: type[Design]) -> set[Path]:
        """The modules of `cls` and its bases, their imports from the same package or folder, and Verilog."""
        found: set[Path] = set()
        for base in cls.__mro__:
            if issubclass(base, Design) and not base.__module__.startswith("fastinv."):
                file = Path(inspect.getfile(base))
                package = sys.modules[base.__module__].__package__ or ""
                _follow(file, file.parents[len(package.split(".")) if package else 0], package, found)
        return found | set(cls.source_files() if issubclass(cls, VerilogDesign) else ())


def _follow(file: Path, root: Path, package: str, found: set[Path]) -> None:
    if file in found:
        return
    found.add(file)
    for name in _imports(_tree(_read(file)), package):
        parts = name.split(".")
        if parts[0] != (package.partition(".")[0] or parts[0]) or parts[0] == "fastinv":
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


def _hash_of(files: Iterator[Path]) -> str:
    contents = (_essence(_read(file)) if file.suffix == ".py" else digest(_read(file)) for file in set(files))
    return digest(" ".join(sorted(contents)))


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
