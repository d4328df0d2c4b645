"""From the inner faces of walls to their centre lines, by the repair that makes the model's samples exact."""

from itertools import combinations

import numpy as np
import shapely
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from model_server.floorplan.check import checked
from model_server.floorplan.frame import Frame
from model_server.floorplan.geometry import Tiling, corners, enclosed, largest_part, offset, polygons
from model_server.floorplan.layout import OUTSIDE, Layout, Link, following
from model_server.floorplan.plan import BuildablePlan, Plan, PlanDoor, Source
from model_server.floorplan.reading import Refusal, validated
from model_server.floorplan.validity import shape_fault
from model_server.importers.dwelling import THICKEST_WALL, Dropped, coincide
from model_server.pipeline.documents import finished_plan
from model_server.repair.ranking import Candidate
from model_server.repair.repairing import Repaired, repair
from model_server.repair.slants import stand_in

# In metres, and square metres.
SMOOTHING = (0.16, 0.3, 0.45)  # niches and nibs twice this wide go, and a larger value is tried on failure
CROOKED = 0.06  # a wall that strays less from an axis follows it
LEAST_CUT = 0.5  # a corner that is cut off by less becomes a step
THINNEST_WALL = 0.05
USUAL_WALL = 0.1
LEAST_AREA = 0.3

# Shares of a room.
LEAST_KEPT = 0.8
LEAST_AFTER_SMOOTHING = 0.7


def on_centre_lines(plan: Plan) -> Plan:
    """A valid plan, or Dropped. One that is on centre lines already stays as it is."""
    try:
        diagram = checked(plan.bare_diagram())
    except Refusal as refusal:
        raise Dropped("its doors do not join all its rooms, or they cross") from refusal
    frame = Frame.of([room.polygon for room in plan.rooms])
    if _is_exact(plan, frame) and _is_buildable(plan):
        return plan
    if any(_crosses_itself(Polygon(room.polygon)) for room in plan.rooms):
        raise Dropped("the walls of one of its rooms cross")
    if len(diagram.storeys()) > 1:
        raise Dropped("it has several storeys, and its walls or doors are not exact")

    conditioning = diagram.conditioning()
    shapes = _grown(enclosed([frame.into(room.polygon) for room in plan.rooms]))
    segments = [_segment(door, link, shapes, frame) for door, link in zip(plan.doors, conditioning.links, strict=True)]
    keeping_areas = conditioning.with_controls(areas=dict(enumerate(shapely.area(shapes).tolist())))
    for smoothing in SMOOTHING:
        layout = Layout([_tidied(shape, smoothing) for shape in shapes], np.reshape(segments, (-1, 2, 2)))
        for asked in (keeping_areas, conditioning):
            result = repair(layout, asked)
            if isinstance(result, Repaired) and result.kept >= LEAST_KEPT:
                exact = finished_plan(diagram, {0: Candidate([], result, conditioning)}, Source(), Frame())
                if _is_buildable(exact):
                    return exact.model_copy(update={"source": None})
    raise Dropped("its walls cannot be made exact without changing its rooms")


def _is_exact(plan: Plan, frame: Frame) -> bool:
    levels = {room.storey for room in plan.rooms}
    storeys = (frame.aligned([room.polygon for room in plan.rooms if room.storey == level]) for level in levels)
    doors_are_placed = all(door.segment or door.kind == "stairs" for door in plan.doors)
    return doors_are_placed and not any(shape_fault(Tiling(polygons(loops))) for loops in storeys)


def _is_buildable(plan: Plan) -> bool:
    """Training reads plans by this rule, and refuses a folder that holds any other."""
    try:
        validated(BuildablePlan, plan.as_json())
    except Refusal:
        return False
    return True


def _crosses_itself(shape: Polygon) -> bool:
    """By more than a slip of the pen: the parts on either side of a crossing cancel out in the area."""
    return shape.area < LEAST_KEPT * shapely.make_valid(shape).area


def _grown(faces: np.ndarray) -> np.ndarray:
    """The rooms, larger by half of the usual wall between them."""
    if shapely.area(faces).min() < LEAST_AREA:
        raise Dropped("one of its rooms has next to no area")
    if any(coincide(a, b) for a, b in combinations(faces, 2)):
        raise Dropped("two of its rooms lie on top of each other")
    gaps = (a.distance(b) for a, b in combinations(faces, 2))
    walls = [gap for gap in gaps if THINNEST_WALL < gap < THICKEST_WALL]
    return offset(faces, np.median(walls or [USUAL_WALL]) / 2)


def _segment(door: PlanDoor, link: Link, shapes: np.ndarray, frame: Frame) -> np.ndarray:
    """An opening that has no segment spans what its rooms have in common."""
    if door.segment:
        return frame.into(door.segment)
    spanned = shapes[link.a]
    if link.b != OUTSIDE:
        common = offset(shapes[link.a], USUAL_WALL).intersection(offset(shapes[link.b], USUAL_WALL))
        spanned = spanned if common.is_empty else common
    return np.reshape(spanned.bounds, (2, 2))


def _tidied(shape: Polygon, smoothing: float) -> np.ndarray:
    """A loop along the axes, but for one corner that may be cut off."""
    without_niches = offset(offset(shape, smoothing), -2 * smoothing)  # and shrunk, which takes the nibs
    smooth: BaseGeometry = largest_part(offset(without_niches, smoothing))
    if smooth.area <= LEAST_AFTER_SMOOTHING * shape.area:
        smooth = shape.envelope
    loops = Frame().aligned([corners(smooth.simplify(CROOKED / 2))], CROOKED)
    loop = corners(largest_part(enclosed(loops)[0]) or shape.envelope)
    return loop if _has_one_cut_corner(loop) else stand_in(loop)


def _has_one_cut_corner(loop: np.ndarray) -> bool:
    slants = np.abs(following(loop) - loop).min(1)  # how far each wall strays from the nearer axis
    has_extra_corner = len(loop) > 3 and len(loop) % 2 == 1
    return has_extra_corner and np.count_nonzero(slants) == 1 and slants.max() > LEAST_CUT
