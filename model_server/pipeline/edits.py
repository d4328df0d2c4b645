"""Hand edits: a wall is dragged or a door is slid, as far as leaves the plan valid."""

from collections.abc import Iterator
from typing import Literal

import numpy as np
import shapely
from shapely import Point as Spot

from model_server.floorplan.check import checked
from model_server.floorplan.diagram import Authored, Diagram, Point, Whole
from model_server.floorplan.frame import Frame
from model_server.floorplan.geometry import TOLERANCE, Tiling, corners, offset, polygons
from model_server.floorplan.layout import Conditioning, following, signed_area
from model_server.floorplan.plan import BuildablePlan, Plan, Source
from model_server.floorplan.reading import Problem, Refusal
from model_server.floorplan.room_types import ROOM_TYPES
from model_server.floorplan.validity import MIN_WALL, shape_fault
from model_server.pipeline.documents import finished_plan
from model_server.pipeline.stacking import Stack
from model_server.repair.ranking import Candidate
from model_server.repair.repairing import Repaired, RepairFailure, fit_doors
from model_server.repair.solver import PRECISION

LONGEST_DRAG = 20.0  # metres
MOST_TRIES = 24


class Edit(Authored):
    plan: BuildablePlan
    storey: Whole = 0
    what: Literal["wall", "door"]
    grab: Point
    to: Point


def edited(edit: Edit) -> Plan:
    plan = edit.plan
    diagram = checked(plan.diagram or plan.bare_diagram())
    if diagram.roster() != plan.bare_diagram().roster() or edit.storey not in diagram.storeys():
        raise _refusal(f"The plan's rooms and doors are not its diagram's, or it has no storey {edit.storey}.")
    frame = Frame.of([room.polygon for room in plan.rooms])
    stack = Stack(frame.turn(diagram))
    loops = dict(zip((room.id for room in plan.rooms), frame.aligned([r.polygon for r in plan.rooms]), strict=True))
    building = {}
    for level, part in stack.parts.items():
        storey, doors = Tiling(polygons([loops[room.id] for room in part.rooms])), _segments(plan, part, frame)
        if fault := shape_fault(storey):
            raise _refusal(f"This plan cannot be edited: on storey {level}, {fault}.")
        widths = dict(enumerate(np.hypot(*(doors[:, 1] - doors[:, 0]).T).round(4).tolist()))
        building[level] = Candidate(
            [], Repaired(storey, doors, 0.0), stack.conditionings[level].with_controls(widths=widths)
        )

    before, (grab, to) = building[edit.storey], frame.into([edit.grab, edit.to])
    conditioning = _held_by_other_storeys(before, edit.storey, stack, building)
    if edit.what == "door":
        tries = _slid(before, grab, to)
    else:
        tries = ((Tiling(polygons(moved)), before.doors + shift) for moved, shift in _dragged(before, grab, to))
    above, obstacle = building.get(edit.storey + 1) if edit.storey >= 0 else None, "nothing lies that way"
    for storey, drawn in tries:
        if fault := shape_fault(storey):
            obstacle = obstacle if "held" in obstacle else fault  # a control explains more
        elif above and not offset(storey.whole, TOLERANCE).covers(shapely.union_all(_indoors(above))):
            obstacle = "the storey above stands on it"
        elif isinstance(fitted := fit_doors(storey, drawn, conditioning), RepairFailure):
            obstacle = _explained(fitted, stack.parts[edit.storey])
        else:
            building[edit.storey] = Candidate([], Repaired(storey, fitted, 0.0), conditioning)
            after = finished_plan(diagram, building, Source(), frame)
            after.source = (plan.source or Source()).model_copy(update={"edited": True, "trace": None})
            return after
    raise _refusal(f"The {edit.what} cannot move: {obstacle}.")


def _refusal(message: str) -> Refusal:
    return Refusal([Problem(message=message)])


def _explained(failure: RepairFailure, part: Diagram) -> str:
    if failure.room is not None:
        return f"it is held by '{failure.reason}' on room '{part.rooms[failure.room].id}'"
    causes = {"doors": "a door would lose its wall", "storey": "it would leave the storey below"}
    return causes.get(failure.reason, f"it is held by '{failure.reason}'")


