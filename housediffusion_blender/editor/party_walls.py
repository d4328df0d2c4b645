"""The footprint's walls that neighbours stand against, chosen by the way that they look."""

import json

import numpy as np

from ..plan.model import FRONTS
from .polygons import area_of, distances_to, to_the_right, unit, walls_of
from .properties import Diagram


def sides_with_party_walls(diagram: Diagram) -> set[str]:
    """Of north, east, south and west."""
    return {_side_of(diagram, np.mean(wall, 0)) for wall in diagram.party_walls} if diagram.footprint else set()


def set_party_walls(diagram: Diagram, side: str, shared: bool) -> None:
    """Makes party walls of all the footprint's walls that look one way, or of none of them."""
    walls = [wall for wall in diagram.party_walls if _side_of(diagram, np.mean(wall, 0)) != side]
    if shared:
        walls += [wall.tolist() for wall in walls_of(diagram.footprint) if _side_of(diagram, wall.mean(0)) == side]
    diagram.party_walls_json = json.dumps(walls) if walls else ""


def _side_of(diagram: Diagram, point: np.ndarray) -> str:
    """The way that the footprint's wall at a point looks."""
    walls = walls_of(diagram.footprint)
    start, end = walls[distances_to(walls, point).argmin()]
    east, north = to_the_right(unit(end - start)) * np.sign(area_of(diagram.footprint))
    return max(FRONTS, key=lambda side: FRONTS[side].real * east + FRONTS[side].imag * north)
