"""A design's files, on their way to the process that verifies it, which may be on another machine."""

import os
import sys
from dataclasses import dataclass, field
from pathlib import Path

from fastinv.core.reads import state


@dataclass
class Parcel:
    """What a design has been seen to need. Where any of it is missing or differs, all is unpacked."""

    files: dict[str, bytes | None] = field(default_factory=dict)  # None for a folder
    env: dict[str, str | None] = field(default_factory=dict)
    cwd: str = field(default_factory=os.getcwd)
    path: list[str] = field(default_factory=lambda: [str(Path(each).absolute()) for each in sys.path])

    def add(self, read: str) -> None:
        kind, _, name = read.partition(":")
        if kind == "env":
            self.env = self.env | {name: os.environ.get(name)}
        elif kind in ("file", "path", "list") and state(read):
            paths = [Path(name), *(Path(name).iterdir() if kind == "list" else ())]
            self.files = self.files | {str(p): p.read_bytes() if p.is_file() else None for p in paths}

    def unpack(self, folder: Path) -> str:
        """Make this process see what the sweep's does. Returns what now stands in front of its paths."""
        for name, value in self.env.items():
            os.environ.pop(name, None)
            os.environ.update({name: value} if value is not None else {})
        wanted = self.files | {self.cwd: None} if self.files else {}
        if all(_is_there(Path(name), content) for name, content in wanted.items()):
            if self.files:
                sys.path += [each for each in self.path if each not in sys.path]
                os.chdir(self.cwd)
            return ""
        for name, content in wanted.items():
            (path := moved(name, folder)).parent.mkdir(parents=True, exist_ok=True)
            path.mkdir(exist_ok=True) if content is None else path.write_bytes(content)
        sys.path[:0] = [str(moved(each, folder)) for each in self.path]
        os.chdir(moved(self.cwd, folder))
        return str(folder)


def moved(name: str, folder: Path) -> Path:
    return folder.joinpath(*Path(name).parts[1:])


def _is_there(path: Path, content: bytes | None) -> bool:
    return path.is_dir() if content is None else path.is_file() and path.read_bytes() == content
