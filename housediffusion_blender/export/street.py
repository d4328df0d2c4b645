"""Exporting many houses where they stand, with their ground.

The houses may be made one at a time: nothing is asked of one after the next has been taken.
"""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from mathutils import Matrix

from ..plan.errors import HouseError
from ..plan.geometry.loops import Loop
from ..scene.tree import Object, place_in
from .engines import ENGINES, engine_of
from .formats import FORMATS, checked_suffix
from .frames import standing_place
from .godot.project import is_project, write_project
from .ground import floor_plan_of, stage_ground
from .options import ExportOptions
from .packing import Packed
from .stage import new_stage
from .staging import needs_one_body
from .writing import drafted, file_stem, staged, write_stage

MERGED = ExportOptions(merge=True)


def export_street(
    context: Any,
    roots: Iterable[Object],
    path: Path,
    ground: Object | None = None,
    options: ExportOptions = MERGED,
    scenery: Sequence[Object] = (),
) -> Iterator[None]:
    """Steps, one for each house. A file is written for the first house's engine; `project.godot` makes a project.

    `scenery` holds further meshes to walk on, such as roads.
    """
    if is_project(path):
        yield from write_project(context, roots, path, "street", ground, options, scenery)
        return
    file_format, engine = FORMATS[checked_suffix(path.suffix)], None
    if file_format.is_live:
        raise HouseError("To have a street as a .blend, save this file.")
    packed, holes = Packed(), list[Loop]()
    for root in roots:
        engine = engine or engine_of(root)
        with staged(context, root, engine, file_format, options) as stage:
            place = standing_place(root, stage.units_per_metre)
            packed.add(stage, file_stem(root), place)
        holes += floor_plan_of(root, place_in(None, root))
        yield
    if not engine:
        raise HouseError("There is no house to export.")
    units = file_format.units_for(engine)
    if grounds := [ground, *scenery] if ground else scenery:
        with new_stage(units) as stage:
            obj = stage_ground(context, stage, grounds, holes, engine if file_format.has_collision else ENGINES["none"])
            packed.add(stage, obj.name, Matrix())
    apart = needs_one_body(engine, file_format)
    with drafted(path) as draft:
        for number, groups in enumerate([[group] for group in packed.groups] if apart else [packed.groups], 1):
            with new_stage(units) as stage:
                packed.unpack(stage, groups)
                part = draft.with_stem(f"{draft.stem}.part{number}")  # not NAME-2, as people name their own files
                write_stage(context, stage, part if number > 1 else draft, engine)
            yield
