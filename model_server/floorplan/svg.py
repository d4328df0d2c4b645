"""A plan as an architect's drawing."""

from collections.abc import Iterator, Mapping
from math import ceil
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np
import shapely
from shapely import LineString, Point, Polygon
from shapely.ops import polylabel

from housediffusion_blender.catalog.room_types import STAIRS, RoomType
from housediffusion_blender.plan.model import Kind
from model_server.floorplan.diagram import OUTSIDE_ID
from model_server.floorplan.geometry import TOLERANCE, enclosed, largest_part, left_of, length, offset
from model_server.floorplan.pen import INK, UNITS, attributes, canvas, pair, path, text
from model_server.floorplan.plan import Plan, PlanDoor, PlanRoom, Source

GLASS = "#3f87b8"
CONNECTIONS = {"made": "#2e9e4f", "missing": "#e6b400", "extra": "#d62f2f"}
PIXELS_PER_UNIT = 0.55
# In metres:
INNER_WALL, OUTER_WALL, RAILING = 0.12, 0.26, 0.07
WIDEST_LEAF = 1.25
WIDEST_PAIR = 2.0  # a wider door slides or rolls
TREAD = 0.28
MARGIN = 1.2
SCALE_BAR = 5
SCALE_BAR_HEIGHT = 0.8  # with its figures
LABEL_MARGIN = 0.3
# Font sizes, in user units:
CAPTION, SMALLEST_LABEL, LARGEST_LABEL = 30, 9, 28
TURNED_LABEL = 16  # a label that would be smaller is turned, if the room is longer that way
LETTER = 0.0066  # metres that a bold letter takes for each unit of font size


def draw_plan(plan: Plan) -> str:
    """The text of an SVG file."""
    return tostring(plan_element(plan), encoding="unicode") + "\n"


def draw_sheet(plans: list[Plan], columns: int = 4, side: int = 480) -> str:
    """The text of an SVG file with a square for each plan."""
    sheet = canvas([0, 0, columns * side, ceil(len(plans) / columns) * side], 1)
    for number, plan in enumerate(plans):
        row, column = divmod(number, columns)
        cell = plan_element(plan)
        cell.attrib |= attributes(x=column * side, y=row * side, width=side, height=side)
        sheet.append(cell)
    return tostring(sheet, encoding="unicode") + "\n"


def plan_element(plan: Plan) -> Element:
    """The storeys side by side, lowest first."""
    points = np.concatenate([room.polygon for room in plan.rooms])
    low, high = points.min(0), points.max(0)
    width, height = np.maximum(high - low, [SCALE_BAR + 1, 0]) + 2 * MARGIN
    levels = sorted({room.storey for room in plan.rooms})
    box = np.array([low[0] - MARGIN, -high[1] - MARGIN, width * len(levels), height + SCALE_BAR_HEIGHT])
    svg = canvas(UNITS * box, PIXELS_PER_UNIT)
    types = plan.room_types()
    for place, level in enumerate(levels):
        group = SubElement(svg, "g", transform=f"translate({UNITS * place * width:.0f})")
        storey = _StoreyDrawing(group, plan, level, types)
        storey.draw()
        caption = _caption(plan, level if len(levels) > 1 else None, storey.area)
        size = min(CAPTION, (width - MARGIN) / LETTER / len(caption))
        text(group, (low[0], high[1] + 0.6 * MARGIN), caption, size, text_anchor="start")
    _scale_bar(svg, low - [0, MARGIN + 0.1])
    return svg


def _caption(plan: Plan, level: int | None, area: float) -> str:
    source = plan.source or Source()
    notes = [plan.diagram.name] if plan.diagram and plan.diagram.name else []
    if level is not None:
        notes.append(f"storey {level}")
    notes.append(f"{area:.0f} m²")
    if source.raw:
        notes.append("unrepaired sample")
    if source.method == "fallback":
        notes.append("fallback, not drawn by the model")
    if plan.misses:
        notes.append(f"misses {', '.join(dict.fromkeys(miss.control for miss in plan.misses))}")
    return " · ".join(notes)


