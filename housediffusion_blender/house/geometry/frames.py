"""Mitred frames, as doors and windows have. They stand in the xz plane, with their depth along y."""

from collections.abc import Sequence
from itertools import pairwise

from .shape import Face, Shape

Profile = Sequence[tuple[float, float]]  # x and z


def add_frame(
    shape: Shape, inner: Profile, outer: Profile, back: float, front: float, surface: str, rim: bool = True
) -> None:
    """Bars between two profiles that run up the right side, over the top and down the left.

    A frame that fills its hole needs no `rim`: the faces that look away from its middle.
    """

    def quad(first: Profile, first_y: float, second: Profile, second_y: float) -> Face:
        return [*((x, first_y, z) for x, z in first), *((x, second_y, z) for x, z in reversed(second))]

    for inside, outside in zip(pairwise(inner), pairwise(outer), strict=True):
        shape.sheet([quad(inside, front, outside, front)], surface)
        shape.sheet([quad(outside, back, inside, back)], surface)
        shape.sheet([quad(inside, back, inside, front)], surface)
        if rim:
            shape.sheet([quad(outside, front, outside, back)], surface)
