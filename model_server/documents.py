"""Turning the pipeline's numbers into plan documents."""

from typing import Any

import numpy as np

from model_server.floorplan.connections import joins
from model_server.floorplan.diagram import OUTSIDE_ID, Diagram, DoorIdentity, RoomIdentity
from model_server.floorplan.layout import Brief, Layout
from model_server.floorplan.plan import Connections, Frame, Plan, PlanDoor, PlanRoom, Remark, Report, Source, Window
from model_server.repair.ranking import Candidate


def finished_plan(diagram: Diagram, candidate: Candidate, source: Source) -> Plan:
    plan = _plan(diagram, Layout(candidate.storey.loops, candidate.doors), candidate.drawings, source)
    plan.windows = [
        Window(room=diagram.rooms[room].id, segment=_points(segment)) for room, segment in candidate.windows
    ]
    plan.report = Report(area=round(candidate.storey.whole.area, 2), remarks=[])
    for number, kind, words in candidate.remarks:
        room = None if number is None else diagram.rooms[number]
        subject = f"'{room.label or room.id}'" if room else "The plan"
        plan.report.remarks.append(Remark(room=room.id if room else None, kind=kind, message=f"{subject} {words}"))
    return plan


def raw_plan(diagram: Diagram, brief: Brief, drawings: list[Layout], source: Source) -> Plan:
    plan = _plan(diagram, drawings[-1], drawings, source.model_copy(update={"raw": True}))
    ids = [*(room.id for room in diagram.rooms), OUTSIDE_ID]  # OUTSIDE counts from the end
    made, missing, extra = ([(ids[a], ids[b]) for a, b in pairs] for pairs in joins(drawings[-1], brief))
    plan.connections = Connections(made=made, missing=missing, extra=extra)
    return plan


def _plan(diagram: Diagram, layout: Layout, drawings: list[Layout], source: Source) -> Plan:
    frames = [
        Frame(
            rooms={room.id: _points(loop) for room, loop in zip(diagram.rooms, drawing.rooms, strict=True)},
            doors=_points(drawing.doors),
        )
        for drawing in drawings
    ]
    return Plan(
        rooms=[
            PlanRoom(**room.model_dump(include=set(RoomIdentity.model_fields)), polygon=_points(loop))
            for room, loop in zip(diagram.rooms, layout.rooms, strict=True)
        ],
        doors=[
            PlanDoor(**door.model_dump(include=set(DoorIdentity.model_fields)), segment=_points(segment))
            for door, segment in zip(diagram.doors, layout.doors, strict=True)
        ],
        diagram=diagram,
        source=source.model_copy(update={"sample": frames[-1].rooms, "trace": frames if len(frames) > 1 else None}),
    )


def _points(points: np.ndarray) -> Any:
    return (points.round(6) + 0.0).tolist()  # adding zero turns -0.0 into 0.0
