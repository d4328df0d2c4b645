"""Repair from start to finish. It moves walls a little and fills gaps; it never rearranges rooms."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

import numpy as np
import shapely
from shapely import Polygon

from model_server.floorplan.geometry import (
    DECIMALS,
    TOLERANCE,
    Tiling,
    area_within,
    enclosed,
    is_square,
    largest_part,
    offset,
    overlap_over_union,
)
from model_server.floorplan.layout import Conditioning, Controls, Layout, Massing
from model_server.floorplan.misses import missed_controls
from model_server.floorplan.validity import HALF_PASSAGE, shape_fault, too_narrow
from model_server.repair.doors import DoorWalls, clear_of_stair, place_doors
from model_server.repair.gaps import SPECK, close_gaps, fill_out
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
    result: Repaired | RepairFailure = RepairFailure(Reason.SHAPE)
    for attempt in _attempts(sample, conditioning):
        with suppress(shapely.errors.GEOSException):  # slivers along a slanted wall can defeat it
            result = _repaired(*attempt)
        if isinstance(result, Repaired):
            break
    return result


def _attempts(sample: Layout, conditioning: Conditioning) -> Iterator[tuple[Layout, Conditioning]]:
    """What to repair and what to aim for, with less and less to hold it."""
    controls = conditioning.controls
    yield sample, conditioning
    if sample.envelope is not None and controls.bounds is None and controls.massing is not Massing.BOX:
        yield replace(sample, envelope=None), conditioning
    if controls.lenient:
        locks = {room: loop for room, loop in controls.locks.items() if room in controls.columns}
        freed = conditioning.with_controls(footprint=None, locks=locks, widths={}, corners={})
        yield replace(sample, envelope=None), freed


def fit_doors(tiling: Tiling, drawn: np.ndarray, conditioning: Conditioning) -> np.ndarray | RepairFailure:
    """The doors of a storey that has no fault in its shape, if it meets its controls and holds its stairs."""
    controls = conditioning.controls
    for miss in missed_controls(tiling, conditioning):
        if not controls.lenient or (miss.control == "polygon" and miss.room in controls.columns):
            return RepairFailure(miss.control, miss.room)
    if controls.support is not None and not offset(Polygon(controls.support), TOLERANCE).covers(tiling.whole):
        return RepairFailure(Reason.STOREY)
    if (doors := place_doors(tiling, drawn, conditioning)) is None:
        return RepairFailure(Reason.DOORS)
    held: DoorWalls = {}
    for room in controls.stairwells:
        if (doors := clear_of_stair(tiling, drawn, conditioning, room, doors, held)) is None:
            return RepairFailure(Reason.STAIRS, room)
    return doors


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
    envelope = sample.envelope
    for _ in range(ROUNDS):
        snapped = snap(Layout(loops, sample.doors, envelope), on_axes)
        if snapped is None:
            return RepairFailure(Reason.DOORS)
        drawn = enclosed([controls.locks.get(room, loop) for room, loop in enumerate(snapped.rooms)])
        envelope = snapped.envelope
        exact = _as_drawn(drawn, envelope, on_axes.controls)
        if (square := exact or _tiled(drawn, envelope, on_axes.controls)) is None:
            return failure
        if (tiling := _within_slants(square, controls)) is None:
            return failure
        loops = list(map(stand_in, square.loops))
        if tiling is not square:
            on_axes = on_axes.with_controls(areas=_areas_on_axes(controls.areas, square, tiling))
        if tiling is not exact and shape_fault(tiling):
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


def _as_drawn(shapes: np.ndarray, envelope: np.ndarray | None, controls: Controls) -> Tiling | None:
    """The rooms as they are, if they leave nothing to mend. Most do."""
    tiling = _by_corners(shapes) if (shapely.get_type_id(shapes) == shapely.GeometryType.POLYGON).all() else None
    if tiling is None or shape_fault(tiling):
        return None
    if controls.bounds is not None and not Polygon(controls.bounds).covers(tiling.whole):
        return None
    to_fill = envelope if controls.footprint is None else controls.footprint
    return tiling if to_fill is None or tiling.whole.covers(area_within(to_fill)) else None


def _tiled(shapes: np.ndarray, envelope: np.ndarray | None, controls: Controls) -> Tiling | None:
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
    if envelope is not None:
        shapes = fill_out(shapes, area_within(envelope), locked)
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
    return Tiling.of_corners(loops) if min(map(len, loops)) >= 4 else None
