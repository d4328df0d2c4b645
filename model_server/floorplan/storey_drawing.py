"""One storey of a plan's drawing."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, SubElement

import numpy as np
import shapely
from shapely import LineString, Point, Polygon
from shapely.ops import polylabel

from housediffusion_blender.catalog.room_types import STAIRS, RoomType
from housediffusion_blender.plan.model import Kind
from housediffusion_blender.plan.stairs.forms import Stair
from model_server.floorplan import symbols
from model_server.floorplan.diagram import OUTSIDE_ID
from model_server.floorplan.geometry import TOLERANCE, as_points, enclosed, largest_part, left_of, length, offset
from model_server.floorplan.pen import INK, LETTER, UNITS, pair, path, text
from model_server.floorplan.plan import Plan, PlanDoor, PlanRoom

GLASS = "#3f87b8"
CONNECTIONS = {"made": "#2e9e4f", "missing": "#e6b400", "extra": "#d62f2f"}
FLOOR_OPACITY, VOID_OPACITY = 0.6, 0.2
VOID_NOTE = "open to below"
# In metres:
INNER_WALL, OUTER_WALL, RAILING = 0.12, 0.26, 0.07
WIDEST_LEAF = 1.25
WIDEST_PAIR = 2.0  # a wider door slides or rolls
LABEL_MARGIN = 0.3
# Font sizes, in user units:
SMALLEST_LABEL, LARGEST_LABEL = 9, 28
TURNED_LABEL = 16  # a label that would be smaller is turned, if the room is longer that way


class Flights(NamedTuple):
    """The stair in one room of a stairwell."""

    stair: Stair
    goes_up: bool  # from this room; otherwise it ends there

    def floor(self) -> Any:
        """What the stair covers."""
        return shapely.union_all([Polygon(as_points(np.array(stretch.base))) for stretch in self.stair.stretches])


class StoreyDrawing:
    def __init__(self, plan: Plan, level: int, types: Mapping[str, RoomType], flights: Mapping[str, Flights]) -> None:
        self.plan = plan
        self.level = level
        self.types = types
        self.flights = flights
        self.is_raw = bool(plan.source and plan.source.raw)
        self.rooms = [room for room in plan.rooms if room.storey == level or level in room.upper_storeys]
        self.voids = {room.id for room in self.rooms if room.storey != level}
        shapes = enclosed([np.array(room.polygon) for room in self.rooms])
        self.shapes = {room.id: shape for room, shape in zip(self.rooms, shapes, strict=True)}
        floors = self.shapes.keys() - self.voids
        self.doors = [door for door in plan.doors if door.segment and _is_on(door, floors, self.voids)]
        self.door_segments = [door.segment for door in self.doors]
        self.windows = [
            window.segment
            for window in plan.windows
            if (window.room in floors if window.storey is None else window.storey == level)
        ]
        self.area = sum(self.shapes[room].area for room in floors)

    def contents(self) -> object:
        """Equal for storeys whose drawings differ only in their rooms' ids."""
        rooms = sorted((room.polygon, room.type, room.label or "", room.keys or []) for room in self.rooms)
        doors = [(sorted(door.segment or ()), door.kind, door.key or "", _marks(door)) for door in self.doors]
        return rooms, len(self.voids), sorted(doors), sorted(self.windows)

    def draw_floors(self, svg: Element) -> None:
        """The rooms' colours, the stairs, and what lies below."""
        if self.level > 0:
            below = [room.polygon for room in self.plan.rooms if room.storey == self.level - 1]
            symbols.outline_below(svg, enclosed([np.array(loop) for loop in below]) if below else [])
        for room in self.rooms:
            shape = self.shapes[room.id]
            opacity = VOID_OPACITY if room.id in self.voids else FLOOR_OPACITY
            colour = self.types[room.id].hex_colour
            edge = int(self.is_raw)
            path(svg, [room.polygon], "Z", fill=colour, fill_opacity=opacity, stroke=INK, stroke_opacity=edge)
            if room.id in self.voids:
                symbols.void(svg, shape)
            elif room.id in self.flights:
                symbols.stair(svg, *self.flights[room.id])
            elif self.types[room.id].base == STAIRS and shape.area and not self.is_raw:
                symbols.treads(svg, shape)

    def draw_walls_and_labels(self, svg: Element) -> None:
        swings = []
        if self.is_raw:
            path(svg, self.door_segments, stroke=INK, stroke_width=10)
            self._connections(svg)
        else:
            self._walls(svg)
            if self.level >= 0 and self.plan.party_walls:
                symbols.party_walls(svg, self.plan.party_walls, shapely.union_all([*self.shapes.values()]))
            swings = [swing for door in self.doors for swing in self._door(svg, door)]
        swept = shapely.union_all(swings)
        for room in self.rooms:
            shape = largest_part(self.shapes[room.id])
            taken = swept.union(self.flights[room.id].floor()) if room.id in self.flights else swept
            _label(svg, room, self._notes(room, shape), shape, taken)
        for door in self.doors:
            if door.key:
                symbols.lock(svg, np.mean(door.segment or 0, 0), door.key)

    def _notes(self, room: PlanRoom, shape: Polygon) -> list[str]:
        """The lines under a room's name."""
        if room.id in self.voids:
            return [VOID_NOTE]
        height = [f"{room.storeys} storeys high"] if room.upper_storeys else []
        return [f"{shape.area:.1f} m²", *height]

    def _connections(self, svg: Element) -> None:
        """The paper's graph of a sample. The outside stands at the entrance."""
        spots = {name: shape.point_on_surface().coords[0] for name, shape in self.shapes.items() if not shape.is_empty}
        entrances = [door for door in self.doors if OUTSIDE_ID in door.between]
        outside = {end: np.mean(door.segment or 0, 0) for door in entrances for end in door.between}
        for kind, colour in CONNECTIONS.items():
            for a, b in getattr(self.plan.connections, kind, ()):
                start = spots.get(a)
                end = outside.get(a, outside.get(b)) if b == OUTSIDE_ID else spots.get(b)
                if start is not None and end is not None:
                    path(svg, [(start, end)], stroke=colour, stroke_width=9, stroke_opacity=0.8)

    def _walls(self, svg: Element) -> None:
        indoors = [shape for name, shape in self.shapes.items() if not self.types[name].open_air]
        open_air = [shape for name, shape in self.shapes.items() if self.types[name].open_air]
        # Along a slant, rounding leaves hairlines between rooms, which are no outer walls.
        body = shapely.union_all(offset(indoors, TOLERANCE))
        walls = shapely.union_all([_band(body, OUTER_WALL), *(_band(shape, INNER_WALL) for shape in indoors)])
        railings = shapely.union_all([_band(shape, RAILING) for shape in open_air])
        openings = [*self.door_segments, *self.windows]
        cuts = shapely.union_all([_across(segment, OUTER_WALL + 10 * TOLERANCE) for segment in openings])
        for solid, fill in ((railings, "white"), (walls, INK)):
            rings = shapely.get_rings(shapely.get_parts(solid.difference(cuts)))
            path(svg, [ring.coords for ring in rings], "Z", fill=fill, fill_rule="evenodd", stroke=INK)
        for window in self.windows:
            path(svg, [_across(window, OUTER_WALL).exterior.coords], "Z", fill="white", stroke=INK)
            path(svg, [window], stroke=GLASS, stroke_width=5)

    def _door(self, svg: Element, door: PlanDoor) -> Iterator[Polygon]:
        """Draw a door, and yield what its leaves sweep. They hang by the nearer corner."""
        ends = np.array(door.segment)
        width = length(ends[1] - ends[0])
        if door.kind == Kind.OVERLOOK:
            path(svg, [_across(ends, RAILING).exterior.coords], "Z", fill="white", stroke=INK)
            return
        if door.one_way and width > TOLERANCE:
            first, second = door.between
            way = -self._towards(first, ends) if first in self.shapes else self._towards(second, ends)
            symbols.one_way(svg, ends, way)
        if door.secret:
            path(svg, [_across(ends, INNER_WALL).exterior.coords], "Z", fill=INK, fill_opacity=0.45)
            symbols.secret(svg, ends, is_locked=bool(door.key))
            return
        if door.kind == Kind.OPEN or not TOLERANCE < width <= WIDEST_PAIR:
            path(svg, [ends], stroke=INK, stroke_dasharray="10 8", stroke_width=2 if door.kind == Kind.OPEN else 6)
            return
        room = self._swung_into(door)
        middle = ends.mean(0)
        inward = self._towards(room, ends)
        room_corners = shapely.extract_unique_points(self.shapes[room])
        hinge, latch = sorted(ends, key=lambda end: room_corners.distance(Point(end)))
        angles = np.linspace(0, np.pi / 2, 13)[:, None]
        for pivot, tip in [(hinge, latch)] if width <= WIDEST_LEAF else [(end, middle) for end in ends]:
            arc = pivot + (tip - pivot) * np.cos(angles) + inward * length(tip - pivot) * np.sin(angles)
            path(svg, [arc], stroke=INK, stroke_width=1.2)
            path(svg, [[pivot, arc[-1]]], stroke=INK, stroke_width=4)
            yield Polygon([pivot, *arc])
        if OUTSIDE_ID in door.between:
            arrow = middle - np.outer([0.25, 0.55, 0.55], inward) + np.outer([0, 0.18, -0.18], left_of(inward))
            path(svg, [arrow], "Z", fill=INK)

    def _towards(self, room: str, ends: np.ndarray) -> np.ndarray:
        """The unit vector from a door into one of its rooms."""
        left = left_of(ends[1] - ends[0]) / length(ends[1] - ends[0])
        return left if self.shapes[room].contains(Point(ends.mean(0) + INNER_WALL / 2 * left)) else -left

    def _swung_into(self, door: PlanDoor) -> str:
        """The indoor room with less traffic, or else with fewer doors."""

        def busyness(room: str) -> tuple[bool, int, int]:
            doors = sum(room in other.between for other in self.doors)
            return self.types[room].open_air, self.types[room].traffic, doors

        return min((side for side in door.between if side in self.shapes), key=busyness)


