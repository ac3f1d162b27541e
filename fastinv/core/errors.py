"""The errors that reach a user as one message."""

from collections.abc import Iterable
from difflib import get_close_matches


class FastinvError(Exception):
    """The work failed (exit status 1)."""


class InputError(FastinvError, ValueError):
    """A parameter, operand or file is wrong (exit status 2)."""


class Unsupported(InputError):
    """Each parameter is valid, but the design rules the combination out. A sweep skips such a point."""


class ToolError(FastinvError):
    """An external tool is missing or has failed."""


def unknown(kind: str, name: object, known: Iterable[str]) -> InputError:
    """The error for a name that is not among `known`, with the nearest one that is."""
    names = sorted(known)
    nearest = get_close_matches(str(name).lower(), names, n=1, cutoff=0.5)
    hint = f"did you mean '{nearest[0]}'? " if nearest else ""
    return InputError(f"unknown {kind} {shorten(name)!r}; {hint}(known: {', '.join(names) or 'none'})")


def shorten(value: object, limit: int = 60) -> str:
    """`value` as text that fits in a message."""
    text = hex(value) if isinstance(value, int) and value.bit_length() > 64 else str(value)
    return text if len(text) <= limit else f"{text[: limit - 15]}...{text[-12:]}"
