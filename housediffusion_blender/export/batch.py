"""Many houses that are like the one on show: along a street, or as files."""

import cmath
import json
import math
from pathlib import Path
from typing import Any

import bpy
from mathutils import Matrix

from ..house.model.house import as_built
from ..plan.geometry.loops import bounds, contains, sides, unit
from ..plan.model import OUTSIDE, Plan
from ..plan.reading import Json, read_plan
from ..scene.copies import remove_house
from ..scene.design import plan_of, settings_of, units_per_metre
from ..scene.siblings import new_sibling
from ..scene.tree import Object, hang, place_in
from .formats import checked_suffix
from .writing import drafted, export_house, file_stem

_GAP = 4.0  # between neighbours, at scale 1


def lay_out_street(context: Any, root: Object, plans: list[Json]) -> list[Object]:
    """New houses in a row along the root's x axis, beyond the houses already there, with entrances towards -y."""
    settings, units = settings_of(root), units_per_metre(root)
    built = [as_built(read_plan(plan), settings) for plan in plans]
    frame, gap = place_in(None, root), _GAP * settings.scale
    own = plan_of(root)
    kerb = bounds(_corners(as_built(read_plan(own), settings)))[0].imag if own else 0.0
    depth = max((abs(high - low) for low, high in (bounds(_corners(plan)) for plan in built)), default=0.0)
    taken = _taken_corners(context, root)
    in_the_way = [point.real for point in taken if kerb - gap < point.imag < kerb + depth + gap]
    end = max(in_the_way, default=-gap)
    houses = []
    for plan, shape in zip(plans, built, strict=True):
        turn = _turn_to_street(shape)
        low, high = bounds([point * turn for point in _corners(shape)])
        place = complex(end + gap, kerb) - low
        if settings.grid:
            place = complex(math.ceil(place.real / settings.grid), round(place.imag / settings.grid)) * settings.grid
        house = new_sibling(root, plan)
        move = Matrix.Translation((place.real * units, place.imag * units, 0.0))
        hang(house, None, frame @ move @ Matrix.Rotation(cmath.phase(turn), 4, "Z"))
        houses.append(house)
        end = (place + high).real
    return houses


def write_files(context: Any, root: Object, plans: list[Json], folder: Path | str, extension: str) -> list[Path]:
    """Writes each plan as a house with its plan beside it, numbered past the files already in the folder."""
    suffix, stem = checked_suffix(extension), file_stem(root)
    folder, written, number = Path(bpy.path.abspath(str(folder))), [], 0
    for plan in plans:
        read_plan(plan)
    for plan in plans:
        number += 1
        while any((folder / f"{stem}-{number}{taken}").exists() for taken in (suffix, ".json")):
            number += 1
        path, house = folder / f"{stem}-{number}{suffix}", new_sibling(root, plan)
        try:
            export_house(context, house, path)
        finally:
            remove_house(house)
        with drafted(path.with_suffix(".json")) as draft:
            draft.write_text(json.dumps(plan), encoding="utf-8")
        written.append(path)
    return written


def _corners(plan: Plan) -> list[complex]:
    return [point for room in plan.rooms for point in room.polygon]


def _taken_corners(context: Any, root: Object) -> list[complex]:
    """The corners of every house in the scene, in metres in the root's frame."""
    units, into_root, found = units_per_metre(root), place_in(None, root).inverted_safe(), []
    for house in context.scene.objects:
        if plan := plan_of(house):
            matrix = into_root @ place_in(None, house)
            origin, x_axis, y_axis = (complex(matrix[0][k], matrix[1][k]) for k in (3, 0, 1))
            corners = _corners(as_built(read_plan(plan), settings_of(house)))
            found += [origin / units + point.real * x_axis + point.imag * y_axis for point in corners]
    return found


def _turn_to_street(plan: Plan) -> complex:
    """The quarter turn that best points the first entrance towards -y."""
    for link in plan.openings:
        if link.kind != "window" and OUTSIDE in link.between and link.segment:
            room = next(room for room in plan.rooms if room.id in link.between)
            across = 1j * unit(link.segment[1] - link.segment[0])
            inwards = across if contains(sides(room.polygon), sum(link.segment) / 2 + 0.05 * across) else -across
            return max((1 + 0j, 1j, -1 + 0j, -1j), key=lambda turn: (inwards * turn).imag)
    return 1 + 0j