class _StoreyDrawing:
    def __init__(self, svg: Element, plan: Plan, level: int, types: Mapping[str, RoomType]) -> None:
        self.svg = svg
        self.plan = plan
        self.types = types
        self.rooms = [room for room in plan.rooms if room.storey == level]
        shapes = enclosed([np.array(room.polygon) for room in self.rooms])
        self.shapes = {room.id: shape for room, shape in zip(self.rooms, shapes, strict=True)}
        self.doors = [door for door in plan.doors if self.shapes.keys() & door.between]
        self.door_segments = [door.segment for door in self.doors if door.segment]
        self.windows = [window.segment for window in plan.windows if window.room in self.shapes]
        self.area = float(shapely.area(shapes).sum())

    def draw(self) -> None:
        raw = bool(self.plan.source and self.plan.source.raw)
        for room in self.rooms:
            colour = self.types[room.id].hex_colour
            path(self.svg, [room.polygon], "Z", fill=colour, fill_opacity=0.6, stroke=INK, stroke_opacity=int(raw))
        swings = []
        if raw:
            path(self.svg, self.door_segments, stroke=INK, stroke_width=10)
            self._connections()
        else:
            for name, shape in self.shapes.items():
                if self.types[name].base == STAIRS and shape.area:
                    _treads(self.svg, shape)
            self._walls()
            swings = [swing for door in self.doors for swing in self._door(door)]
        swept = shapely.union_all(swings)
        for room in self.rooms:
            _label(self.svg, room, largest_part(self.shapes[room.id]), swept)

    def _connections(self) -> None:
        """The paper's graph of a sample. The outside stands at the entrance."""
        spots = {name: shape.point_on_surface().coords[0] for name, shape in self.shapes.items() if not shape.is_empty}
        entrances = [door for door in self.doors if OUTSIDE_ID in door.between]
        outside = {end: np.mean(door.segment or 0, 0) for door in entrances for end in door.between}
        for kind, colour in CONNECTIONS.items():
            for a, b in getattr(self.plan.connections, kind, ()):
                start = spots.get(a)
                end = outside.get(a, outside.get(b)) if b == OUTSIDE_ID else spots.get(b)
                if start is not None and end is not None:
                    path(self.svg, [(start, end)], stroke=colour, stroke_width=9, stroke_opacity=0.8)

    def _walls(self) -> None:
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
            path(self.svg, [ring.coords for ring in rings], "Z", fill=fill, fill_rule="evenodd", stroke=INK)
        for window in self.windows:
            path(self.svg, [_across(window, OUTER_WALL).exterior.coords], "Z", fill="white", stroke=INK)
            path(self.svg, [window], stroke=GLASS, stroke_width=5)

    def _door(self, door: PlanDoor) -> Iterator[Polygon]:
        """Draw a door, and yield what its leaves sweep. They hang by the nearer corner."""
        if door.segment is None:
            return
        ends = np.array(door.segment)
        width = length(ends[1] - ends[0])
        if door.kind == Kind.OPEN or not TOLERANCE < width <= WIDEST_PAIR:
            path(self.svg, [ends], stroke=INK, stroke_dasharray="10 8", stroke_width=2 if door.kind == Kind.OPEN else 6)
            return
        room = self._swung_into(door)
        middle = ends.mean(0)
        inward = left_of(ends[1] - ends[0]) / width
        if not room.contains(Point(middle + INNER_WALL / 2 * inward)):
            inward = -inward
        room_corners = shapely.extract_unique_points(room)
        hinge, latch = sorted(ends, key=lambda end: room_corners.distance(Point(end)))
        angles = np.linspace(0, np.pi / 2, 13)[:, None]
        for pivot, tip in [(hinge, latch)] if width <= WIDEST_LEAF else [(end, middle) for end in ends]:
            arc = pivot + (tip - pivot) * np.cos(angles) + inward * length(tip - pivot) * np.sin(angles)
            path(self.svg, [arc], stroke=INK, stroke_width=1.2)
            path(self.svg, [[pivot, arc[-1]]], stroke=INK, stroke_width=4)
            yield Polygon([pivot, *arc])
        if OUTSIDE_ID in door.between:
            arrow = middle - np.outer([0.25, 0.55, 0.55], inward) + np.outer([0, 0.18, -0.18], left_of(inward))
            path(self.svg, [arrow], "Z", fill=INK)

    def _swung_into(self, door: PlanDoor) -> Any:
        """The indoor room with less traffic, or else with fewer doors."""

        def busyness(room: str) -> tuple[bool, int, int]:
            doors = sum(room in other.between for other in self.doors)
            return self.types[room].open_air, self.types[room].traffic, doors

        return self.shapes[min((side for side in door.between if side in self.shapes), key=busyness)]


