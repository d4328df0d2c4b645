"""From the inner faces of walls to their centre lines, by the repair that makes the model's samples exact."""

from itertools import combinations

import numpy as np
import shapely
from shapely import Polygon

from model_server.floorplan.check import checked
from model_server.floorplan.frame import Frame
from model_server.floorplan.geometry import Tiling, corners, enclosed, largest_part, offset, polygons
from model_server.floorplan.layout import OUTSIDE, Conditioning, Layout, following
from model_server.floorplan.plan import Plan, Source
from model_server.floorplan.reading import Refusal
from model_server.floorplan.validity import shape_fault
from model_server.importers.survey import THICKEST_WALL, Dropped, twins
from model_server.pipeline.documents import finished_plan
from model_server.repair.ranking import Candidate
from model_server.repair.repairing import Repaired, repair
from model_server.repair.slants import stand_in

SMOOTHING = (0.16, 0.3, 0.45)  # metres; niches and nibs twice this wide go, and a larger value is tried on failure
CROOKED = 0.06
LEAST_KEPT = 0.8


def on_centre_lines(plan: Plan) -> Plan:
    """A valid plan. One that is on centre lines already stays as it is."""
    try:
        diagram = checked(plan.bare_diagram())
    except Refusal as refusal:
        raise Dropped("its rooms are not all connected, or its doors cross") from refusal
    frame = Frame.of([room.polygon for room in plan.rooms])
    if _is_exact(plan, frame):
        return plan
    if len(diagram.storeys()) > 1:
        raise Dropped("it has several storeys that are not on centre lines")
    conditioning, faces = diagram.conditioning(), enclosed([frame.into(room.polygon) for room in plan.rooms])
    if shapely.area(faces).min() < 0.3:
        raise Dropped("one of its rooms has next to no area")
    if any(twins(*pair) for pair in combinations(faces, 2)):
        raise Dropped("two of its rooms lie on top of each other")
    gaps = [gap for a, b in combinations(faces, 2) if 0.05 < (gap := a.distance(b)) < THICKEST_WALL]
    grown = offset(faces, np.median(gaps or [0.1]) / 2)
    doors = np.reshape(
        [
            _segment(door.segment, link[:2], grown, frame)
            for door, link in zip(plan.doors, conditioning.links, strict=True)
        ],
        (-1, 2, 2),
    )
    for smoothing in SMOOTHING:
        layout = Layout([_tidied(shape, smoothing) for shape in grown], doors)
        for tried in (_keeping_sizes(conditioning, grown), conditioning):
            if isinstance(result := repair(layout, tried), Repaired) and result.kept >= LEAST_KEPT:
                exact = finished_plan(diagram, {0: Candidate([], result, conditioning)}, Source(), Frame())
                return exact.model_copy(update={"source": None})
    raise Dropped("its walls cannot be made exact without changing its rooms")


def _is_exact(plan: Plan, frame: Frame) -> bool:
    levels = {room.storey for room in plan.rooms}
    storeys = (frame.aligned([room.polygon for room in plan.rooms if room.storey == level]) for level in levels)
    placed = all(door.segment or door.kind == "stairs" for door in plan.doors)
    return placed and not any(shape_fault(Tiling(polygons(loops))) for loops in storeys)


def _keeping_sizes(conditioning: Conditioning, shapes: np.ndarray) -> Conditioning:
    return conditioning.with_controls(areas=dict(enumerate(shapely.area(shapes).tolist())))


def _segment(given: object, ends: tuple[int, int], shapes: np.ndarray, frame: Frame) -> np.ndarray:
    """An opening that has no segment spans what its rooms have in common."""
    if given:
        return frame.into(given)
    a, b = ends
    common = shapes[a] if b == OUTSIDE else offset(shapes[a], 0.1).intersection(offset(shapes[b], 0.1))
    return np.reshape((shapes[a] if common.is_empty else common).bounds, (2, 2))


def _tidied(shape: Polygon, smoothing: float) -> np.ndarray:
    """A loop along the axes, but for one corner that may be cut off."""
    smooth = largest_part(offset(offset(offset(shape, smoothing), -2 * smoothing), smoothing))
    loop = corners((smooth if smooth.area > 0.7 * shape.area else shape.envelope).simplify(CROOKED / 2))
    loop = corners(largest_part(enclosed(Frame().aligned([loop], CROOKED))[0]) or shape.envelope)
    slants = np.abs(following(loop) - loop).min(1)
    return (
        loop if len(loop) % 2 and len(loop) > 3 and (slants > 0).sum() == 1 and slants.max() > 0.5 else stand_in(loop)
    )
