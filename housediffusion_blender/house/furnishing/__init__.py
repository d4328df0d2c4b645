"""Furnishing a house that has been laid out. It needs no Blender, so plans can be drawn with their furniture too.

A `site` is a room as furniture sees it. On its `floor`, props are tried at the places that `at_walls`, `in_the_open`
and `runs` offer, each with its `companions`, and are kept if the player can still get about. `arranging` is the order.
"""

import zlib
from collections import Counter
from dataclasses import dataclass, replace
from functools import lru_cache

from ...catalog.props import PROPS, Prop, Wish
from ...catalog.props.choices import Lock, RoomChoices
from ...catalog.settings import FINISHED, MASSING
from ...catalog.styles import style_of
from ...plan.model import Room
from ..model.house import House
from .arranging import Arrangement, Brief, arrange
from .site import Frame, Site, Survey
from .stock import Stock
from .zones import Placed

_SAME_PLACE = 1e-3

_arranged = lru_cache(maxsize=512)(arrange)  # so that a slider which leaves a room alone costs nothing there
_stock = lru_cache(maxsize=16)(lambda stock: stock)  # an equal one that has sized its props already


@dataclass(frozen=True)
class RoomFurniture:
    """Points are in the plan as built."""

    props: dict[str, Placed]  # by their names in the room
    lamps: list[complex]  # where light is wanted from above
    missing: list[str]  # the needed props that found no room
    area: float  # between its walls
    stock: Stock
    walls: str  # a key of the room's shape
    roll: tuple[int, float]  # its seed and density
    _arrangement: Arrangement
    _frame: Frame

    def free_point(self, near: complex) -> complex:
        """The nearest point at which the player can stand and from which they can get to the doors."""
        if not self._arrangement.standing_room:
            return near
        inside = self._frame.inside(near)
        found = self._arrangement.grid.nearest(self._arrangement.standing_room, inside)
        return near if found == inside else self._frame.outside(found)


def furniture_of(house: House, room: Room) -> RoomFurniture | None:
    """A room's furniture, which is worked out when it is first asked for. None in a house that is not furnished."""
    if not house.settings.furnish or house.settings.look == MASSING:
        return None
    if not _latest or _latest[0].house is not house:
        _latest[:] = [_Furnisher(house)]
    return _latest[0].room(room)


def free_point(house: House, room: Room, near: complex) -> complex:
    """The point of a room's floor that is nearest to another, of those that its furniture leaves the player."""
    furniture = furniture_of(house, room)
    return furniture.free_point(near) if furniture else near


class _Furnisher:
    def __init__(self, house: House) -> None:
        self.house = house
        self._settings = settings = house.settings
        rustic = style_of(replace(settings, look=FINISHED)).furniture == "rustic"  # the blockout has the same props
        self._survey = Survey(house)
        self._choices = {choices.room: choices for choices in settings.prop_choices.rooms}
        self._types = {room.id: room.type for room in house.plan.rooms}
        self._rooms: dict[str, RoomFurniture] = {}
        self.stock = _stock(Stock.of(settings, rustic, settings.prop_choices.assets))

    def room(self, room: Room) -> RoomFurniture:
        if room.id not in self._rooms:
            self._rooms[room.id] = self._furnish(room)
        return self._rooms[room.id]

    def _furnish(self, room: Room) -> RoomFurniture:
        site, frame = self._survey.site(room)
        choices = self._choices.get(room.id) or RoomChoices(room.id)
        roll = self._settings.prop_seed + choices.seed, round(self._settings.prop_density * choices.density, 3)
        brief = Brief(room.type.props, self._extras_of(room), self.stock, f"{room.id!a} {roll[0]}", roll[1])
        walls = _key_of(site, frame)
        locks = [lock for lock in choices.locks if lock.walls == walls and self._prop_of(lock, room)]

        # A lock that was taken from this very arrangement changes nothing in it.
        for held in ([lock for lock in locks if lock.roll != roll], locks):
            locked = {lock.name: self._locked(lock, room) for lock in held}
            standing = (_into(frame, locked[lock.name], *lock.stands) for lock in held)
            arrangement = _arranged(site, replace(brief, locked=tuple(standing)))
            props = locked | _named([_out_of(frame, placed) for placed in arrangement.placed], set(locked))
            if all(_is_at(props.get(lock.name), lock) for lock in locks):
                break
        lamps = [frame.outside(point) for point in arrangement.lamps]
        return RoomFurniture(props, lamps, arrangement.missing, site.area, self.stock, walls, roll, arrangement, frame)

    def _extras_of(self, room: Room) -> tuple[Wish, ...]:
        """Without what one room has enough of and the next one needs, such as a dining table."""
        neighbours = (self._types.get(other) for other in self.house.connections[room.id])
        next_door = {wish.prop.model for other in neighbours if other for wish in other.props}
        return tuple(
            wish
            for wish in room.type.extra_props
            if not (wish.prop.most == 1 and wish.prop.model in next_door and wish.prop.at == "middle")
        )

    def _prop_of(self, lock: Lock, room: Room) -> Prop | None:
        wishes = (*room.type.props, *room.type.extra_props)
        prop = next((wish.prop for wish in wishes if wish.prop.name == lock.prop), PROPS.get(lock.prop))
        return prop and self.stock.sized(prop)

    def _locked(self, lock: Lock, room: Room) -> Placed:
        prop = self._prop_of(lock, room)
        assert prop
        if not prop.asset:
            prop = replace(prop, width=lock.size[0], depth=lock.size[1], height=lock.size[2])
        return Placed(prop, *lock.built)


_latest: list[_Furnisher] = []


def _named(placed: list[Placed], taken: set[str]) -> dict[str, Placed]:
    """After their types, with numbers for the repeats."""
    named: dict[str, Placed] = {}
    counts: Counter[str] = Counter()
    for one in placed:
        kind = name = one.prop.type
        while name in taken or name in named:
            counts[kind] += 1
            name = f"{kind}_{counts[kind] + 1}"
        named[name] = one
    return named


def _into(frame: Frame, placed: Placed, centre: complex, facing: complex) -> Placed:
    return placed._replace(centre=frame.inside(centre), facing=facing / frame.axis)


def _out_of(frame: Frame, placed: Placed) -> Placed:
    return Placed(placed.prop, frame.outside(placed.centre), placed.facing * frame.axis, placed.lift)


def _is_at(placed: Placed | None, lock: Lock) -> bool:
    return bool(placed and placed.prop.name == lock.prop and abs(placed.centre - lock.built[0]) < _SAME_PLACE)


def _key_of(site: Site, frame: Frame) -> str:
    corners = [frame.outside(corner) for corner in site.outline]
    millimetres = sorted((round(corner.real * 1e3 + 0.137), round(corner.imag * 1e3 + 0.137)) for corner in corners)
    return f"{zlib.crc32(repr(millimetres).encode()):08x}"
