"""A room while it is being furnished: what stands where, what is kept free, and where the player can still go."""

import math
from typing import NamedTuple

from ...catalog.props import Prop
from ...plan.geometry.loops import Loop, Segment, bounds, contains, midpoint, sides, unit
from ...plan.stairs.forms import apron
from .cells import Cells, Grid
from .site import Site
from .stretches import FRONT_HEIGHTS, walls_around
from .zones import BODY, DOOR, FRONT, PANE, RUG, SKY, VIEW, WALL, WORKTOP, Placed, Zone, footprint, is_clear, zone

_CELLS_ACROSS = 64  # a room of usual size has about so many along each side
_FINEST_CELL = 0.04
_CELLS_TO_A_PLAYER = 6  # across, at the least
_MOST_CELLS = 250_000
_ELBOW = 0.012  # beside the player
_ARMS_LENGTH = 0.15  # from the player to a thing in use
_NARROWER_WAYS = (1.0, 0.9, 0.8, 0.0)  # shares of the wanted width, for a room that is narrower itself
_FRAME = 0.06  # of a door or a window, beside its opening
_STEP_INSIDE = 0.1  # beyond the player's width: the free floor before a door in a tight room
_LOW = 1.05  # what is lower may stand before a wide opening in a tight room
_VIEW_DEPTH = 0.75  # from a wall's line
_PANE_DEPTH = 0.6
_ABOVE_A_SILL = 0.5  # how much of a window a prop may cover
_EYE = 1.36  # and the height that it must stay under


class _State(NamedTuple):
    zones: int
    placed: int
    uses: int
    walkable: Cells
    ways: Cells


