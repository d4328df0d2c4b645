"""Repair from start to finish. It moves walls a little and fills gaps; it never rearranges rooms."""

from enum import StrEnum
from typing import NamedTuple

import numpy as np
import shapely
from shapely import Polygon

from model_server.floorplan.geometry import (
    DECIMALS,
    Tiling,
    enclosed,
    is_square,
    largest_part,
    offset,
    overlap_over_union,
    polygons,
)
from model_server.floorplan.layout import Conditioning, Controls, Layout
from model_server.floorplan.validity import HALF_PASSAGE, missed_controls, shape_fault, too_narrow
from model_server.repair.doors import DoorWalls, place_doors, walls_beside_stair
from model_server.repair.gaps import SPECK, close_gaps
from model_server.repair.outlines import extended, trimmed
from model_server.repair.slants import cut_corner, squared, stand_in
from model_server.repair.snapping import snap

ROUNDS = 3
LEAST_KEPT = 0.65  # below this the plan would be repair's design, not the model's


class Repaired(NamedTuple):
    tiling: Tiling
    doors: np.ndarray
    kept: float  # the mean IoU of each room with the model's drawing of it


class Reason(StrEnum):
    """Why a sample fails, other than a control that it misses."""

    SHAPE = "shape"
    DOORS = "doors"
    STAIRS = "stairs"
    STOREY = "storey"  # it leaves the storey below


class RepairFailure(NamedTuple):
    """Why a sample was given up: a Reason, or a missed control's key in the diagram."""

    reason: str
    room: int | None = None


def repair(sample: Layout, conditioning: Conditioning) -> Repaired | RepairFailure:
    """The valid storey that a sample nearly is, or why there is none."""
    try:
        return _repaired(sample, conditioning)
    except shapely.errors.GEOSException:  # slivers along a slanted wall can defeat it
        return RepairFailure(Reason.SHAPE)


def fit_doors(tiling: Tiling, drawn: np.ndarray, conditioning: Conditioning) -> np.ndarray | RepairFailure:
    """The doors of a storey that has no fault in its shape, if it meets its controls and holds its stairs."""
    if missed := next(missed_controls(tiling, conditioning.controls), None):
        return RepairFailure(*missed)
    doors = place_doors(tiling, drawn, conditioning, {})
    if doors is not None and conditioning.controls.stairwells:
        allowed: DoorWalls = {}
        for room in conditioning.controls.stairwells:
            if (walls := walls_beside_stair(tiling, drawn, conditioning, room, allowed)) is None:
                return RepairFailure(Reason.STAIRS, room)
            allowed = walls
        doors = place_doors(tiling, drawn, conditioning, allowed)
    return RepairFailure(Reason.DOORS) if doors is None else doors


def _repaired(sample: Layout, conditioning: Conditioning) -> Repaired | RepairFailure:
    controls = conditioning.controls
    loops = list(sample.rooms)
    slants = {}
    for room, loop in enumerate(loops):
        if room in controls.locks:
            loops[room] = stand_in(controls.locks[room])
        elif len(loop) % 2:
            loops[room], slants[room] = squared(loop)

    on_axes = _with_stand_ins(conditioning)
    failure = RepairFailure(Reason.SHAPE)
    for _ in range(ROUNDS):
        snapped = snap(loops, sample.doors, on_axes)
        if snapped is None:
            return RepairFailure(Reason.DOORS)
        drawn = enclosed([controls.locks.get(room, loop) for room, loop in enumerate(snapped)])
        if (square := _tiled(drawn, on_axes.controls)) is None:
            return failure
        if (tiling := _within_slants(square, controls)) is None:
            return failure
        loops = list(map(stand_in, square.loops))
        if tiling is not square:
            on_axes = on_axes.with_controls(areas=_areas_on_axes(controls.areas, square, tiling))
        if shape_fault(tiling):
            continue

        for room, slant in slants.items():
            if is_square(tiling.loops[room]):
                tiling = cut_corner(tiling, room, slant, controls)
        result = fit_doors(tiling, sample.doors, conditioning)
        if not isinstance(result, RepairFailure):
            kept = float(np.mean(overlap_over_union(enclosed(sample.rooms), tiling.shapes)))
            return Repaired(tiling, result, kept) if kept >= LEAST_KEPT else RepairFailure(Reason.SHAPE)
        if result.reason == Reason.STAIRS or (result.reason == Reason.DOORS and not controls.placed):
            return result  # another round would leave these walls as they are
        failure = result
    return failure


def _with_stand_ins(conditioning: Conditioning) -> Conditioning:
    """The same, within outlines that follow the axes."""
    footprint, support = conditioning.controls.footprint, conditioning.controls.support
    return conditioning.with_controls(
        footprint=None if footprint is None else stand_in(footprint),
        support=None if support is None else stand_in(support),
    )


def _areas_on_axes(wanted: dict[int, float], square: Tiling, fitted: Tiling) -> dict[int, float]:
    """The areas to aim for in a stand-in, given what each room gains or loses at the true outline."""
    gains = shapely.area(fitted.shapes) - shapely.area(square.shapes)
    return {room: max(area - gains[room], area / 2) for room, area in wanted.items()}


def _tiled(shapes: np.ndarray, controls: Controls) -> Tiling | None:
    """The rooms without overlaps, slivers or gaps, or None if one vanishes."""
    locked = frozenset(controls.locks)
    free = [room for room in np.argsort(shapely.area(shapes), kind="stable").tolist() if room not in locked]
    if controls.bounds is not None:
        shapes[free] = shapely.intersection(shapes[free], Polygon(controls.bounds))
    if shapely.area(shapes).sum() - shapely.union_all(shapes).area > SPECK:
        # A small room would suffer more from losing a piece, so it wins.
        for rank, room in enumerate(free):
            shapes[room] = largest_part(shapes[room]).difference(shapely.union_all(shapes[[*locked, *free[:rank]]]))
    for room in np.array(free, int)[too_narrow(shapes[free])]:
        core = largest_part(offset(largest_part(shapes[room]), -HALF_PASSAGE))
        shapes[room] = shapely.set_precision(offset(core, HALF_PASSAGE), 10.0**-DECIMALS) if core.area else core
    shapes[:] = [largest_part(shape) for shape in shapes]
    if shapely.is_empty(shapes).any():
        return None
    footprint = None if controls.footprint is None else Polygon(controls.footprint)
    return _by_corners(close_gaps(shapes, footprint, locked))


def _within_slants(square: Tiling, controls: Controls) -> Tiling | None:
    """Rooms that were tiled within a stand-in, fitted to the true outline."""
    if controls.bounds is None or is_square(controls.bounds):
        return square
    outline = Polygon(controls.bounds)
    locked = frozenset(controls.locks)
    shapes = square.shapes if controls.footprint is None else extended(square.shapes, outline, locked)
    return _by_corners(trimmed(shapes, outline, locked))


def _by_corners(shapes: np.ndarray) -> Tiling | None:
    """Rooms without the points that lie along their walls, or None if one has too few corners to be a room."""
    if shapely.is_empty(shapes).any():
        return None
    loops = Tiling(shapes).loops
    return Tiling(polygons(loops)) if min(map(len, loops)) >= 4 else None
