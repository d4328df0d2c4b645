"""Where a house's bubbles lie, relative to the house and in the world."""

import numpy as np
from bpy.types import Object
from mathutils import Matrix

from ..scene.design import built_units
from ..scene.roots import plan_of, settings_of
from .edits import circles
from .properties import diagram_of, variants_of
from .summaries import summary_of

MARGIN = 4.0  # metres between the bubbles and the house: an entrance's arrow fits
BORDER = 1.0  # metres round each bubble
PLOT = 24.0  # metres from the last house to the middle of the next


def plan_to_world(root: Object, storeys_up: float = 0) -> Matrix:
    """From the plan's metres to the world, at the floor of a storey."""
    settings = settings_of(root)
    units = built_units(root)
    lift = Matrix.Translation((0, 0, storeys_up * settings.storey_height * units))
    return root.matrix_world @ lift @ Matrix.Scale(units * settings.scale, 4)


def wall_tops_to_world(root: Object) -> Matrix:
    """Of the storey on show. Seen from above, this is the plane in which the house shows its plan."""
    return plan_to_world(root, diagram_of(root).storey + 1)


def bubbles_to_world(root: Object) -> Matrix:
    """From the bubbles' positions to the world: beside the house on the ground, or over it on the storey on show."""
    diagram = diagram_of(root)
    if diagram.beside_house:
        return plan_to_world(root) @ Matrix.Translation((diagram.shift, 0, 0))
    return plan_to_world(root, diagram.storey)


def bubble_corners(root: Object) -> np.ndarray:
    """Points that enclose the bubbles. The footprint counts, since a copy of it lies under them."""
    diagram = diagram_of(root)
    centres, radii = circles(diagram.rooms)
    corners = (centres + (radii[:, None] + BORDER) * side for side in ((1, 1), (1, -1), (-1, 1), (-1, -1)))
    return np.concatenate([*corners, np.reshape(diagram.footprint, (-1, 2))])


def plan_corners(root: Object) -> np.ndarray:
    """Points that enclose the plans of all the variants, so that nothing moves when one is swapped for another."""
    plans = [summary_of(variant).plan for variant in variants_of(root).plans]
    if built := plan_of(root):
        plans.append(built)
    corners = [point for plan in plans for room in plan["rooms"] for point in room["polygon"]]
    if corners:
        corners += diagram_of(root).footprint
    return np.reshape(corners, (-1, 2))


def make_way(root: Object) -> None:
    """Slide the bubbles west until they are clear of the house."""
    bubbles = bubble_corners(root)
    plans = plan_corners(root)
    if len(bubbles) and len(plans):
        diagram = diagram_of(root)
        overlap = bubbles[:, 0].max() + diagram.shift - plans[:, 0].min()
        if overlap > 0:
            diagram.shift -= overlap + MARGIN - BORDER


def world_corners(root: Object) -> np.ndarray:
    """Points that enclose the bubbles and the house."""
    bubbles = _in_world(bubble_corners(root), bubbles_to_world(root))
    house = _in_world(plan_corners(root), plan_to_world(root))
    return np.concatenate([bubbles, house])


def _in_world(points: np.ndarray, to_world: Matrix) -> np.ndarray:
    axes = np.array(to_world)[:3, :2]
    return points @ axes.T + to_world.translation


def move_clear(root: Object, others: list[Object]) -> None:
    """North of the other houses, since bubbles and streets spread west and east."""
    if others:
        northmost = max(world_corners(other)[:, 1].max(initial=other.location.y) for other in others)
        root.location = (others[0].location.x, northmost + PLOT * plan_to_world(root).median_scale, 0)
