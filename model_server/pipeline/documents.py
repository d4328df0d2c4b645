"""Turning the pipeline's numbers into plan documents, in the designer's frame."""

from typing import Any

import numpy as np

from model_server.floorplan.connections import joins
from model_server.floorplan.diagram import OUTSIDE_ID, Diagram, DoorIdentity, RoomIdentity
from model_server.floorplan.frame import Frame
from model_server.floorplan.layout import Layout
from model_server.floorplan.plan import Connections, Plan, PlanDoor, PlanRoom, Remark, Report, Source, TraceStep, Window
from model_server.repair.ranking import Building


def finished_plan(diagram: Diagram, building: Building, source: Source, frame: Frame) -> Plan:
    plan = _plan(diagram, {level: Layout(one.storey.loops, one.doors) for level, one in building.items()}, frame)
    drawings = {level: one.drawings for level, one in building.items()}
    drawn = all(drawings.values())
    plan.source = _traced(source, diagram, drawings, frame) if drawn else Source(method="fallback", seed=source.seed)
    plan.source.weights = source.weights
    plan.report = Report(area=round(sum(one.storey.whole.area for one in building.values()), 2), remarks=[])
    for level, part in diagram.storeys().items():
        for number, segment in building[level].windows:
            plan.windows.append(Window(room=part.rooms[number].id, segment=_points(segment, frame)))
        for subject, kind, words in building[level].remarks:
            room = None if subject is None else part.rooms[subject]
            name = f"'{room.label or room.id}'" if room else f"Storey {level}" if len(building) > 1 else "The plan"
            plan.report.remarks.append(Remark(room=room.id if room else None, kind=kind, message=f"{name} {words}"))
    return plan


def raw_plan(diagram: Diagram, drawings: dict[int, list[Layout]], source: Source, frame: Frame) -> Plan:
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
    segments, room_keys, door_keys = iter(drawing.doors), set(RoomIdentity.model_fields), set(DoorIdentity.model_fields)
    return Plan(
        rooms=[
            PlanRoom(**room.model_dump(include=room_keys), polygon=drawing.rooms[room.id]) for room in diagram.rooms
        ],
        doors=[
            PlanDoor(**door.model_dump(include=door_keys), segment=None if door.kind == "stairs" else next(segments))
            for door in diagram.doors
        ],
        diagram=diagram,
    )


def _traced(source: Source, diagram: Diagram, drawings: dict[int, list[Layout]], frame: Frame) -> Source:
    """A storey that took fewer steps than another waits for it."""
    trace = [
        _trace_step(diagram, {level: steps[min(step, len(steps) - 1)] for level, steps in drawings.items()}, frame)
        for step in range(max(map(len, drawings.values())))
    ]
    return source.model_copy(update={"sample": trace[-1].rooms, "trace": trace if len(trace) > 1 else None})


def _trace_step(diagram: Diagram, layouts: dict[int, Layout], frame: Frame) -> TraceStep:
    """Rooms and doors in the diagram's order; stairs links have no place."""
    loops = {level: iter(layout.rooms) for level, layout in layouts.items()}
    segments = {level: iter(_points(layout.doors, frame)) for level, layout in layouts.items()}
    levels = {room.id: room.storey for room in diagram.rooms}
    ends = (next(filter(levels.__contains__, door.between)) for door in diagram.doors if door.kind != "stairs")
    return TraceStep(
        rooms={room.id: _points(next(loops[room.storey]), frame) for room in diagram.rooms},
        doors=[next(segments[levels[end]]) for end in ends],
    )


def _points(points: np.ndarray, frame: Frame) -> Any:
    return (frame.back(points).round(6) + 0.0).tolist()  # adding zero turns -0.0 into 0.0