def _segments(plan: Plan, part: Diagram, frame: Frame) -> np.ndarray:
    unused = list(plan.doors)
    keys = [({*door.between}, door.kind) for door in part.doors]
    doors = [unused.pop([({*one.between}, one.kind) for one in unused].index(key)) for key in keys]
    return frame.into(np.reshape([door.segment for door in doors], (-1, 2, 2)))


def _indoors(candidate: Candidate) -> np.ndarray:
    return candidate.storey.shapes[[not ROOM_TYPES[name].open_air for name in candidate.conditioning.types]]


def _held_by_other_storeys(before: Candidate, level: int, stack: Stack, building: dict[int, Candidate]) -> Conditioning:
    wells = {well[level]: before.storey.loops[well[level]] for well in stack.wells if level in well}
    conditioning, below = before.conditioning, building.get(level - 1) if level > 0 else None
    first_doors = {
        end: door.mean(0) for door, link in zip(before.doors, conditioning.links, strict=True) for end in link[:2]
    }
    landings = {room: first_doors.get(room) for room in conditioning.controls.stairwells}
    if isinstance(
        fit_doors(before.storey, before.doors, conditioning.with_controls(stairwells=landings)), RepairFailure
    ):
        landings = {}  # these stairs are not of the usual form
    support = below and Tiling(np.array([below.storey.whole, before.storey.whole])).outline
    return conditioning.with_controls(locks=conditioning.controls.locks | wells, stairwells=landings, support=support)


def _slid(before: Candidate, grab: np.ndarray, to: np.ndarray) -> Iterator[tuple[Tiling, np.ndarray]]:
    if len(doors := before.doors.copy()):
        doors[shapely.distance(shapely.linestrings(doors), Spot(grab)).argmin()] += to - grab
        yield before.storey, doors


def _dragged(before: Candidate, grab: np.ndarray, to: np.ndarray) -> Iterator[tuple[list[np.ndarray], np.ndarray]]:
    """The rooms, and the shift of each door, with the wall at ever shorter distances. A wall moves from end to end."""
    loops = before.storey.loops
    starts, ends = (np.concatenate(parts) @ [1, 1j] for parts in (loops, [following(loop) for loop in loops]))
    segments = shapely.linestrings(np.stack([np.concatenate(loops), np.concatenate([*map(following, loops)])], 1))
    held = int(shapely.distance(segments, Spot(grab)).argmin())
    headings = (ends - starts) / np.abs(ends - starts)

    def local(points: np.ndarray) -> np.ndarray:  # real along the wall, imaginary across it
        return (points - starts[held]) / headings[held]

    spans = local(np.stack([starts, ends]))
    in_line, low, high = np.abs(spans.imag).max(0) < TOLERANCE, spans.real.min(0), spans.real.max(0)
    moving = np.arange(len(starts)) == held
    for _ in range(in_line.sum()):
        moving = in_line & (low < high[moving].max() - TOLERANCE) & (high > low[moving].min() + TOLERANCE)
    # Each end of a moving wall slides along the wall that it meets.
    cuts = np.cumsum([len(loop) for loop in loops])[:-1]
    previous = np.concatenate([np.roll(part, 1) for part in np.split(np.arange(len(starts)), cuts)])
    rails = np.where(moving, headings[previous], headings)
    slides = np.divide(rails, (rails / headings[held]).imag, out=0 * rails, where=moving | moving[previous])
    doors = local(before.doors @ [1, 1j])
    carried = (np.abs(doors.imag) < TOLERANCE) & (doors.real >= low[moving].min()) & (doors.real <= high[moving].max())

    wanted = float(np.clip((complex(*(to - grab)) / headings[held]).imag, -LONGEST_DRAG, LONGEST_DRAG))
    steps = np.unique(np.rint(np.linspace(0, wanted, MOST_TRIES) / PRECISION)) * PRECISION
    flush = local(starts).imag  # where it would line up with another wall
    flush = flush[(np.abs(flush - wanted) < MIN_WALL) & (np.abs(flush) > TOLERANCE)]
    for distance in sorted({*steps.tolist(), *flush.tolist()} - {0}, key=lambda distance: abs(distance - wanted)):
        points, shift = starts + slides * distance, carried.all(1) * 1j * headings[held] * distance
        moved = np.split(np.stack([points.real, points.imag], 1).round(6), cuts)
        if all(signed_area(loop) > 0.5 for loop in moved):
            yield [corners(shape) for shape in polygons(moved)], np.stack([shift.real, shift.imag], 1)[:, None]
