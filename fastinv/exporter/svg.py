"""The few shapes that the data sheet's diagrams need."""

import re
from html import escape

LETTER = 7.3  # the width of one
INK = "#1f2933"


def picture(width: float, height: float, shapes: list[str]) -> str:
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:g}" height="{height:g}" '
        f'viewBox="0 0 {width:g} {height:g}" font-family="monospace" font-size="12">'
    )
    return "\n".join([head, box(0, 0, width, height, "white", "none"), *shapes, "</svg>\n"])


def box(x: float, y: float, width: float, height: float, fill: str, stroke: str = INK) -> str:
    return (
        f'<rect x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}" fill="{fill}" stroke="{stroke}"/>'
    )


def line(*points: tuple[float, float], stroke: str = INK, fill: str = "none") -> str:
    path = " ".join(f"{x:g},{y:g}" for x, y in points)
    return f'<polyline points="{path}" fill="{fill}" stroke="{stroke}"/>'


def arrow(start: float, end: float, y: float) -> str:
    back = end - 7 if end > start else end + 7
    return line((start, y), (end, y)) + line((back, y - 3), (end, y), (back, y + 3), (back, y - 3), fill=INK)


def text(x: float, y: float, words: str, anchor: str = "start", *, bold: bool = False) -> str:
    shown, weight = escape(re.sub(r"[\x00-\x1f]", " ", words)), ' font-weight="bold"' * bold
    return f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}" fill="{INK}"{weight}>{shown}</text>'