def _is_on(door: PlanDoor, floors: set[str], voids: set[str]) -> bool:
    """Whether a door lies on the storey of some rooms. An overlook lies on the upper room's."""
    return not floors.isdisjoint(door.between) and (door.kind != Kind.OVERLOOK or not voids.isdisjoint(door.between))


def _marks(door: PlanDoor) -> tuple[bool, bool]:
    return bool(door.one_way), bool(door.secret)


def _band(shape: Any, width: float) -> Any:
    """A strip along a shape's boundary."""
    return shapely.make_valid(offset(shape, width / 2)).difference(shapely.make_valid(offset(shape, -width / 2)))


def _across(segment: Any, depth: float) -> Polygon:
    """The rectangle that an opening takes out of a wall."""
    return LineString(segment).buffer(depth / 2, cap_style="flat")


def _label(svg: Element, room: PlanRoom, notes: list[str], shape: Polygon, swept: Any) -> None:
    """Write the name, notes and keys in the clearest part of the room, turned if it is narrow."""
    clear = largest_part(shape.difference(swept))
    if clear.is_empty:
        return
    spot = _clearest_spot(clear)
    rays = [LineString([spot, spot + 9 * np.array(way)]) for way in ((1, 0), (-1, 0), (0, 1), (0, -1))]
    across, along = 2 * shapely.length(shapely.intersection(rays, shape)).reshape(2, 2).min(1) - LABEL_MARGIN
    name = room.label or room.id.replace("_", " ")
    span = LETTER * max(len(name), len("00.0 m²"), *map(len, notes))
    upright = across >= min(TURNED_LABEL * span, along)
    size = float(np.clip((across if upright else along) / span, SMALLEST_LABEL, LARGEST_LABEL))
    group = SubElement(svg, "g", {} if upright else {"transform": f"rotate(-90 {pair(spot)})"})
    x, y = spot
    text(group, (x, y + 0.03), name, size, font_weight="bold")
    keys = [] if notes == [VOID_NOTE] else room.keys or []
    for line, words in enumerate([*notes, *keys], 1):
        at = np.array([x, y - line * size / UNITS])
        if line <= len(notes):
            text(group, at, words, 0.85 * size)
        else:
            symbols.key(group, at, words, 0.85 * size)


def _clearest_spot(shape: Polygon) -> np.ndarray:
    """The centre, unless another point has clearly more room around it."""
    centre, deepest = shape.centroid, polylabel(shape, 0.05)
    roomy = shape.contains(centre) and deepest.distance(shape.boundary) <= 1.3 * centre.distance(shape.boundary)
    return np.array((centre if roomy else deepest).coords[0])
