"""Finds certificate.json: the regions grow from the start until every step stays within them.

The proof does not rest on this file.
"""

import json
from fractions import Fraction
from math import ceil

from check import FILE, ONE, Certificate, Point, State, image, inside, moves, sides

SHRINK, DEPTH, DIGITS = Fraction(59, 90), 1, 4


def rounded_up(value: Fraction) -> Fraction:
    return Fraction(ceil(value * 10**DIGITS), 10**DIGITS)


def hull(points: list[Point]) -> list[Point]:
    """The corners of the least convex region that holds the points, and all below and left of them."""
    corners: list[Point] = []
    for point in sorted(points):
        while corners and corners[-1][1] <= point[1]:
            corners.pop()
        while len(corners) > 1 and inside(corners[-1], [corners[-2], point]):
            corners.pop()
        corners.append(point)
    return corners


def grow(found: Certificate, state: State, point: Point) -> bool:
    z, odd = state
    listed = max(-DEPTH, min(z, DEPTH))
    a, b = (value / factor ** abs(z - listed) for value, factor in zip(point, found.stretch(z), strict=True))
    if inside((a, b), corners := found.corners[listed, odd]):
        return False
    found.corners[listed, odd] = hull([*corners, (rounded_up(a), rounded_up(b))])
    return True


def find() -> Certificate:
    found, least = Certificate(SHRINK, ONE, DEPTH, {}), Fraction(1, 10**DIGITS)
    found.corners = {state: [(least, least)] for state in found.states(DEPTH)} | {(0, False): [(ONE, ONE)]}
    while sum(
        grow(found, after, image(matrix, corner, SHRINK))
        for state in found.states(DEPTH + 1)
        for corner in found.region(*state)
        for after, matrix in moves(*state)
    ):
        pass
    reaches = (min(w / (u + v) for u, v, w in sides(corners)) for corners in found.corners.values())
    found.diagonal = rounded_up(max(reaches))
    return found


if __name__ == "__main__":
    found = find()
    head = json.dumps({"shrink": str(SHRINK), "diagonal": float(found.diagonal), "depth": DEPTH})
    rows = (json.dumps([*state, corners], default=float) for state, corners in found.corners.items())
    FILE.write_text(head[:-1] + ', "regions": [\n' + ",\n".join(rows) + "\n]}\n", encoding="utf-8")
