"""What the model is told. It may be more than the diagram says; repair answers to the diagram alone."""

import numpy as np

from model_server.floorplan import stairs
from model_server.floorplan.layout import Conditioning, signed_area
from model_server.repair.slants import stand_in

NEIGHBOUR_DISTANCE = 1.05  # between the centres of joined rooms in the corpus, over the mean of their areas' roots


def prompt_for(conditioning: Conditioning) -> Conditioning:
    controls = conditioning.controls
    wells = {room: 1.08 * stairs.WIDTH * stairs.LENGTH for room in controls.stairwells if room not in controls.locks}
    return conditioning.with_controls(
        areas=wells | controls.areas,
        footprint=None if controls.footprint is None else stand_in(controls.footprint),
        sketch=controls.sketch if controls.pins or controls.locks else _to_scale(conditioning),
    )


def _to_scale(conditioning: Conditioning) -> dict[int, np.ndarray]:
    """A sketch at the size that the plan will have, and on its footprint. Bubbles are drawn at any scale."""
    sketch, footprint, sides = (
        conditioning.controls.sketch,
        conditioning.controls.footprint,
        np.sqrt(conditioning.usual_areas()),
    )
    pairs = [(a, b) for a, b, _ in conditioning.links if a in sketch and b in sketch]
    drawn = sum(float(np.hypot(*(sketch[a] - sketch[b]))) for a, b in pairs)
    if not drawn:
        return {}
    scale = NEIGHBOUR_DISTANCE * sum(sides[a] + sides[b] for a, b in pairs) / 2 / drawn
    middle = target = _middle(np.array([*sketch.values()]))
    if footprint is not None:
        scale, target = scale * (signed_area(footprint) / (sides @ sides)) ** 0.5, _middle(footprint)
    return {room: target + (point - middle) * scale for room, point in sketch.items()}


def _middle(points: np.ndarray) -> np.ndarray:
    return (points.min(0) + points.max(0)) / 2
