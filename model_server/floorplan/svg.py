"""A plan as an architect's drawing."""

from collections.abc import Callable
from itertools import groupby
from math import ceil
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np

from housediffusion_blender.catalog.settings import Settings
from housediffusion_blender.plan.reading import read_plan
from housediffusion_blender.plan.stairs.outside import OutsideStair, outside_stairs
from housediffusion_blender.plan.stairs.rule import usual_stair_in
from housediffusion_blender.plan.stairs.stairwells import stairwells_of
from model_server.floorplan import symbols
from model_server.floorplan.geometry import as_points
from model_server.floorplan.pen import INK, LETTER, UNITS, attributes, canvas, path, text
from model_server.floorplan.plan import Plan, Source
from model_server.floorplan.storey_drawing import Flights, StoreyDrawing

PIXELS_PER_UNIT = 0.55
MOST_COLUMNS = 4  # of storeys
CAPTION = 30  # its font size, in user units
# In metres:
MARGIN = 1.2
SCALE_BAR = 5
SCALE_BAR_HEIGHT = 0.8  # with its figures

Furnisher = Callable[[Element, int], None]  # draws the furniture of a storey into its group


def draw_plan(plan: Plan, furniture: Furnisher | None = None) -> str:
    """The text of an SVG file."""
    return tostring(plan_element(plan, furniture), encoding="unicode") + "\n"


def draw_sheet(plans: list[Plan], columns: int = 4, side: int = 480) -> str:
    """The text of an SVG file with a square for each plan."""
    sheet = canvas([0, 0, columns * side, ceil(len(plans) / columns) * side], 1)
    for number, plan in enumerate(plans):
        row, column = divmod(number, columns)
        cell = plan_element(plan)
        cell.attrib |= attributes(x=column * side, y=row * side, width=side, height=side)
        sheet.append(cell)
    return tostring(sheet, encoding="unicode") + "\n"


def plan_element(plan: Plan, furniture: Furnisher | None = None) -> Element:
    """The storeys in rows, lowest first. A run of like storeys is drawn once, by its lowest."""
    flights, outside = _stairs(plan)
    grounds = [as_points(np.array(stretch.base)) for stair in outside for stretch in stair.ground]
    points = np.concatenate([*(room.polygon for room in plan.rooms), *grounds])
    low, high = points.min(0), points.max(0)
    width, height = np.maximum(high - low, [SCALE_BAR + 1, 0]) + 2 * MARGIN
    types = plan.room_types()
    storeys = [StoreyDrawing(plan, level, types, flights) for level in sorted({room.storey for room in plan.rooms})]
    runs = [list(run) for _, run in groupby(storeys, StoreyDrawing.contents)]
    rows = ceil(len(runs) / MOST_COLUMNS)
    columns = ceil(len(runs) / rows)
    box = np.array([low[0] - MARGIN, -high[1] - MARGIN, width * columns, height * rows + SCALE_BAR_HEIGHT])
    svg = canvas(UNITS * box, PIXELS_PER_UNIT)
    for place, run in enumerate(runs):
        row, column = divmod(place, columns)
        group = SubElement(svg, "g", transform=f"translate({UNITS * column * width:.0f} {UNITS * row * height:.0f})")
        storey = run[0]
        storey.draw_floors(group)
        for stair in outside:
            symbols.outside_stair(group, stair, storey.level)
        if furniture:
            furniture(group, storey.level)
        storey.draw_walls_and_labels(group)
        caption = _caption(plan, [one.level for one in run] if len(storeys) > 1 else [], storey.area)
        size = min(CAPTION, (width - MARGIN) / LETTER / len(caption))
        text(group, (low[0], high[1] + 0.6 * MARGIN), caption, size, text_anchor="start")
    _scale_bar(svg, low - [0, MARGIN + 0.1 + (rows - 1) * height])
    return svg


def _stairs(plan: Plan) -> tuple[dict[str, Flights], list[OutsideStair]]:
    """That of each room in a stairwell, and those outside, as they are built by default."""
    if (plan.source and plan.source.raw) or len({room.storey for room in plan.rooms}) == 1:
        return {}, []
    built = read_plan(plan.model_copy(update={"source": None}).as_json())
    stairs = [(well, usual_stair_in(built, well)) for well in stairwells_of(built)]
    flights = {room: Flights(stair, goes_up=room != well[-1]) for well, stair in stairs if stair for room in well}
    return flights, outside_stairs(built, Settings())


def _caption(plan: Plan, levels: list[int], area: float) -> str:
    source = plan.source or Source()
    notes = [plan.diagram.name] if plan.diagram and plan.diagram.name else []
    if levels:
        notes.append(f"storey {levels[0]}" if len(levels) == 1 else f"storeys {levels[0]} to {levels[-1]}")
    notes.append(f"{area:.0f} m²")
    if source.raw:
        notes.append("unrepaired sample")
    if source.method == "fallback":
        notes.append("fallback, not drawn by the model")
    if plan.misses:
        notes.append(f"misses {', '.join(dict.fromkeys(miss.control for miss in plan.misses))}")
    return " · ".join(notes)


def _scale_bar(svg: Element, start: np.ndarray) -> None:
    for metre in range(SCALE_BAR):
        block = start + np.array([[metre, 0], [metre + 1, 0], [metre + 1, 0.1], [metre, 0.1]])
        path(svg, [block], "Z", fill="white" if metre % 2 else INK, stroke=INK)
    for metre, words in ((0, "0"), (1, "1"), (SCALE_BAR, f"{SCALE_BAR} m")):
        text(svg, start + np.array([metre, -0.32]), words, 24)
