"""Which rooms an unrepaired sample really joins. Missing plus extra connections is the paper's compatibility."""

from typing import NamedTuple

import numpy as np
import shapely

from model_server.floorplan.geometry import enclosed
from model_server.floorplan.layout import OUTSIDE, Conditioning, Layout

DOOR_REACH = 0.25  # metres
SHORTEST_DOOR = 0.4
OPEN_GROUND = 0.1  # the share of an entrance's reach that must lie outside every room


class Joins(NamedTuple):
    made: list[tuple[int, int]]
    missing: list[tuple[int, int]]
    extra: list[tuple[int, int]]


def joins(layout: Layout, conditioning: Conditioning) -> Joins:
    """A door joins the two rooms that it reaches most; an entrance, one room and open ground."""
    shapes = enclosed(layout.rooms)
    built = shapely.union_all(shapes)
    drawn = set()
    for link, segment in zip(conditioning.links, shapely.linestrings(layout.doors), strict=True):  # type: ignore[arg-type]
        reach = segment.buffer(DOOR_REACH)
        covered = shapely.area(shapely.intersection(shapes, reach))
        ends = [room for room in np.argsort(-covered)[:2].tolist() if covered[room] > 0]
        if link.b == OUTSIDE and reach.difference(built).area > OPEN_GROUND * reach.area:
            ends = [*ends[:1], OUTSIDE]
        if len(ends) == 2 and segment.length >= SHORTEST_DOOR:
            drawn.add((max(ends), min(ends)))
    asked = {(max(a, b), min(a, b)) for a, b, _ in conditioning.links}
    return Joins(sorted(asked & drawn), sorted(asked - drawn), sorted(drawn - asked))
