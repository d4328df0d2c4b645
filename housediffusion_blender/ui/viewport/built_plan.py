"""The storey on show of a built house, in one viewport, and which part of it lies under the pointer."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...editor import ground
from ...editor.polygons import distances_to
from ...editor.properties import diagram_of
from .bubbles import GROUND, Hit
from .plan_shapes import shapes_of, stored_shapes
from .view import Plane, Viewport

REACH = 8  # pixels
FARTHEST = 0.3  # metres: from afar, most of a small room must still be the room


class BuiltPlan:
    """Everything is picked level with the tops of the walls, which is where the eye finds the plan."""

    def __init__(self, viewport: Viewport, root: Any) -> None:
        self.diagram = diagram_of(root)
        plan_json = root.housediffusion_house.plan
        self.plane = Plane(viewport, ground.wall_tops_to_world(root) if plan_json else ground.plan_to_world(root))
        self.shapes = stored_shapes(plan_json, self.diagram.storey) if plan_json else shapes_of([])

    def hit(self, pixel: Sequence[float]) -> Hit:
        """What a click at a pixel would act on. A door comes before its wall."""
        point = self.plane.point(pixel)
        if point is None or not self.shapes.owners:
            return GROUND
        reach = min(REACH * self.plane.viewport.ui / float(self.plane.magnification(point)), FARTHEST)
        for hit in (Hit("opening"), Hit("wall")):
            distances = distances_to(self.segments(hit), point)
            if distances.min(initial=np.inf) < reach:
                return hit._replace(place=int(distances.argmin()))
        name = self.shapes.room_at(point)
        return Hit("built_room", self.diagram.rooms.find(name)) if name and name in self.diagram.rooms else GROUND

    def segments(self, hit: Hit) -> np.ndarray:
        """All those of a wall's or an opening's kind."""
        return self.shapes.walls if hit.part == "wall" else self.shapes.doors