def _band(shape: Any, width: float) -> Any:
    """A strip along a shape's boundary."""
    return shapely.make_valid(offset(shape, width / 2)).difference(shapely.make_valid(offset(shape, -width / 2)))


def _across(segment: Any, depth: float) -> Polygon:
    """The rectangle that an opening takes out of a wall."""
    return LineString(segment).buffer(depth / 2, cap_style="flat")


def _treads(svg: Element, shape: Polygon) -> None:
    """Lines across the middle half of a room."""
    corner, *others = shapely.get_coordinates(shape.oriented_envelope)[[0, 1, 3]]
    across, along = sorted(others - corner, key=length)
    run = length(along)
    starts = corner + np.arange(0.25 * run, 0.75 * run, TREAD)[:, None] * along / run
    lines = shapely.get_parts(shapely.intersection(shapely.linestrings(np.stack([starts, starts + across], 1)), shape))
    path(svg, [line.coords for line in lines if line.length], stroke=INK, stroke_opacity=0.35)


def _label(svg: Element, room: PlanRoom, shape: Polygon, swept: Any) -> None:
    """Write the name and area in the clearest part of the room, turned if it is narrow."""
    clear = largest_part(shape.difference(swept))
    if clear.is_empty:
        return
    spot = _clearest_spot(clear)
    rays = [LineString([spot, spot + 9 * np.array(way)]) for way in ((1, 0), (-1, 0), (0, 1), (0, -1))]
    across, along = 2 * shapely.length(shapely.intersection(rays, shape)).reshape(2, 2).min(1) - LABEL_MARGIN
    name = room.label or room.id.replace("_", " ")
    span = LETTER * max(len(name), len("00.0 m²"))
    upright = across >= min(TURNED_LABEL * span, along)
    size = float(np.clip((across if upright else along) / span, SMALLEST_LABEL, LARGEST_LABEL))
    group = SubElement(svg, "g", {} if upright else {"transform": f"rotate(-90 {pair(spot)})"})
    x, y = spot
    text(group, (x, y + 0.03), name, size, font_weight="bold")
    text(group, (x, y - size / UNITS), f"{shape.area:.1f} m²", 0.85 * size)


def _clearest_spot(shape: Polygon) -> np.ndarray:
    """The centre, unless another point has clearly more room around it."""
    centre, deepest = shape.centroid, polylabel(shape, 0.05)
    roomy = shape.contains(centre) and deepest.distance(shape.boundary) <= 1.3 * centre.distance(shape.boundary)
    return np.array((centre if roomy else deepest).coords[0])


def _scale_bar(svg: Element, start: np.ndarray) -> None:
    for metre in range(SCALE_BAR):
        block = start + np.array([[metre, 0], [metre + 1, 0], [metre + 1, 0.1], [metre, 0.1]])
        path(svg, [block], "Z", fill="white" if metre % 2 else INK, stroke=INK)
    for metre, words in ((0, "0"), (1, "1"), (SCALE_BAR, f"{SCALE_BAR} m")):
        text(svg, start + np.array([metre, -0.32]), words, 24)
