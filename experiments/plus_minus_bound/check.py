"""Checks the certificate of docs/plus-minus-bound.md in exact arithmetic. It needs only Python."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

State = tuple[int, bool]  # z, and whether g is known to be odd
Point = tuple[Fraction, Fraction]  # bounds of |f| and |g|
Matrix = tuple[tuple[int, int], tuple[int, int]]  # in quarters

FILE = Path(__file__).with_name("certificate.json")
ONE = Fraction(1)


def moves(z: int, odd: bool) -> Iterator[tuple[State, Matrix]]:
    """Where a step can lead, and what bounds the new (|f|, |g|) by the old."""
    if not odd:
        yield (z + 1, False), ((4, 0), (0, 1))  # g = 0 (mod 4)
        yield (z + 1, True), ((4, 0), (0, 2))  # g = 2 (mod 4)
    yield ((-z, False), ((0, 4), (1, 1))) if z >= 0 else ((z + 1, False), ((4, 0), (1, 1)))


def image(matrix: Matrix, point: Point, shrink: Fraction) -> Point:
    a, b = ((row[0] * point[0] + row[1] * point[1]) / (4 * shrink) for row in matrix)
    return a, b


def sides(corners: list[Point]) -> list[tuple[Fraction, Fraction, Fraction]]:
    """The half-planes u*a + v*b <= w that bound a region, whose corners go by rising a and falling b."""
    slopes = [(b0 - b1, a1 - a0, a1 * b0 - a0 * b1) for (a0, b0), (a1, b1) in pairwise(corners)]
    return [(0 * ONE, ONE, corners[0][1]), *slopes, (ONE, 0 * ONE, corners[-1][0])]


def inside(point: Point, corners: list[Point]) -> bool:
    return all(u * point[0] + v * point[1] <= w for u, v, w in sides(corners))


@dataclass
class Certificate:
    shrink: Fraction
    diagonal: Fraction  # no region holds (t, t) for a larger t
    depth: int
    corners: dict[State, list[Point]]  # for |z| <= depth

    @classmethod
    def read(cls, file: Path = FILE) -> "Certificate":
        data = json.loads(file.read_text(encoding="utf-8"), parse_float=Fraction, parse_int=Fraction)
        corners = {(int(z), odd): [(a, b) for a, b in points] for z, odd, points in data["regions"]}
        return cls(Fraction(data["shrink"]), data["diagonal"], int(data["depth"]), corners)

    def stretch(self, z: int) -> Point:
        """What each further unit of |z| beyond the depth does to a region's width and height."""
        longer, shorter = 1 / self.shrink, 1 / (4 * self.shrink)
        return (longer, shorter) if z > 0 else (shorter, longer)

    def region(self, z: int, odd: bool) -> list[Point]:
        listed = max(-self.depth, min(z, self.depth))
        width, height = (factor ** abs(z - listed) for factor in self.stretch(z))
        return [(a * width, b * height) for a, b in self.corners[listed, odd]]

    def states(self, depth: int) -> list[State]:
        return [(z, odd) for z in range(-depth, depth + 1) for odd in (False, True)]

    def faults(self) -> Iterator[str]:
        """The conditions of the proof that fail, by their names there."""
        if not (Fraction(1, 4) < self.shrink < 1 and self.depth > 0):
            yield "shape: the shrink or the depth"
        if not inside((ONE, ONE), self.region(0, False)):
            yield "start"
        for state in self.states(self.depth + 1):
            corners = self.region(*state)
            ordered = all(a0 < a1 and b0 > b1 for (a0, b0), (a1, b1) in pairwise(corners))
            if not (ordered and min(map(min, corners)) > 0 and all(inside(p, corners) for p in corners)):
                yield f"shape: {state}"
            elif min(w / (u + v) for u, v, w in sides(corners)) > self.diagonal:
                yield f"end: {state}"
            for after, matrix in moves(*state):
                if not all(inside(image(matrix, p, self.shrink), self.region(*after)) for p in corners):
                    yield f"step: {state} to {after}"
            if abs(state[0]) > self.depth:
                yield from self._tail_faults(state)

    def _tail_faults(self, state: State) -> Iterator[str]:
        """What carries `step` and `end` from the first z beyond the depth to all the others."""
        old = self.stretch(state[0])
        for after, matrix in moves(*state):
            new = self.stretch(after[0])
            if any(matrix[i][j] and old[j] > new[i] for i in (0, 1) for j in (0, 1)):
                yield f"tail step: {state} to {after}"
        shrinking = old.index(min(old))
        if max(corner[shrinking] for corner in self.region(*state)) > self.diagonal:
            yield f"tail end: {state}"

    def suffices(self, n: int, steps: int) -> bool:
        """Whether g must be 0 after so many steps from |f|, |g| <= 2^n."""
        return bool(2**n * self.shrink**steps * self.diagonal < 1)


if __name__ == "__main__":
    certificate = Certificate.read()
    if faults := list(certificate.faults()):
        raise SystemExit("\n".join(faults))
    print(f"g = 0 after i steps if 2^n * ({certificate.shrink})^i * {float(certificate.diagonal)} < 1")
