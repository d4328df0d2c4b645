"""Turning the pipeline's numbers into plan documents, in the designer's frame."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from housediffusion_blender.catalog.settings import SLAB, Settings
from housediffusion_blender.plan.check import check_plan
from housediffusion_blender.plan.errors import HouseError
from housediffusion_blender.plan.model import Kind
from model_server.floorplan.check import doors_listed_both_ways
from model_server.floorplan.comfort import GUIDE, Discomfort
from model_server.floorplan.connections import joins
from model_server.floorplan.diagram import OUTSIDE_ID, Diagram, DoorIdentity, RoomIdentity, Void
from model_server.floorplan.footprints import used_footprint
from model_server.floorplan.frame import Frame
from model_server.floorplan.geometry import DECIMALS, TOLERANCE, as_complex
from model_server.floorplan.layout import Layout, Side
from model_server.floorplan.plan import (
    Connections,
    MissedControl,
    Plan,
    PlanDoor,
    PlanRoom,
    Remark,
    Report,
    Source,
    TraceStep,
    Window,
)
from model_server.pipeline.elevations import composed_windows
from model_server.repair.ranking import Building, Candidate

STOREY_HEIGHT = Settings().storey_height

Parts = dict[int, Diagram]  # by storey


class PlanWriter:
    """Writes the plans of one request, and holds back any that the builder would not take."""

    def __init__(self, diagram: Diagram, source: Source, frame: Frame, turns_to_front: bool = False) -> None:
        self.turns_to_front = turns_to_front  # each plan, so that its front door faces the diagram's front
        self.diagram = diagram
        self.source = source
        self.frame = frame
        self.objection: str | None = None  # the builder's, to the last plan that was held back

    def buildable_plan(self, building: Building) -> Plan | None:
        """A building's plan, if the very numbers that it holds pass the builder's check."""
        frame = _facing(building[0], self.diagram.front or Side.SOUTH) if self.turns_to_front else self.frame
        plan = finished_plan(self.diagram, building, self.source, frame)
        if objection := builders_objection(plan):
            self.objection = objection
            return None
        return plan


def _facing(ground: Candidate, front: Side) -> Frame:
    """The frame, turned by quarters, in which a storey's front door faces a side."""
    if not (doors := ground.conditioning.controls.front_doors):
        return Frame()
    start, end = as_complex(ground.doors[min(doors)])
    outward = -1j * (end - start)  # a door has its room on its left
    return Frame(max((side.outward for side in Side), key=lambda turn: (turn * outward / front.outward).real))


def builders_objection(plan: Plan) -> str | None:
    """Why the builder would make no house of a plan that can be walked through, or None."""
    try:
        check_plan(plan.model_copy(update={"source": None}).as_json())  # a source may hold a long trace
    except HouseError as error:
        return str(error)
    return None


def finished_plan(diagram: Diagram, building: Building, source: Source, frame: Frame) -> Plan:
    """The document of a repaired building, with its windows and its report."""
    layouts = {level: Layout(storey.tiling.loops, storey.doors) for level, storey in building.items()}
    plan = _plan(diagram, layouts, frame)
    parts = diagram.storeys()
    plan.windows = _windows(diagram, parts, building, frame)
    plan.report = _report(diagram, parts, building)
    plan.misses = _misses(parts, building) or None
    drawings = {level: storey.drawings for level, storey in building.items()}
    if all(drawings.values()):
        plan.source = _traced(source, diagram, drawings, frame)
        plan.source.patches = sum(storey.patches for storey in building.values())
    else:
        plan.source = Source(method="fallback", seed=source.seed, weights=source.weights)
    return plan


def raw_plan(diagram: Diagram, drawings: dict[int, list[Layout]], source: Source, frame: Frame) -> Plan:
    """The document of unrepaired samples, with the connections that they make."""
    plan = _plan(diagram, {level: steps[-1] for level, steps in drawings.items()}, frame)
    plan.source = _traced(source.model_copy(update={"raw": True}), diagram, drawings, frame)
    plan.connections = Connections(made=[], missing=[], extra=[])
    for level, part in diagram.storeys().items():
        ids = [*(room.id for room in part.rooms), OUTSIDE_ID]  # OUTSIDE counts from the end
        for name, pairs in joins(drawings[level][-1], part.conditioning())._asdict().items():
            getattr(plan.connections, name).extend((ids[a], ids[b]) for a, b in pairs)
    return plan


def _plan(diagram: Diagram, layouts: dict[int, Layout], frame: Frame) -> Plan:
    drawing = _trace_step(diagram, layouts, frame)
    rooms = [
        PlanRoom(**room.model_dump(include=set(RoomIdentity.model_fields)), polygon=drawing.rooms[room.id])
        for room in diagram.rooms
    ]
    by_id = {room.id: room for room in rooms}
    for well in diagram.stairwells():
        form = next((room.stair for room in well if room.stair), None)
        for room in well:
            by_id[room.id].stair = form
    segments = iter(drawing.doors)
    doors = [
        PlanDoor(
            **door.model_dump(include=set(DoorIdentity.model_fields)),
            segment=None if door.kind == Kind.STAIRS else next(segments),
        )
        for door in diagram.doors
    ]
    return Plan(
        rooms=rooms,
        doors=doors,
        footprint=used_footprint(diagram),
        front=diagram.front,
        party_walls=diagram.party_walls,
        diagram=diagram,
    )


