"""Hand edits: a wall is dragged or a door is slid, as far as leaves the plan valid."""

from collections.abc import Iterator
from typing import Literal

import numpy as np
import shapely

from model_server.floorplan.check import well_formed
from model_server.floorplan.diagram import Authored, Diagram, Point, Whole
from model_server.floorplan.frame import ROUNDING, Frame
from model_server.floorplan.geometry import TOLERANCE, Tiling, offset, polygons
from model_server.floorplan.layout import Conditioning
from model_server.floorplan.plan import BuildablePlan, Plan, Source
from model_server.floorplan.reading import Refusal
from model_server.floorplan.validity import shape_fault
from model_server.pipeline.documents import builders_objection, finished_plan
from model_server.pipeline.dragging import Proposal, door_slides, wall_drags
from model_server.pipeline.stacking import Stack
from model_server.repair.ranking import Building, Candidate
from model_server.repair.repairing import Reason, Repaired, RepairFailure, fit_doors

WRITTEN_ROUNDING = 1e-5  # metres, in a plan that the pipeline wrote
CAUSES = {Reason.DOORS: "a door would lose its wall", Reason.STOREY: "it would leave the storey below"}


class Edit(Authored):
    plan: BuildablePlan
    storey: Whole = 0
    what: Literal["wall", "door"]
    grab: Point
    to: Point


def edited(edit: Edit) -> Plan:
    """The plan after an edit, or a Refusal that says what is in its way."""
    plan = edit.plan
    bare = plan.bare_diagram()
    diagram = well_formed(plan.diagram or bare)
    if diagram.roster() != bare.roster() or edit.storey not in diagram.storeys():
        raise Refusal.saying(f"The plan's rooms and doors are not its diagram's, or it has no storey {edit.storey}.")
    frame = Frame.of([room.polygon for room in plan.rooms])
    # A plan without a footprint of its own fills its diagram's as it was given.
    on_footprint = diagram.model_copy(update={"footprint": plan.footprint or diagram.footprint})
    stack = Stack(on_footprint, bool(plan.misses), frame)
    building = _building(plan, stack, frame)
    conditioning = _held_by_other_storeys(edit.storey, stack, building)
    was_buildable = not builders_objection(plan)

    obstacle = "nothing lies that way"
    held = False  # by a control, which explains more than a fault of shape does
    for tiling, drawn in _moves(edit, building[edit.storey], frame):
        if fault := shape_fault(tiling):
            obstacle = obstacle if held else fault
        elif edit.storey >= 0 and not _carries(tiling, building.get(edit.storey + 1)):
            obstacle = "the storey above stands on it"
        elif isinstance(doors := fit_doors(tiling, drawn, conditioning), RepairFailure):
            obstacle = _explained(doors, stack.parts[edit.storey])
            held = doors.reason not in CAUSES
        else:
            storey = Candidate([], Repaired(tiling, doors, 0.0), building[edit.storey].conditioning)
            after = finished_plan(diagram, building | {edit.storey: storey}, Source(), frame)
            after.footprint = plan.footprint
            after.source = (plan.source or Source()).model_copy(update={"edited": True, "trace": None})
            if not (was_buildable and builders_objection(after)):
                return after
            obstacle = "the stairs would no longer fit"
    raise Refusal.saying(f"The {edit.what} cannot move: {obstacle}.")


def _moves(edit: Edit, storey: Candidate, frame: Frame) -> Iterator[Proposal]:
    grab, to = frame.into([edit.grab, edit.to])
    return door_slides(storey, grab, to) if edit.what == "door" else wall_drags(storey, grab, to)


def _building(plan: Plan, stack: Stack, frame: Frame) -> Building:
    """A plan in the pipeline's numbers, with each door held to its width."""
    for rounding in (WRITTEN_ROUNDING, ROUNDING):
        aligned = frame.aligned([room.polygon for room in plan.rooms], rounding)
        loops = {room.id: loop for room, loop in zip(plan.rooms, aligned, strict=True)}
        tilings = {level: Tiling(polygons([loops[r.id] for r in part.rooms])) for level, part in stack.parts.items()}
        faults = [f"on storey {level}, {fault}" for level, tiling in tilings.items() if (fault := shape_fault(tiling))]
        if not faults:
            break
    else:
        raise Refusal.saying(f"This plan cannot be edited: {faults[0]}.")

    building = {}
    for level, part in stack.parts.items():
        doors = _segments(plan, part, frame)
        widths = np.linalg.norm(doors[:, 1] - doors[:, 0], axis=1).round(4)
        conditioning = stack.conditionings[level].with_controls(widths=dict(enumerate(widths.tolist())), composes=False)
        building[level] = Candidate([], Repaired(tilings[level], doors, 0.0), conditioning)
    return building


def _segments(plan: Plan, part: Diagram, frame: Frame) -> np.ndarray:
    """The plan's door for each of a storey's, in the diagram's order."""
    unused = list(plan.doors)
    segments = []
    for door in part.doors:
        match = next(one for one in unused if {*one.between} == {*door.between} and one.kind == door.kind)
        unused.remove(match)
        segments.append(match.segment)
    return frame.into(np.array(segments).reshape(-1, 2, 2))


def _held_by_other_storeys(level: int, stack: Stack, building: Building) -> Conditioning:
    """A storey's conditioning, with its stairwells and tall rooms locked and the storey below as its support.

    Their doors stay where the designer has them; the builder's check tells whether the stairs still fit.
    """
    storey = building[level]
    wells = {column[level]: storey.tiling.loops[column[level]] for column in stack.columns if level in column}
    support = None
    if level > 0 and level - 1 in building:
        support = Tiling(np.array([building[level - 1].tiling.whole, storey.tiling.whole])).outline
    locks = storey.conditioning.controls.locks | wells
    return storey.conditioning.with_controls(locks=locks, stairwells={}, support=support)


def _carries(tiling: Tiling, above: Candidate | None) -> bool:
    if above is None:
        return True
    return bool(
        shapely.covers(offset(tiling.whole, TOLERANCE), above.tiling.shapes[above.conditioning.indoors()]).all()
    )


def _explained(failure: RepairFailure, part: Diagram) -> str:
    if failure.reason in CAUSES:
        return CAUSES[Reason(failure.reason)]
    place = "" if failure.room is None else f" on room '{part.rooms[failure.room].id}'"
    return f"it is held by '{failure.reason}'{place}"
