"""Where a house meets the ground."""

from ....catalog.settings import PLAIN, SLAB
from ....catalog.styles import ground_level, style_of
from ....plan.geometry.loops import Segment, all_sides, contains, midpoint, unit
from ...geometry.regions import split_by
from ...geometry.shape import Shape
from ...geometry.sweeps import flat_section, sweep
from ...model.house import House
from ...model.storey import Storey
from ..faces import faces_of, runs_on_show

_BASE_DEPTH, _PLINTH_DEPTH = 0.085, 0.066
_UNDER_THE_FLOOR = -0.006
_BURIED = 0.06
_FLUSH = 0.005
_THICKNESS = 0.05  # of a foundation's wall
_CHAMFER = 0.05
_UNDER_A_SILL = 0.11
_BESIDE = 0.05


def foot_of(house: House) -> float:
    """The height that the plinth and the steps go down to."""
    return ground_level(house.settings) - house.settings.foundation


def is_over_basement(house: House, point: complex) -> bool:
    basement = house.storeys.get(-1)
    return basement is not None and contains(all_sides(basement.rim), point)


def add_base(shape: Shape, house: House, storey: Storey) -> None:
    """Below the ground floor: a foundation wall where no basement stands under it, and the style's facing."""
    rim, foot = faces_of(house, storey).rim, foot_of(house) - _BURIED

    def has_basement(run: Segment, side: int) -> bool:
        return is_over_basement(house, midpoint(*run) + side * 1j * _BESIDE * unit(run[1] - run[0]))

    edges = [face.side.face for face in rim if face.side.face[0] != face.side.face[1]]
    basement = house.storeys[-1].rim if -1 in house.storeys else []
    is_plain = style_of(house.settings).name == PLAIN
    underside = -SLAB / 2 if basement else -SLAB  # of the slab, whose lower half is the basement's roof
    if foot < underside - _FLUSH:
        inwards = [run[::-1] for run in split_by(edges, basement, _FLUSH) if not has_basement(run, -1)]
        section = [(0.0, underside), (0.0, foot), (_THICKNESS, foot), (_THICKNESS, underside)]
        sweep(shape, inwards[::-1], section, "slab" if is_plain else "plinth")
    if is_plain:
        return
    runs = split_by(runs_on_show(rim), basement, _FLUSH)
    for bottom, over_basement in ((foot, False), (-SLAB * 0.6, True)):
        chosen = [run for run in runs if has_basement(run, 1) == over_basement]
        sweep(shape, chosen, flat_section(_BASE_DEPTH, bottom, _UNDER_THE_FLOOR * (1 + over_basement / 2)), "plinth")


def add_plinth(shape: Shape, house: House, storey: Storey) -> None:
    """Above the ground floor, between the doors. It stays under the lowest sill."""
    faces = faces_of(house, storey).outer
    sills = [hole.low - _UNDER_A_SILL for face in faces for hole in face.holes if hole.is_window]
    top = min([style_of(house.settings).plinth, *sills])
    if top > _CHAMFER:
        low = 5 * _UNDER_THE_FLOOR
        section = [(0.0, low), (_PLINTH_DEPTH, low), (_PLINTH_DEPTH, top - _CHAMFER), (0.0, top)]
        sweep(shape, [run for face in faces for run in face.runs(face.free(0.0, top, 0.002))], section, "plinth")
