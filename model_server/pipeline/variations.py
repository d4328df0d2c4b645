"""Starting from an earlier plan, for "more like this" and for a plan that follows a dragged bubble."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from shapely import Polygon

from model_server.floorplan.diagram import OUTSIDE_ID, Diagram
from model_server.floorplan.envelopes import most_corners, walled_outline
from model_server.floorplan.frame import Frame
from model_server.floorplan.geometry import (
    Tiling,
    area_within,
    centres,
    corners,
    enclosed,
    length,
    polygons,
)
from model_server.floorplan.layout import Conditioning, Layout, Massing
from model_server.floorplan.plan import Plan
from model_server.pipeline.prompts import prompt_for
from model_server.pipeline.requests import Request
from model_server.repair.slants import stand_in

SQUARE = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])
LEAST_AREA = 0.5  # square metres; an earlier room with less starts like a new one
# Metres of noise to start from:
WEAKEST = 0.6
STRONGEST = 6.0
NEW_ROOM = 2.0
PULL_NOISE = 0.5  # for each metre that a bubble was dragged


class Steering(NamedTuple):
    prompt: Conditioning
    start: Layout
    noise: float


def steer(request: Request, part: Diagram, conditioning: Conditioning, frame: Frame) -> Steering | None:
    """How to draw one storey, or None if the earlier plan has none of its rooms."""
    if not request.like:
        return None
    prompt = prompt_for(conditioning)
    if not (start := _start(request.like, part, prompt, frame)):
        return None
    noise = WEAKEST if request.live else WEAKEST * (STRONGEST / WEAKEST) ** request.strength
    if {room.id for room in part.rooms} - {room.id for room in request.like.rooms}:
        noise = max(noise, NEW_ROOM)
    middles = centres(polygons(start.rooms))
    if request.live:
        pulls = _pulls(request.like, part, frame)
        locks = conditioning.controls.locks
        rooms = [loop if room in locks else loop + pulls[room] for room, loop in enumerate(start.rooms)]
        start = replace(start, rooms=rooms)
        middles += pulls
        noise = min(max(noise, PULL_NOISE * float(np.abs(pulls).max())), STRONGEST)
    if request.live or prompt.controls.sketch:
        prompt = prompt.with_controls(sketch=dict(enumerate(middles)))
    return Steering(prompt, start, noise)


def _start(plan: Plan, part: Diagram, prompt: Conditioning, frame: Frame) -> Layout | None:
    """The plan's rooms and doors for one storey. A room that it lacks starts on top of a neighbour."""
    earlier = {room.id: frame.into(room.polygon) for room in plan.rooms if room.storey == part.rooms[0].storey}
    loops = {
        number: corners(shape)
        for number, room in enumerate(part.rooms)
        if room.id in earlier and (shape := area_within(earlier[room.id])).area > LEAST_AREA
    }
    if not loops:
        return None
    middle = np.vstack([*loops.values()]).mean(0)
    for room, area in enumerate(prompt.usual_areas()):
        if room not in loops:
            hosts = [loops[other].mean(0) for other in prompt.neighbours(room) if other in loops]
            host = np.mean(hosts, 0) if hosts else middle
            outward = (host - middle) / max(length(host - middle), 1)
            loops[room] = host + (outward + SQUARE) * area**0.5
    rooms = [_as_drawn(loops[room], room, prompt) for room in range(len(part.rooms))]

    segments = {frozenset(door.between): frame.into(door.segment) for door in plan.doors if door.segment}
    spots = {room.id: loop.mean(0) for room, loop in zip(part.rooms, rooms, strict=True)}
    doors = []
    for door in part.doors:
        between = np.mean([spots[end] for end in door.between if end != OUTSIDE_ID], 0)
        doors.append(segments.get(frozenset(door.between), between + SQUARE[:2]))
    return Layout(rooms, np.reshape(doors, (-1, 2, 2)), _envelope(rooms, prompt))


def _envelope(rooms: list[np.ndarray], prompt: Conditioning) -> np.ndarray | None:
    """The one to start from, unless the rooms are to set the outline or have made a ragged one."""
    controls = prompt.controls
    if controls.footprint is not None or controls.massing is Massing.RAMBLING:
        return None
    outline = stand_in(walled_outline(Tiling(enclosed(rooms)), prompt))
    if controls.massing is Massing.BOX:
        return corners(Polygon(outline).envelope)
    return outline if len(outline) <= most_corners(len(rooms)) else None


def _as_drawn(loop: np.ndarray, room: int, prompt: Conditioning) -> np.ndarray:
    """An earlier room with the corners that the model is to give it."""
    controls = prompt.controls
    has_cut_corner = controls.angled and len(loop) > 4 and len(loop) % 2
    loop = loop if has_cut_corner else stand_in(loop)
    count = controls.corners.get(room, len(loop))
    return controls.locks.get(room, loop[np.arange(count) * len(loop) // count])


def _pulls(plan: Plan, part: Diagram, frame: Frame) -> np.ndarray:
    """How far each room's bubble has been dragged since the plan was drawn."""
    before = {room.id: room.at for room in plan.diagram.rooms} if plan.diagram else {}
    moves = [
        np.array(room.at) - frame.into(at) if room.at and (at := before.get(room.id)) else (0, 0) for room in part.rooms
    ]
    return np.array(moves, float)