class Floor:
    """Two sets of cells are kept: where the player's middle can be, and where that of a way from door to door can."""

    def __init__(self, site: Site, tight: bool) -> None:
        """A `tight` one keeps no more free than the player needs."""
        self.site, self.tight = site, tight
        outline = list(site.outline)
        self.sides = sides(outline)
        self.walls = walls_around(outline)
        self.grid = Grid(outline, _cell_size(site))
        self.inside = self.grid.polygon(outline)
        self.placed: list[Placed] = []
        self.groups = 0
        self.focus: Placed | None = None  # what rows of seats look at
        self.radius = site.player_width / 2 + _ELBOW
        self._uses: list[Cells] = []

        barriers = [[start, end, end, start] for start, end in self.sides] + list(map(list, site.stairs + site.columns))
        self.zones = [zone(corners, 0.0, SKY, WALL, "wall") for corners in barriers]
        self.walkable = self._away_from(barriers, self.radius, rounded=True)
        self.way, self.ways, self._way_ends = self._widest_ways(barriers)
        self._ends = self._ends_for(self.radius)
        self.is_usable = self._joins(self.walkable, self._ends)
        self.entry = midpoint(*site.doorways[0]) if site.doorways else self.grid.heart(self.inside or 1)
        self._keep_openings_free()

    def state(self) -> _State:
        """For `go_back`."""
        return _State(len(self.zones), len(self.placed), len(self._uses), self.walkable, self.ways)

    def go_back(self, state: _State) -> None:
        """Takes away all that was put there since."""
        del self.zones[state.zones :], self.placed[state.placed :], self._uses[state.uses :]
        self.walkable, self.ways = state.walkable, state.ways
        for wall in self.walls:
            wall.forget(state.zones)

    def loosen(self) -> None:
        """From now on it keeps as much free as any room does."""
        if self.tight:
            self.tight = False
            self._keep_openings_free()

    def new_group(self) -> int:
        """A number for props that may stand on the floor that one of them keeps free."""
        self.groups += 1
        return self.groups

    def front_of(self, prop: Prop) -> float:
        """The depth that is kept free before a prop."""
        return min(prop.front, self.site.player_width if prop.use == "front" else 0.0) if self.tight else prop.front

    def heights_of(self, prop: Prop, lift: float) -> tuple[float, float]:
        return lift, lift + (prop.height + prop.top if prop.height else self.site.ceiling)

    def layers_for(self, prop: Prop) -> int:
        """What a prop may not overlap."""
        if prop.is_flat:
            return WALL | DOOR | RUG
        layers = WALL | BODY | DOOR | FRONT | VIEW
        if prop.lift or prop.shuns_windows:
            layers |= PANE
        return layers if prop.at == "run" or "counter" in prop.joins else layers | WORKTOP

    def put(self, placed: Placed, group: int, host: Zone | None = None, forced: bool = False) -> Zone | None:
        """Adds a prop, if it overlaps nothing but the `host` that it is tucked into and has its free floor."""
        prop = placed.prop
        low, high = self.heights_of(prop, placed.lift)
        body = zone(placed.corners, low, high, RUG if prop.is_flat else BODY, prop.type, group)
        if not forced and not (self._is_under_the_ceiling(high) and self._is_free(placed, body, host)):
            return None
        if depth := self.front_of(prop):
            layer = WORKTOP if prop.type == "counter" else FRONT
            front = zone(placed.before(depth), *FRONT_HEIGHTS, layer, "", group)
            if not forced and not is_clear(front, self.zones, WALL | BODY):
                return None
            self.zones.append(front)
        self.zones.append(body)
        self.placed.append(placed)
        if not prop.is_flat and low < self.site.player_height:
            self.walkable &= ~self.grid.around(body.corners, self.radius, rounded=True)
            self.ways &= ~self.grid.around(body.corners, self.way / 2)
        if prop.use and not forced:
            self._uses.append(self._within_reach(placed))
        return body

    def keep_free(self, corners: Loop, group: int) -> None:
        """Keeps other groups off a rectangle of floor."""
        self.zones.append(zone(corners, *FRONT_HEIGHTS, FRONT, "", group))

    def is_playable(self, since: _State) -> bool:
        """Whether the doors and stairs are still joined, and the player can get to each thing in use."""
        has_changed = self.walkable != since.walkable or len(self._uses) > since.uses
        joins_doors = len(self._way_ends) > 1
        if joins_doors and self.ways != since.ways and not self._joins(self.ways, self._way_ends):
            return False
        if not has_changed or not (self._uses or self.way / 2 < self.radius):
            return True
        return self._joins(self.walkable, self._ends + self._uses)

    def open_cells(self, layers: int = WALL | BODY | DOOR | FRONT | WORKTOP) -> Cells:
        """The floor on which nothing stands, and which is not kept free; or that outside some layers."""
        taken = 0
        for each in self.zones[len(self.sides) :]:
            if each.low < FRONT_HEIGHTS[1] and each.layer & layers:
                is_rectangle = len(each.corners) == 4
                taken |= self.grid.around(each.corners, 0.0) if is_rectangle else self.grid.box(*each[:4])
        return self.inside & ~taken

    def standing_room(self) -> Cells:
        """Where a marker can stand: on the ways if there are any, else wherever the player can get."""
        for free, ends in ((self.ways, self._way_ends), (self.walkable, self._ends)):
            if reached := self.grid.spread(_first_of(free, ends), free):
                return reached
        return 0

    def _is_under_the_ceiling(self, height: float) -> bool:
        return self.site.open_air or height <= self.site.ceiling + 1e-6

    def _is_free(self, placed: Placed, body: Zone, host: Zone | None) -> bool:
        return is_clear(body, self.zones, self.layers_for(placed.prop), host) and contains(self.sides, placed.centre)

    def _within_reach(self, placed: Placed) -> Cells:
        prop, reach = placed.prop, self.radius + _ARMS_LENGTH
        cells = self.grid.around(placed.before(reach), 0.0)
        if prop.use == "any" or self.tight:
            cells |= self.grid.around(footprint(placed.centre, placed.facing, prop.width + 2 * reach, prop.depth), 0.0)
        return cells

    def _joins(self, free: Cells, ends: list[Cells]) -> bool:
        if not all(free & end for end in ends):
            return False
        if len(ends) < 2:
            return True
        reached = self.grid.spread(_first_of(free, ends), free, ends)
        return all(reached & end for end in ends)

    def _away_from(self, barriers: list[Loop], radius: float, rounded: bool = False) -> Cells:
        near = 0
        for corners in barriers:
            near |= self.grid.around(corners, radius, rounded)
        return self.inside & ~near

    def _widest_ways(self, barriers: list[Loop]) -> tuple[float, Cells, list[Cells]]:
        for share in _NARROWER_WAYS:
            way = max(share * self.site.way, 2 * self.radius)
            ways, ends = self._away_from(barriers, way / 2 - _ELBOW), self._ends_for(way / 2)
            if self._joins(ways, ends):
                return way - 2 * _ELBOW, ways, ends
        return 0.0, self.inside, []

    def _ends_for(self, radius: float) -> list[Cells]:
        """Where the middle of something that wide is, as it comes through each door or off each stair."""
        depth = radius + max(1.5 * self.grid.cell, _FRAME)
        rectangles = [apron(doorway, depth) for doorway in (self.site.lanes if self.tight else self.site.doorways)]
        return [self.grid.around(corners, 0.0) for corners in (*rectangles, *map(list, self.site.landings))]

    def _keep_openings_free(self) -> None:
        site = self.site
        least = site.player_width + _STEP_INSIDE + self.grid.cell
        is_passed_through = len(self._ends) > 1
        depth = least if self.tight and not is_passed_through else max(self.way, least)
        kept = [apron(_widened(doorway), depth) for doorway in (site.lanes if self.tight else site.doorways)]
        for doorway in sorted(set(site.doorways) - set(site.lanes), key=site.doorways.index) if self.tight else ():
            kept.append(apron(doorway, _STEP_INSIDE))
            self.zones.append(zone(apron(doorway, depth), _LOW, site.door_height, DOOR, "door"))
        kept += [apron(_widened(overlook), least) for overlook in site.overlooks]
        kept += map(list, (*site.sweeps, *site.landings))
        self.zones += [zone(corners, 0.0, site.door_height + _FRAME, DOOR, "door") for corners in kept]
        for window in site.windows:
            highest = min(window.sill + _ABOVE_A_SILL, _EYE)
            ends = _widened(window.ends)
            self.zones.append(zone(apron(ends, _VIEW_DEPTH), highest, site.door_height, VIEW, "window"))
            self.zones.append(zone(apron(ends, _PANE_DEPTH), window.sill - _FRAME, site.door_height, PANE, "window"))


def _first_of(free: Cells, ends: list[Cells]) -> Cells:
    """One free cell of the first end, or of the room if it has none."""
    cells = free & ends[0] if ends else free
    return cells & -cells


def _widened(opening: Segment) -> Segment:
    start, end = opening
    frame = unit(end - start) * _FRAME
    return start - frame, end + frame


def _cell_size(site: Site) -> float:
    low, high = bounds(list(site.outline))
    side = math.sqrt((high - low).real * (high - low).imag)
    coarsest = site.player_width / _CELLS_TO_A_PLAYER
    return max(min(max(side / _CELLS_ACROSS, _FINEST_CELL), coarsest), side / math.sqrt(_MOST_CELLS))
