"""What the model is told. It may be more than the diagram says; repair answers to the diagram alone."""

from typing import NamedTuple

import numpy as np

from model_server.floorplan.geometry import length
from model_server.floorplan.layout import Conditioning, signed_area
from model_server.repair.slants import stand_in

NEIGHBOUR_DISTANCE = 1.05  # between the centres of joined rooms in the corpus, over the mean of their areas' roots
STAIRS_SPARE = 1.08  # a stairwell is asked for this much larger than it has to be
WIDE_ROOM = 1.25  # a room with a `min_width` is asked for at least so many times as long
OVERLOOK_WIDTH = 3.0  # metres; asked for, so that a gallery runs along its hall
AREA_PER_DOOR = 2.0  # square metres that a room needs for each door after its first


class StoreyPrompt(NamedTuple):
    """One storey to draw."""

    level: int
    conditioning: Conditioning  # what its plan must meet
    prompts: list[Conditioning]  # what the model is told; samples take these by turns


def prompt_for(conditioning: Conditioning) -> Conditioning:
    """The conditioning with hints added, and with a footprint that follows the axes."""
    controls = conditioning.controls
    stairs = {room: well.size for room, well in controls.stairwells.items() if well.size and room not in controls.locks}
    areas = _named_areas(conditioning)
    for room, (width, run) in stairs.items():
        areas[room] = max(STAIRS_SPARE * width * run, areas.get(room, 0))
    usual = conditioning.usual_areas()
    for room, width in controls.min_widths.items():
        if room not in controls.locks and areas.get(room, usual[room]) < WIDE_ROOM * width**2:
            areas[room] = WIDE_ROOM * width**2
    overlooks = [link for void in controls.voids for link in conditioning.links_of(void)]
    return conditioning.with_controls(
        areas=areas | controls.areas,
        widths=dict.fromkeys(overlooks, OVERLOOK_WIDTH) | controls.widths,
        corners=dict.fromkeys(stairs, 4) | controls.corners,
        footprint=None if controls.footprint is None else stand_in(controls.footprint),
        sketch=controls.sketch if controls.pins or controls.locks else _to_scale(conditioning),
    )


def _named_areas(conditioning: Conditioning) -> dict[int, float]:
    """The model knows only the bases, so it is told how large each room of a named type usually is."""
    controls = conditioning.controls
    given = controls.areas.keys() | controls.locks.keys()
    named = {room: room_type for room, room_type in conditioning.named_types.items() if room not in given}
    scale = 1.0
    if named and controls.footprint is not None:
        usual = conditioning.usual_areas()
        taken = sum(usual[room] for room in given)
        scale = (signed_area(controls.footprint) - taken) / (sum(usual) - taken)
    doors = conditioning.door_counts()
    areas = {}
    for room, room_type in named.items():
        least, most = room_type.area
        wanted = max(room_type.typical_area * scale, AREA_PER_DOOR * (doors[room] - 1), least)
        areas[room] = min(wanted, most or np.inf)
    return areas


def _to_scale(conditioning: Conditioning) -> dict[int, np.ndarray]:
    """A sketch at the size that the plan will have, and on its footprint. Bubbles are drawn at any scale."""
    sketch = conditioning.controls.sketch
    pairs = [(a, b) for a, b, _ in conditioning.links if a in sketch and b in sketch]
    drawn = sum(length(sketch[a] - sketch[b]) for a, b in pairs)
    if not drawn:
        return {}
    areas = conditioning.usual_areas()
    scale = NEIGHBOUR_DISTANCE * sum(areas[a] ** 0.5 + areas[b] ** 0.5 for a, b in pairs) / 2 / drawn
    middle = target = _middle(np.array([*sketch.values()]))
    if (footprint := conditioning.controls.footprint) is not None:
        scale *= (signed_area(footprint) / sum(areas)) ** 0.5
        target = _middle(footprint)
    return {room: target + (point - middle) * scale for room, point in sketch.items()}


def _middle(points: np.ndarray) -> np.ndarray:
    return (points.min(0) + points.max(0)) / 2
