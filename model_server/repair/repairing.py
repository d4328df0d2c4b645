"""Repair from start to finish. It moves walls a little and fills gaps; it never rearranges rooms."""

from typing import NamedTuple

import numpy as np
import shapely
from shapely import Polygon

from model_server.floorplan.geometry import (
    Tiling,
    enclosed,
    is_square,
    largest_part,
    offset,
    overlap_over_union,
    polygons,
)
from model_server.floorplan.layout import Conditioning, Layout
from model_server.floorplan.validity import HALF_PASSAGE, missed_controls, shape_fault, too_narrow
from model_server.repair.doors import place_doors
from model_server.repair.gaps import SPECK, close_gaps
from model_server.repair.slants import cut_corner, squared, stand_in
from model_server.repair.snapping import snap

ROUNDS = 3
LEAST_KEPT = 0.65  # below this the plan would be repair's design, not the model's


class Repaired(NamedTuple):
    storey: Tiling
    doors: np.ndarray
    kept: float  # the mean IoU of each room with the model's drawing of it


class RepairFailure(NamedTuple):
    """Why a sample was given up. A missed control is named by its key in the diagram."""

    reason: str
    room: int | None = None


def repair(sample: Layout, conditioning: Conditioning) -> Repaired | RepairFailure:
    try:
        return _repaired(sample, conditioning)
    except shapely.errors.GEOSException:  # slivers along a slanted wall can defeat it
        return RepairFailure("shape")


def _repaired(sample: Layout, conditioning: Conditioning) -> Repaired | RepairFailure:
    controls, locks = conditioning.controls, conditioning.controls.locks
    loops, slants = list(sample.rooms), {}
    for room, loop in enumerate(loops):
        if room in locks:
            loops[room] = stand_in(locks[room])
        elif len(loop) % 2:
            loops[room], slants[room] = squared(loop)
    failure = RepairFailure("shape")
    for _ in range(ROUNDS):
        if (snapped := snap(loops, sample.doors, conditioning)) is None:
            return RepairFailure("doors")
        if (
            storey := _tiled(enclosed([locks.get(room, loop) for room, loop in enumerate(snapped)]), conditioning)
        ) is None:
            return failure
        loops = list(map(stand_in, storey.loops))
        if shape_fault(storey):
            continue
        for room, slant in slants.items():
            if is_square(storey.loops[room]):
                storey = cut_corner(storey, room, slant, controls)
        result = fit_doors(storey, sample.doors, conditioning)
        if not isinstance(result, RepairFailure):
            kept = float(np.mean(overlap_over_union(enclosed(sample.rooms), storey.shapes)))
            return Repaired(storey, result, kept) if kept >= LEAST_KEPT else RepairFailure("shape")
        if result.reason == "doors" and not controls.placed:
            return result
        failure = result
    return failure


def fit_doors(storey: Tiling, drawn: np.ndarray, conditioning: Conditioning) -> np.ndarray | RepairFailure:
    """The doors of a storey that has no fault in its shape, if it meets its controls."""
    if missed := next(missed_controls(storey, conditioning.controls), None):
        return RepairFailure(*missed)
    doors = place_doors(storey, drawn, conditioning)
    return RepairFailure("doors") if doors is None else doors


def _tiled(shapes: np.ndarray, conditioning: Conditioning) -> Tiling | None:
    """The rooms without overlaps, slivers or gaps, or None if one vanishes."""
    locked, outline = frozenset(conditioning.controls.locks), conditioning.controls.footprint
    footprint = None if outline is None else Polygon(outline)
    free = [room for room in np.argsort(shapely.area(shapes), kind="stable").tolist() if room not in locked]
    if conditioning.controls.bounds is not None:
        shapes[free] = shapely.intersection(shapes[free], Polygon(conditioning.controls.bounds))
    if shapely.area(shapes).sum() - shapely.union_all(shapes).area > SPECK:
        # A small room would suffer more from losing a piece, so it wins.
        for rank, room in enumerate(free):
            shapes[room] = largest_part(shapes[room]).difference(shapely.union_all(shapes[[*locked, *free[:rank]]]))
    for room in np.array(free, int)[too_narrow(shapes[free])]:
        opened = offset(largest_part(offset(largest_part(shapes[room]), -HALF_PASSAGE)), HALF_PASSAGE)
        shapes[room] = shapely.set_precision(opened, 1e-6) if opened.area else opened
    shapes[:] = [largest_part(shape) for shape in shapes]
    if shapely.is_empty(shapes).any():
        return None
    storey = Tiling(close_gaps(shapes, footprint, locked))
    return Tiling(polygons(storey.loops)) if min(map(len, storey.loops)) >= 4 else None
