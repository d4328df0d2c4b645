"""A house laid out: all that its elements need to know."""

from dataclasses import dataclass, replace
from functools import cached_property

from ...catalog.settings import MASSING, Settings
from ...plan.access import entrance, neighbours
from ...plan.geometry.loops import Loop, area, contains, distance, sides, simplified
from ...plan.geometry.offset import without_repeats
from ...plan.model import FRONTS, Plan, Room
from ...plan.stairs.forms import Stair
from ...plan.stairs.outside import OutsideStair, outside_stairs
from ...plan.stairs.stairwells import stairwells_of
from ..geometry.fill import fill
from .balconies import sparing_balconies
from .grid import snapped
from .heights import settle_heights
from .leaves import Leaf
from .likeness import Likeness, likeness_of, place_of, renaming
from .openings import cut_openings
from .stair_windows import clear_windows
from .stairs import Well, fit_stair
from .storey import STRAIGHT, BuiltOpening, Storey, lay_out_storey, room_edges
from .swings import hang_doors
from .walls import face_loop


@dataclass(frozen=True)
class House:
    plan: Plan  # at its scale and on its grid
    settings: Settings
    from_kit: frozenset[str]  # the kinds of opening that the designer's own objects fill
    storeys: dict[int, Storey]  # lowest first
    stairs_up: dict[str, Stair]  # by the room that they leave
    stairs_down: dict[str, Stair]  # by the room that they reach
    heights: dict[str, float]  # from each indoor room's floor to its ceiling
    warnings: dict[str, str]  # for the rooms that did not get the ceiling or the windows that they asked for

    def height_of(self, room: Room) -> float:
        """From the floor to the ceiling, through all of a tall room's storeys. An open-air room has its walls'."""
        return self.heights.get(room.id, self.storey_of(room).wall_height)

    @cached_property
    def entrance(self) -> BuiltOpening | None:
        """The main door from the outside."""
        planned = entrance(self.plan)
        return next(
            (one for storey in self.storeys.values() for one in storey.openings if one.planned is planned), None
        )

    @cached_property
    def outside_stairs(self) -> list[OutsideStair]:
        """To the entrances of the upper storeys."""
        return [] if self.settings.look == MASSING else outside_stairs(self.plan, self.settings)

    @cached_property
    def front(self) -> complex:
        """The way that the front looks: as the designer chose, or else as the entrance does, or else south."""
        if self.entrance and not self.plan.front:
            return -1j * self.entrance.direction
        return FRONTS[self.plan.front or "south"]

    def storey_of(self, room: Room) -> Storey:
        return self.storeys[room.storey]

    def floor_wells(self, *rooms: str) -> list[Loop]:
        """The holes in these rooms' floors that stairs come up through."""
        return [self._wells[room] for room in rooms if room in self.stairs_down]

    def slab_holes(self, storey: Storey) -> list[Loop]:
        """Where a storey has no floor: over stairs and tall rooms."""
        voids = [without_repeats(face_loop(storey.rings[void])) for void in storey.voids]
        return [*self.floor_wells(*storey.rooms), *voids]

    def ceiling_wells(self, room: str) -> list[Loop]:
        """The holes in a room's ceiling that stairs go up through."""
        return [self._wells[room]] if room in self.stairs_up else []

    def standing_point(self, room: Room) -> complex:
        """A point of free floor: by the room's stair if it has one, else near its middle."""
        if room.id in self.stairs_up:
            return self.stairs_up[room.id].foot.middle
        if room.id in self.stairs_down:
            return self.stairs_down[room.id].head.middle
        return _inner_point(room.polygon)

    @cached_property
    def connections(self) -> dict[str, list[str]]:
        """For each room, what its doors and stairs lead to."""
        return neighbours(self.plan.doors)

    @cached_property
    def leaves(self) -> dict[BuiltOpening, list[Leaf]]:
        """How each door in a wall is hung."""
        stairs = self.stairs_up | self.stairs_down
        hung: dict[BuiltOpening, list[Leaf]] = {}
        for number, storey in self.storeys.items():
            original = self.storeys[self.likeness.same_build[number]]
            if original is storey:
                hung |= hang_doors(storey, stairs, self.settings.leaf_angle)
                continue
            rooms = renaming(original, storey)
            below = {place_of(door): hung[door] for door in original.openings if door in hung}
            for door in (door for door in storey.openings if place_of(door) in below):
                hung[door] = [replace(leaf, room=rooms.get(leaf.room, leaf.room)) for leaf in below[place_of(door)]]
        return hung

    @cached_property
    def likeness(self) -> Likeness:
        """Which storeys repeat others."""
        return likeness_of(self.storeys, self.stairs_up, self.stairs_down)

    @cached_property
    def _wells(self) -> dict[str, Loop]:
        return {room: Well(stair).outline for room, stair in (self.stairs_up | self.stairs_down).items()}


def lay_out_house(plan: Plan, settings: Settings, from_kit: frozenset[str] = frozenset()) -> House:
    """Stands the walls on a plan, cuts their openings, and fits the stairs between those."""
    settings = sparing_balconies(plan, settings)
    heights = settle_heights(plan, settings)
    built = as_built(heights.plan, settings)
    floors = built.storey_numbers()
    storey_plans = built.storeys()
    storeys = {}
    for number, storey_plan in storey_plans.items():
        topmost = number + 1 not in storey_plans
        storey = lay_out_storey(number, storey_plan.rooms, floors, heights.ceilings, settings, topmost)
        cut_openings(storey, storey_plan.openings, settings)
        storeys[number] = storey

    stairwells = [] if settings.look == MASSING else stairwells_of(built)
    stairs_up: dict[str, Stair] = {}
    stairs_down: dict[str, Stair] = {}
    for stairwell in stairwells:
        if stair := fit_stair(plan, stairwell, [storeys[floors[room]] for room in stairwell], settings):
            for room in stairwell[:-1]:
                clear_windows(storeys[floors[room]], room, stair, settings)
            stairs_up |= dict.fromkeys(stairwell[:-1], stair)
            stairs_down |= dict.fromkeys(stairwell[1:], stair)
    return House(built, settings, from_kit, storeys, stairs_up, stairs_down, heights.ceilings, heights.warnings)


def as_built(plan: Plan, settings: Settings) -> Plan:
    """The plan at its scale and on its grid."""
    scaled = _with_shared_walls(plan).scaled(settings.scale)
    return snapped(scaled, settings.grid, settings.scale) if settings.grid else scaled


def _with_shared_walls(plan: Plan) -> Plan:
    """The plan with neighbours sharing their walls exactly, and not just to within the tolerance."""
    polygons: dict[str, Loop] = {}
    for storey in plan.storeys().values():
        for room, edges in room_edges(storey.rooms).items():
            polygons.setdefault(room, simplified([start for start, _ in edges], STRAIGHT))
    return replace(plan, rooms=[replace(room, polygon=polygons[room.id]) for room in plan.rooms])


def _inner_point(polygon: Loop) -> complex:
    """Of a polygon's centroid and the middles of its convex pieces, the one that lies farthest inside."""
    faces = fill([polygon])
    walls = sides(polygon)
    candidates = [sum(face) / len(face) for face in faces]
    centroid = sum(middle * area(face) for middle, face in zip(candidates, faces, strict=True)) / area(polygon)
    if contains(walls, centroid):
        candidates.insert(0, centroid)
    return max(candidates, key=lambda point: round(min(distance(point, *wall) for wall in walls), 6))
