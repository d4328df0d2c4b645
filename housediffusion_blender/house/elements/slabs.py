"""Floors, ceilings, the slab under a storey, and the volumes of a massing model."""

from ...catalog.settings import SLAB
from ...plan.geometry.clearance import PLAY
from ...plan.geometry.loops import Loop, reversed_loops
from ...plan.geometry.offset import offset, without_repeats
from ...plan.model import Room
from ..geometry.fill import fill
from ..geometry.regions import difference
from ..geometry.shape import Shape
from ..model.storey import Storey
from ..surfaces import room_surface

_SEAM = 0.015  # keeps the faces of neighbouring volumes apart
_OPEN_AIR_VOLUME = 0.3


def floor(room: Room, wells: list[Loop]) -> Shape:
    """Reaches the walls' lines, so that floors meet in the doorways."""
    shape, faces = Shape(), fill([room.polygon, *wells])
    shape.level(faces, 0.0, room_surface("floor", room.type))
    shape.solid(faces, -SLAB / 2, 0.0)
    return shape


def ceiling(polygon: Loop, height: float, wells: list[Loop]) -> Shape:
    """With the lining of any stairwell, up to the floor above."""
    shape, faces = Shape(), fill(difference([without_repeats(polygon)], wells, 2 * PLAY))
    shape.walls(wells, height, height + SLAB, "wall_stairs")
    shape.level(faces, height, "ceiling", up=False)
    shape.solid(faces, height, height + SLAB / 2)
    return shape


def slab(storey: Storey, thickness: float, wells: list[Loop], closed: bool) -> Shape:
    """The edge and underside of a storey's floors. Its rim is the threshold of the outer doors.

    It is `closed` with a top of its own where there are no floors.
    """
    shape, rim = Shape(), storey.rim
    faces = fill([*rim, *wells])
    if closed:
        shape.level(faces, 0.0, "slab")
    shape.solid(faces if closed else shape.band(storey.footprint, rim, 0.0, "slab"), -thickness, 0.0)
    shape.walls(storey.seamed(rim), -thickness, 0.0, "slab")
    shape.level(faces, -thickness, "slab", up=False)
    return shape


def volume(room: Room, height: float) -> Shape:
    shape, surface = Shape(), room_surface("volume", room.type)
    loops = [without_repeats(loop) for loop in offset([room.polygon], _SEAM)[0]]
    top = _OPEN_AIR_VOLUME if room.open_air else height
    faces = fill(loops)
    shape.walls(reversed_loops(loops), 0.0, top, surface)
    shape.level(faces, top, surface)
    shape.level(faces, 0.0, surface, up=False)
    shape.solid(faces, 0.0, top)
    return shape
