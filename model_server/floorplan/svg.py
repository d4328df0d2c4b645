"""A plan as an architect's drawing. User units are centimetres."""

from collections.abc import Iterable, Iterator
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np
import shapely
from shapely import LineString, Point
from shapely.ops import polylabel

from model_server.floorplan.diagram import OUTSIDE_ID
from model_server.floorplan.geometry import enclosed, largest_part, offset
from model_server.floorplan.plan import Plan, PlanDoor, PlanRoom, Source
from model_server.floorplan.room_types import ROOM_TYPES

INK, GLASS = "#2b2b2e", "#3f87b8"
INNER_WALL, OUTER_WALL = 0.12, 0.26  # metres
CONNECTIONS = {"made": "#2e9e4f", "missing": "#e6b400", "extra": "#d62f2f"}
WIDEST_LEAF, TREAD = 1.25, 0.28
MARGIN = 1.2


def draw_plan(plan: Plan) -> str:
    return tostring(plan_element(plan), encoding="unicode") + "\n"


def draw_sheet(plans: list[Plan], columns: int = 4, side: int = 480) -> str:
    rows = -(-len(plans) // columns)
    sheet = _canvas([0, 0, columns * side, rows * side], 1)
    for number, plan in enumerate(plans):
        sheet.append(cell := plan_element(plan))
        cell.attrib |= _attributes(x=number % columns * side, y=number // columns * side, width=side, height=side)
    return tostring(sheet, encoding="unicode") + "\n"


def plan_element(plan: Plan) -> Element:
    """The storeys side by side, lowest first."""
    points, levels = np.concatenate([room.polygon for room in plan.rooms]), sorted({room.storey for room in plan.rooms})
    low, high = points.min(0), points.max(0)
    width, height = np.maximum(high - low, [6, 0]) + 2 * MARGIN
    svg = _canvas(100 * np.array([low[0] - MARGIN, -high[1] - MARGIN, width * len(levels), height + 0.8]), 0.55)
    source = plan.source or Source()
    marks = ["unrepaired sample"] * bool(source.raw) + ["fallback, not drawn by the model"] * (
        source.method == "fallback"
    )
    for place, level in enumerate(levels):
        group = SubElement(svg, "g", transform=f"translate({100 * place * width:.0f})")
        rooms = [room for room in plan.rooms if room.storey == level]
        ids = {room.id for room in rooms}
        doors = [door for door in plan.doors if ids & {*door.between}]
        windows = [window for window in plan.windows if window.room in ids]
        area = _storey(group, plan.model_copy(update={"rooms": rooms, "doors": doors, "windows": windows}))
        notes = [plan.diagram and plan.diagram.name, len(levels) > 1 and f"storey {level}", f"{area:.0f} m²", *marks]
        caption = " · ".join(note for note in notes if note)
        size = min(30, 170 * (width - MARGIN) / len(caption))
        _text(group, (low[0], high[1] + MARGIN - 0.45), caption, size, text_anchor="start")
    _scale_bar(svg, low - [0, MARGIN + 0.1])
    return svg


def _storey(svg: Element, plan: Plan) -> float:
    """Draw a plan of one storey, and return its area."""
    loops = [np.array(room.polygon) for room in plan.rooms]
    shapes = dict(zip((room.id for room in plan.rooms), enclosed(loops), strict=True))
    raw = bool(plan.source and plan.source.raw)
    for room, loop in zip(plan.rooms, loops, strict=True):
        _path(
            svg, [loop], "Z", fill=ROOM_TYPES[room.type].colour, fill_opacity=0.6, stroke=INK, stroke_opacity=int(raw)
        )
    swings = []
    if raw:
        _path(svg, [door.segment for door in plan.doors if door.segment], stroke=INK, stroke_width=10)
        _connections(svg, plan, shapes)
    else:
        for room in plan.rooms:
            if room.type == "stairs":
                _treads(svg, shapes[room.id])
        _walls(svg, plan, shapes)
        swings = [swing for door in plan.doors for swing in _door(svg, door, plan, shapes)]
    for room in plan.rooms:
        _label(svg, room, largest_part(shapes[room.id]), shapely.union_all(swings))
    return float(sum(shape.area for shape in shapes.values()))


def _connections(svg: Element, plan: Plan, shapes: dict[str, Any]) -> None:
    """The paper's graph of a sample. The outside stands at the entrance."""
    spots = {name: shape.point_on_surface().coords[0] for name, shape in shapes.items() if not shape.is_empty}
    entrances = {
        end: np.mean(door.segment or 0, 0) for door in plan.doors if OUTSIDE_ID in door.between for end in door.between
    }
    for kind, colour in CONNECTIONS.items():
        for a, b in getattr(plan.connections, kind, ()):
            ends = spots.get(a), entrances.get(a, entrances.get(b)) if b == OUTSIDE_ID else spots.get(b)
            if ends[0] is not None and ends[1] is not None:
                _path(svg, [ends], stroke=colour, stroke_width=9, stroke_opacity=0.8, stroke_linecap="round")


def _treads(svg: Element, shape: shapely.Polygon) -> None:
    corner, *others = shapely.get_coordinates(shape.oriented_envelope)[[0, 1, 3]]
    across, along = sorted(others - corner, key=lambda side: float(np.hypot(*side)))
    length = float(np.hypot(*along))
    starts = corner + np.arange(length / 4, 0.76 * length, TREAD)[:, None] * along / length
    lines = shapely.get_parts(shapely.intersection(shapely.linestrings(np.stack([starts, starts + across], 1)), shape))
    _path(svg, [line.coords for line in lines if line.length], stroke=INK, stroke_opacity=0.35)


def _walls(svg: Element, plan: Plan, shapes: dict[str, Any]) -> None:
    indoors = [shapes[room.id] for room in plan.rooms if not ROOM_TYPES[room.type].open_air]
    edges = [shapes[room.id].boundary for room in plan.rooms if ROOM_TYPES[room.type].open_air]
    facade = shapely.boundary(shapely.union_all(indoors))
    walls = shapely.union_all([offset(facade, OUTER_WALL / 2), *offset(shapely.boundary(indoors), INNER_WALL / 2)])
    openings = [door.segment for door in plan.doors if door.segment] + [window.segment for window in plan.windows]
    cuts = shapely.union_all([LineString(segment).buffer(OUTER_WALL * 0.51, cap_style="flat") for segment in openings])
    for solid, fill in ((shapely.union_all(offset(edges, 0.035)), "white"), (walls, INK)):
        rings = shapely.get_rings(shapely.get_parts(solid.difference(cuts)))
        _path(svg, [ring.coords for ring in rings], "Z", fill=fill, fill_rule="evenodd", stroke=INK)
    for window in plan.windows:
        frame = LineString(window.segment).buffer(OUTER_WALL / 2, cap_style="flat")
        _path(svg, [frame.exterior.coords], "Z", fill="white", stroke=INK)
        _path(svg, [window.segment], stroke=GLASS, stroke_width=5)


def _door(svg: Element, door: PlanDoor, plan: Plan, shapes: dict[str, Any]) -> Iterator[shapely.Polygon]:
    """Draw a door and yield what its leaves sweep: they hang by the nearer corner of the room with fewer doors."""
    if door.segment is None:
        return
    ends = np.array(door.segment)
    width = float(np.hypot(*(ends[1] - ends[0])))
    if door.kind == "open" or width > 1.6 * WIDEST_LEAF:
        _path(svg, [ends], stroke=INK, stroke_dasharray="10 8", stroke_width=2 if door.kind == "open" else 6)
        return
    open_air = {room.id for room in plan.rooms if ROOM_TYPES[room.type].open_air}
    sides = [side for side in door.between if side != OUTSIDE_ID]
    room = shapes[min(sides, key=lambda side: (side in open_air, sum(side in other.between for other in plan.doors)))]
    inward = (ends[1] - ends[0])[::-1] * [-1, 1] / width
    inward *= 1 if room.contains(Point(ends.mean(0) + 0.05 * inward)) else -1
    hinge, latch = sorted(ends, key=lambda end: shapely.MultiPoint(room.exterior.coords).distance(Point(end)))
    angles = np.linspace(0, np.pi / 2, 13)[:, None]
    for pivot, tip in [(hinge, latch)] if width <= WIDEST_LEAF else [(end, ends.mean(0)) for end in ends]:
        arc = pivot + (tip - pivot) * np.cos(angles) + inward * np.hypot(*(tip - pivot)) * np.sin(angles)
        _path(svg, [arc], stroke=INK, stroke_width=1.2)
        _path(svg, [[pivot, arc[-1]]], stroke=INK, stroke_width=4)
        yield shapely.Polygon([pivot, *arc])
    if OUTSIDE_ID in door.between:
        arrow = ends.mean(0) - np.outer([0.25, 0.55, 0.55], inward) + np.outer([0, 0.18, -0.18], inward[::-1] * [-1, 1])
        _path(svg, [arrow], "Z", fill=INK)


def _label(svg: Element, room: PlanRoom, shape: shapely.Polygon, swept: Any) -> None:
    """Write the name and area in the clearest part of the room, turned if it is narrow."""
    clear = largest_part(shape.difference(swept))
    if clear.is_empty:
        return
    spot, deepest = clear.centroid, polylabel(clear, 0.05)
    if not clear.contains(spot) or deepest.distance(clear.boundary) > 1.3 * spot.distance(clear.boundary):
        spot = deepest
    name = room.label or room.id.replace("_", " ")
    middle = np.array(spot.coords[0])
    rays = [LineString([middle, middle + 9 * np.array(way)]) for way in ((1, 0), (-1, 0), (0, 1), (0, -1))]
    across, along = 2 * shapely.length(shapely.intersection(rays, shape)).reshape(2, 2).min(1)
    letter = 0.0066 * max(len(name), 7)  # the name's length in metres, for each unit of font size
    upright = across - 0.3 >= 16 * letter or across >= along
    size = float(np.clip(((across if upright else along) - 0.3) / letter, 9, 28))
    group = SubElement(svg, "g", {} if upright else {"transform": f"rotate(-90 {_pair(spot.coords[0])})"})
    _text(group, (spot.x, spot.y + 0.03), name, size, font_weight="bold")
    _text(group, (spot.x, spot.y - size / 100), f"{shape.area:.1f} m²", 0.85 * size)


def _scale_bar(svg: Element, start: np.ndarray) -> None:
    for metre in range(5):
        block = start + [[metre, 0], [metre + 1, 0], [metre + 1, 0.1], [metre, 0.1]]  # noqa: RUF005
        _path(svg, [block], "Z", fill="white" if metre % 2 else INK, stroke=INK)
    for metre, words in ((0, "0"), (1, "1"), (5, "5 m")):
        _text(svg, start + np.array([metre, -0.32]), words, 24)


def _canvas(box: Any, pixels_per_unit: float) -> Element:
    x, y, width, height = map(float, box)
    size = _attributes(width=width * pixels_per_unit, height=height * pixels_per_unit, font_family="sans-serif")
    svg = Element("svg", size, xmlns="http://www.w3.org/2000/svg", viewBox=f"{x:.0f} {y:.0f} {width:.0f} {height:.0f}")
    SubElement(svg, "rect", _attributes(x=x, y=y, width=width, height=height, fill="white"))
    return svg


def _path(parent: Element, lines: Iterable[Any], closing: str = "", **style: Any) -> None:
    data = " ".join("M" + " ".join(map(_pair, line)) + closing for line in lines)
    SubElement(parent, "path", _attributes(**{"d": data, "fill": "none", "stroke_width": 1.5, **style}))


def _text(parent: Element, at: Any, words: str, size: float, **style: Any) -> None:
    placed = {"x": 100.0 * at[0], "y": -100.0 * at[1], "font_size": size, "fill": INK, "text_anchor": "middle"}
    SubElement(parent, "text", _attributes(**placed | style)).text = words


def _pair(point: Any) -> str:
    return f"{round(100 * point[0], 1):g},{round(-100 * point[1], 1):g}"


def _attributes(**values: Any) -> dict[str, str]:
    return {
        name.replace("_", "-"): str(round(value, 1) if isinstance(value, float) else value)
        for name, value in values.items()
    }
