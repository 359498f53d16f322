# SPDX-License-Identifier: Apache-2.0
"""The points that no other beats on both axes."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

Place = tuple[float, float]


def undominated(places: Iterable[Place], higher_is_better: Sequence[bool]) -> list[Place]:
    """From the best x to the best y."""
    x_sign, y_sign = (-1 if higher else 1 for higher in higher_is_better)
    front: list[Place] = []
    for x, y in sorted(set(places), key=lambda place: (x_sign * place[0], y_sign * place[1])):
        if not front or y_sign * y < y_sign * front[-1][1]:
            front.append((x, y))
    return front


def front_corners(front: Sequence[Place]) -> tuple[Place, ...]:
    """A staircase, since a slope would claim that something between two points was reached."""
    return (front[0], *(place for a, b in pairwise(front) for place in ((b[0], a[1]), b)))
