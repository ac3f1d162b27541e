"""A design's files on their way to its verification, on any machine, and its reads on the way back."""

import json
import os
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from fastinv.core.hashing import digest
from fastinv.core.reads import Reads, state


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


@dataclass
class Journal:
    """A verification's reads, by the sweep's own paths. Each is written at once: the design may hang."""

    folder: Path  # the work folder, whose files this run has made
    root: str = ""  # as `Parcel.unpack` returns it
    cwd: str = ""
    _source: set[str] = field(default_factory=set)

    def note(self, read: str) -> None:
        name = read.replace(self.root, "", 1)
        if str(self.folder) not in name:
            seen = "source" if read in self._source else digest(self.cwd) if read == "cwd:" else state(read)
            with (self.folder / "reads.jsonl").open("a") as file:
                print(json.dumps([name, seen]), file=file)

    def leave_out(self, source: Iterable[Path]) -> None:
        """These files are in the stage's key already, without their comments."""
        self._source = {f"{kind}:{file}" for file in source for kind in ("file", "path")}
        for read in self._source:
            self.note(read)

    def reads(self) -> Reads:
        lines = file.read_text().split("\n")[:-1] if (file := self.folder / "reads.jsonl").exists() else []
        return {read: seen for read, seen in dict(map(json.loads, lines)).items() if seen != "source"}


def moved(name: str, folder: Path) -> Path:
    return folder.joinpath(*Path(name).parts[1:])


def _is_there(path: Path, content: bytes | None) -> bool:
    return path.is_dir() if content is None else path.is_file() and path.read_bytes() == content
