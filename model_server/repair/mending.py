"""Repair from start to finish. It moves walls a little and fills gaps; it never rearranges rooms."""

from typing import NamedTuple

import numpy as np
import shapely
from shapely import Polygon

from model_server.floorplan.geometry import Storey, enclosed, largest_part, offset, polygons
from model_server.floorplan.layout import Brief, Layout
from model_server.floorplan.validity import HALF_PASSAGE, missed_controls, shape_fault, too_narrow
from model_server.repair.doors import place_doors
from model_server.repair.gaps import SPECK, close_gaps
from model_server.repair.slants import cut_corner, squared
from model_server.repair.snapping import snap

ROUNDS = 3
LEAST_KEPT = 0.65  # below this the plan would be repair's design, not the model's


class Mended(NamedTuple):
    storey: Storey
    doors: np.ndarray
    kept: float  # the mean IoU of each room with the model's drawing of it


class Unmended(NamedTuple):
    """Why a sample was given up. A missed control is named by its key in the diagram."""

    reason: str
    room: int | None = None


def mend(sample: Layout, brief: Brief) -> Mended | Unmended:
    locks = brief.controls.locks
    odd = {room: squared(loop) for room, loop in enumerate(sample.rooms) if len(loop) % 2}
    loops = [odd[room][0] if room in odd else loop for room, loop in enumerate(sample.rooms)]
    failure = Unmended("shape")
    for _ in range(ROUNDS):
        snapped = snap(loops, sample.doors, brief) if min(map(len, loops)) >= 4 else None
        if snapped is None:
            return Unmended("doors")
        storey = _tiled(enclosed([locks.get(room, loop) for room, loop in enumerate(snapped)]), brief)
        if storey is None:
            return failure
        loops = [loop if len(loop) % 2 == 0 else squared(loop)[0] for loop in storey.loops]
        if slants := {room: slant for room, (_, slant) in odd.items() if room not in locks}:
            cut = [
                cut_corner(loop, slants[k], storey.outline) if k in slants else loop
                for k, loop in enumerate(storey.loops)
            ]
            storey = Storey(enclosed(cut))
        if shape_fault(storey):
            continue
        if missed := next(missed_controls(storey, brief.controls), None):
            failure = Unmended(*missed)
        elif (doors := place_doors(storey, sample.doors, brief)) is None:
            failure = Unmended("doors")
        else:
            drawn = enclosed(sample.rooms)
            common = shapely.area(shapely.intersection(drawn, storey.shapes))
            kept = float(np.mean(common / (shapely.area(drawn) + shapely.area(storey.shapes) - common)))
            return Mended(storey, doors, kept) if kept >= LEAST_KEPT else Unmended("shape")
    return failure


def _tiled(shapes: np.ndarray, brief: Brief) -> Storey | None:
    """The rooms without overlaps, slivers or gaps, or None if one vanishes."""
    locked, outline = frozenset(brief.controls.locks), brief.controls.footprint
    footprint = None if outline is None else Polygon(outline)
    free = [room for room in np.argsort(shapely.area(shapes), kind="stable").tolist() if room not in locked]
    if footprint:
        shapes[free] = shapely.intersection(shapes[free], footprint)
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
    storey = Storey(close_gaps(shapes, footprint, locked))
    return Storey(polygons(storey.loops)) if min(map(len, storey.loops)) >= 3 else None
