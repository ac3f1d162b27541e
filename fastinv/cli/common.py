"""Arguments that several commands share."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

if TYPE_CHECKING:
    from fastinv.core import Design

Name = Annotated[str, Argument(metavar="NAME", help="A design's name, or file.py:Class.", show_default=False)]
Params = Annotated[
    list[str] | None,
    Argument(metavar="n=256 [k=v ...]", help="The width and other parameters.", show_default=False),
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Sim = Annotated[str | None, Option(help="cxxrtl (the default), amaranth, icarus or verilator.")]


def assignments(words: Iterable[str] | None) -> dict[str, str]:
    from fastinv.core import InputError
    from fastinv.core.errors import shorten

    values: dict[str, str] = {}
    for word in words or ():
        key, equals, value = (piece.strip() for piece in word.partition("="))
        if not (key and equals):
            raise InputError(f"{shorten(word)!r} is not of the form name=value")
        if values.setdefault(key, value) != value:
            raise InputError(f"{key} is given twice, with different values")
    return values


def point(name: str, params: Iterable[str] | None) -> "Design":
    from fastinv.core.registry import design

    return design(name, **assignments(params))


def numbers(flag: str, example: str, words: list[str] | None) -> dict[str, float]:
    from fastinv import InputError

    try:
        return {name: float(value) for name, value in assignments(words).items()}
    except ValueError as error:
        raise InputError(f"--{flag}: write a name and a number, as in {example}: {error}") from None
