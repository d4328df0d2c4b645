"""Starting from an earlier plan, for "more like this" and for a plan that follows a dragged bubble."""

from typing import NamedTuple

import numpy as np
import shapely

from model_server.floorplan.diagram import OUTSIDE_ID, Diagram
from model_server.floorplan.frame import Frame
from model_server.floorplan.geometry import corners, enclosed, largest_part, polygons
from model_server.floorplan.layout import Conditioning, Layout
from model_server.floorplan.plan import Plan
from model_server.pipeline.prompts import prompt_for
from model_server.pipeline.requests import Request
from model_server.repair.slants import stand_in

SQUARE = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])
WEAKEST, NEW_ROOM, STRONGEST = 0.6, 2.0, 6.0  # metres of noise


class Steering(NamedTuple):
    prompt: Conditioning
    start: Layout
    noise: float


def steer(request: Request, part: Diagram, conditioning: Conditioning, frame: Frame) -> Steering | None:
    """How to draw one storey, or None if the earlier plan has none of its rooms."""
    if not request.like or not (start := _start(request.like, part, conditioning, frame)):
        return None
    prompt, fresh = (
        prompt_for(conditioning),
        {room.id for room in part.rooms} - {room.id for room in request.like.rooms},
    )
    noise = WEAKEST * (STRONGEST / WEAKEST) ** (0 if request.live else request.strength)
    noise = max(noise, NEW_ROOM * bool(fresh))
    centres = shapely.get_coordinates(shapely.centroid(polygons(start.rooms)))
    if request.live:
        pulls = _pulls(request.like, part, frame)
        rooms = [
            loop + pull * (room not in conditioning.controls.locks)
            for room, (loop, pull) in enumerate(zip(start.rooms, pulls, strict=True))
        ]
        start, centres = Layout(rooms, start.doors), centres + pulls
        noise = min(max(noise, 0.5 * float(np.abs(pulls).max())), STRONGEST)
    if request.live or prompt.controls.sketch:
        prompt = prompt.with_controls(sketch=dict(enumerate(centres)))
    return Steering(prompt, start, noise)


def _start(plan: Plan, part: Diagram, conditioning: Conditioning, frame: Frame) -> Layout | None:
    """The plan's rooms and doors for one storey. A room that it lacks starts on top of a neighbour."""
    earlier = {room.id: frame.into(room.polygon) for room in plan.rooms if room.storey == part.rooms[0].storey}
    loops = {
        number: corners(shape)
        for number, room in enumerate(part.rooms)
        if room.id in earlier and (shape := largest_part(enclosed([earlier[room.id]])[0])).area > 0.5
    }
    if not loops:
        return None
    middle, areas = np.vstack([*loops.values()]).mean(0), conditioning.usual_areas()
    for room in sorted(set(range(len(areas))) - set(loops)):
        hosts = [
            loops[a + b - room].mean(0) for a, b, _ in conditioning.links if room in (a, b) and a + b - room in loops
        ]
        host = np.mean(hosts, 0) if hosts else middle
        outward = (host - middle) / max(np.hypot(*(host - middle)), 1)
        loops[room] = host + (outward + SQUARE) * areas[room] ** 0.5
    for room, loop in loops.items():
        loop = loop if len(loop) > 4 and len(loop) % 2 and conditioning.controls.angled else stand_in(loop)
        count = conditioning.controls.corners.get(room, len(loop))
        loops[room] = conditioning.controls.locks.get(room, loop[np.arange(count) * len(loop) // count])

    segments = {frozenset(door.between): frame.into(door.segment) for door in plan.doors if door.segment}
    centres = {room.id: loops[number].mean(0) for number, room in enumerate(part.rooms)}
    doors = [
        segments.get(frozenset(ends), np.mean([centres[end] for end in ends if end != OUTSIDE_ID], 0) + SQUARE[:2])
        for ends in (door.between for door in part.doors)
    ]
    return Layout([loops[room] for room in range(len(areas))], np.reshape(doors, (-1, 2, 2)))


def _pulls(plan: Plan, part: Diagram, frame: Frame) -> np.ndarray:
    """How far each room's bubble has been dragged since the plan was drawn."""
    before = {room.id: room.at for room in plan.diagram.rooms} if plan.diagram else {}
    moves = [
        np.array(room.at) - frame.into(at) if room.at and (at := before.get(room.id)) else (0, 0) for room in part.rooms
    ]
    return np.array(moves, float)