def _windows(diagram: Diagram, parts: Parts, building: Building, frame: Frame) -> list[Window]:
    rooms = {room.id: room for room in diagram.rooms}
    top = max(parts)
    crowns = {
        (top, number): range(top + 1, rooms[room.id].upper_storeys.stop) for number, room in enumerate(parts[top].rooms)
    }
    placed = composed_windows(building, {key: levels for key, levels in crowns.items() if levels})
    segments = _points(np.reshape([window.segment for window in placed], (-1, 2, 2)), frame)
    windows = []
    for (level, (own_level, number), _), segment in zip(placed, segments, strict=True):
        room = rooms[parts[own_level].rooms[number].id]
        windows.append(Window(room=room.id, segment=segment, storey=None if level == room.storey else level))
    return windows


def _report(diagram: Diagram, parts: Parts, building: Building) -> Report:
    remarks = [Remark(room=None, kind="twice", message=note.message) for note in doors_listed_both_ways(diagram)]
    area = 0.0
    for level, part in parts.items():
        storey = building[level]
        area += storey.tiling.whole.area - sum(storey.tiling.shapes[k].area for k in storey.conditioning.controls.voids)
        for number, kind, words in (*storey.remarks, *_low_ceilings(part, building)):
            if kind != GUIDE:
                room, subject = _subject(part, number, building)
                remarks.append(Remark(room=room, kind=kind, message=f"{subject} {words}"))
    return Report(area=round(area, 2), remarks=remarks)


def _low_ceilings(part: Diagram, building: Building) -> Iterator[Discomfort]:
    """The rooms of a storey whose `ceiling_height` the usual storeys leave no room for."""
    level = part.rooms[0].storey
    for number, room in enumerate(part.rooms):
        storeys = room.storeys or 1
        above = building.get(level + storeys)
        if isinstance(room, Void) or not above or (room.ceiling_height or 0) <= storeys * STOREY_HEIGHT - SLAB:
            continue
        if above.tiling.whole.intersection(building[level].tiling.shapes[number]).area > TOLERANCE:
            needed = ((room.ceiling_height or 0) + SLAB) / storeys
            words = f"lies under storey {level + storeys}, so its ceiling needs storeys {needed:.2f} m high"
            yield Discomfort(number, "ceiling", f"{words}, or more 'storeys'")


def _misses(parts: Parts, building: Building) -> list[MissedControl]:
    """The gravest first."""
    misses = [(miss, part) for level, part in parts.items() for miss in building[level].misses]
    found = []
    for miss, part in sorted(misses, key=lambda pair: -pair[0].share):
        room, subject = _subject(part, miss.room, building)
        message = f"{subject} {miss.words}"
        found.append(MissedControl(control=miss.control, room=room, by=round(miss.by, 3), message=message))
    return found


def _subject(part: Diagram, number: int | None, building: Building) -> tuple[str | None, str]:
    """The id of a storey's room and its name in a sentence; with no room, None and the storey's name."""
    if number is None:
        return None, f"Storey {part.rooms[0].storey}" if len(building) > 1 else "The plan"
    room = part.rooms[number]
    return room.id, f"'{room.label or room.id}'"


def _traced(source: Source, diagram: Diagram, drawings: dict[int, list[Layout]], frame: Frame) -> Source:
    """A storey that took fewer steps than another waits for it."""
    trace = [
        _trace_step(diagram, {level: steps[min(step, len(steps) - 1)] for level, steps in drawings.items()}, frame)
        for step in range(max(map(len, drawings.values())))
    ]
    return source.model_copy(update={"sample": trace[-1].rooms, "trace": trace if len(trace) > 1 else None})


def _trace_step(diagram: Diagram, layouts: dict[int, Layout], frame: Frame) -> TraceStep:
    """Rooms and doors in the diagram's order; stairs links have no place."""
    points = iter(_points(np.concatenate([loop for layout in layouts.values() for loop in layout.rooms]), frame))
    loops = {
        level: iter([list(islice(points, len(loop))) for loop in layout.rooms]) for level, layout in layouts.items()
    }
    segments = {level: iter(_points(layout.doors, frame)) for level, layout in layouts.items()}
    return TraceStep(
        rooms={room.id: next(loops[room.storey]) for room in diagram.rooms},
        doors=[next(segments[level]) for level in diagram.door_storeys() if level is not None],
    )


def _points(points: np.ndarray, frame: Frame) -> Any:
    return (frame.back(points).round(DECIMALS) + 0.0).tolist()  # adding zero turns -0.0 into 0.0
