"""Finding room for labels. Lengths are in points, from the lower left corner of the axes."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Pair = tuple[float, float]

MARKER_RADIUS = 4.5
_MARGIN = 1.2  # kept free around a label
_NEAR = 7.5  # a label at this distance needs no leader line
_CLEAR = 18  # and should have no other marker within this one
_DISTANCES = (_NEAR, 13, 19, 27, 37, 50, 66, 85)
_ANGLES = np.radians(np.arange(0, 360, 15))
_ALONG = np.linspace(0, 1, 30)[:, None]


@dataclass(frozen=True)
class Spot:
    centre: Pair
    leader: tuple[Pair, Pair] | None = None


class Sheet:
    """The axes, with all that a label must keep off and the lines that it had better keep off."""

    def __init__(self, size: Pair, markers: ArrayLike, lines: ArrayLike = ()) -> None:
        self._size = np.array(size)
        self._markers = _boxes(markers, MARKER_RADIUS)
        self._lines = _boxes(lines, 0.5)
        self._labels = _boxes((), 0)
        self._leaders = _boxes((), 0)

    def beside(self, anchor: Pair, extent: Pair) -> Spot | None:
        """Take the best free spot for a label of this width and height around a marker, if there is one."""
        half = np.array(extent) / 2 + _MARGIN
        directions = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
        # The corner or side of the label that faces the marker.
        facing = np.clip(directions * 2.5, -1, 1) * half
        best: tuple[float, Floats, Floats | None] | None = None
        for distance in _DISTANCES:
            if best and best[0] <= distance:
                break
            ends = anchor + distance * directions
            boxes = _boxes(ends + facing, half)
            costs = np.where(_hits(boxes, self._lines).any(axis=1), distance + 25, distance)
            if distance == _NEAR:  # with no leader, a label beside two markers could mean either
                neighbours = _hits(_boxes(ends + facing, half + _CLEAR), self._markers).sum(axis=1)
                costs = costs + 14 * (neighbours > 1)
            for index in np.flatnonzero(self._free(boxes)).tolist():
                cost, path = float(costs[index]), None
                if distance > _NEAR:
                    start = anchor + MARKER_RADIUS * directions[index]
                    path = start + _ALONG * (ends[index] - start)
                    cost += self._leader_cost(path)
                if cost < (best[0] if best else np.inf):
                    best = cost, ends[index] + facing[index], path
        return best and self._take(best[1], half, best[2])

    def along(self, centres: ArrayLike, extent: Pair) -> Spot | None:
        """Take the first of `centres` that is free."""
        half = np.array(extent) / 2 + _MARGIN
        boxes = _boxes(centres, half)
        free = np.flatnonzero(self._free(boxes) & ~_hits(boxes, self._lines).any(axis=1))
        return self._take(np.asarray(centres)[free[0]], half, None) if len(free) else None

    def _free(self, boxes: Floats) -> NDArray[np.bool_]:
        inside = (boxes[:, :2] >= 2).all(axis=1) & (boxes[:, 2:] <= self._size - 2).all(axis=1)
        return inside & ~_hits(boxes, np.vstack([self._markers, self._labels, self._leaders])).any(axis=1)

    def _leader_cost(self, path: Floats) -> float:
        dots = _boxes(path, 1)
        if _hits(dots, self._labels).any():
            return np.inf
        crossed = _hits(dots[5:], self._markers).any(axis=0).sum()
        return float(12 * crossed + 40 * _hits(dots, self._leaders).any())

    def _take(self, centre: Floats, half: Floats, path: Floats | None) -> Spot:
        self._labels = np.vstack([self._labels, _boxes(centre, half)])
        if path is None:
            return Spot(_pair(centre))
        self._leaders = np.vstack([self._leaders, _boxes(path, 1)])
        return Spot(_pair(centre), (_pair(path[0]), _pair(path[-1])))


def dotted(corners: ArrayLike) -> Floats:
    """Points at most 3 apart along the line through `corners`."""
    points = np.asarray(corners, dtype=float).reshape(-1, 2)
    steps = [np.linspace(a, b, int(np.hypot(*(b - a)) / 3) + 2) for a, b in pairwise(points)]
    return np.vstack([points, *steps])


def _boxes(centres: ArrayLike, half: ArrayLike) -> Floats:
    """A row of left, bottom, right and top for each centre."""
    points = np.asarray(centres, dtype=float).reshape(-1, 2)
    return np.hstack([points - np.asarray(half), points + np.asarray(half)])


def _hits(boxes: Floats, others: Floats) -> NDArray[np.bool_]:
    """Whether each of `boxes` (rows) overlaps each of `others` (columns)."""
    a, b = boxes.T[:, :, None], others.T[:, None, :]
    return (a[0] < b[2]) & (b[0] < a[2]) & (a[1] < b[3]) & (b[1] < a[3])


def _pair(point: Floats) -> Pair:
    return float(point[0]), float(point[1])
