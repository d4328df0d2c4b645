"""A plan's furniture in its drawing: the very props that `build --furnish` gives it at true size."""

import cmath
import math
from collections.abc import Iterator
from xml.etree.ElementTree import Element, SubElement

from housediffusion_blender.catalog.settings import Settings
from housediffusion_blender.house.furnishing import furniture_of
from housediffusion_blender.house.furnishing.zones import Placed
from housediffusion_blender.house.model.house import lay_out_house
from housediffusion_blender.plan.reading import read_plan
from model_server.floorplan.pen import attributes, path
from model_server.floorplan.plan import Plan
from model_server.floorplan.svg import Furnisher

Loop = list[complex]  # in a prop: 0 to 1 across it, and 0 to 1j from its back to its front

_LINE = "#6b6b72"


def _box(left: float, right: float, back: float, front: float) -> Loop:
    return [complex(left, back), complex(right, back), complex(right, front), complex(left, front)]


def _oval(left: float, right: float, back: float, front: float) -> Loop:
    circle = (cmath.rect(0.5, math.tau * number / 16) + (0.5 + 0.5j) for number in range(16))
    return [complex(left + point.real * (right - left), back + point.imag * (front - back)) for point in circle]


_WHOLE, _ROUND = _box(0, 1, 0, 1), _oval(0, 1, 0, 1)
_SYMBOLS = {  # by model. Any other is its outline
    "bed": [_WHOLE, _box(0.1, 0.9, 0.05, 0.22), _box(0, 1, 0.3, 1)],
    "sofa": [_WHOLE, _box(0.1, 0.9, 0.28, 1)],
    "toilet": [_box(0, 1, 0, 0.28), _oval(0.04, 0.96, 0.28, 1)],
    "stall": [_WHOLE, _oval(0.3, 0.7, 0.05, 0.5)],
    "basin": [_WHOLE, _oval(0.15, 0.85, 0.2, 0.88)],
    "bath": [_WHOLE, _oval(0.05, 0.95, 0.12, 0.88)],
    "shower": [_WHOLE, _oval(0.42, 0.58, 0.42, 0.58)],
    "sink": [_WHOLE, _box(0.15, 0.85, 0.2, 0.82)],
    "stove": [_WHOLE, *(_oval(x, x + 0.3, y, y + 0.3) for x in (0.12, 0.58) for y in (0.12, 0.58))],
    "fireplace": [_WHOLE, _box(0.2, 0.8, 0.2, 1)],
    **dict.fromkeys(("chair", "office_chair", "pew", "seats", "tv"), (_WHOLE, _box(0, 1, 0, 0.16))),
    **dict.fromkeys(("crate", "crate_stack", "wardrobe"), (_WHOLE, [0j, 1 + 1j], [1 + 0j, 1j])),
    **dict.fromkeys(("round_table", "stool", "barrel", "washtub", "floor_lamp", "coat_stand", "pillar"), (_ROUND,)),
    **dict.fromkeys(("plant", "tree", "fountain", "well", "brazier"), (_ROUND, _oval(0.3, 0.7, 0.3, 0.7))),
}


def furnisher(plan: Plan) -> Furnisher:
    """For `draw_plan`. What hangs on walls and ceilings is left out."""
    house = lay_out_house(read_plan(plan.as_json()), Settings(furnish=True))

    def draw(svg: Element, storey: int) -> None:
        rooms = (furniture_of(house, room) for room in house.plan.rooms if room.storey == storey)
        props = [placed for furniture in rooms if furniture for placed in furniture.props.values() if not placed.lift]
        layer = SubElement(svg, "g", attributes(**{"class": "furniture"}, stroke=_LINE))
        for placed in sorted(props, key=lambda placed: placed.prop.height or math.inf):
            group = SubElement(layer, "g")
            SubElement(group, "title").text = placed.prop.type
            for loop in _symbol(placed):
                path(group, [loop], "Z", fill="white", fill_opacity=0.3 if placed.prop.is_flat else 0.9, stroke_width=1)

    return draw


def _symbol(placed: Placed) -> Iterator[list[tuple[float, float]]]:
    prop = placed.prop
    for loop in _SYMBOLS.get(prop.model, (_WHOLE,)):
        steps = (complex((point.imag - 0.5) * prop.depth, (point.real - 0.5) * prop.width) for point in loop)
        yield [(point.real, point.imag) for point in (placed.centre + placed.facing * step for step in steps)]
