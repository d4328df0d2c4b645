"""The model that shows a prop. It stands on its origin, with its front towards -y."""

from functools import lru_cache

from ....catalog.props import PROPS, Prop
from ...geometry.shape import Shape, rectangle
from ...naming import safe_name
from ...parts import Model
from .labels import labelled_box
from .models import MODELS
from .sketch import PERIODS, Sketch

BOXES = "boxes"  # in place of a period
_CUT_TO_SIZE = ("counter", "wall_cupboard", "hood", "ceiling_lamp")  # models that the arranging gives any size
_LEAST_DRAWN = 0.3  # the width below which even these are stretched


@lru_cache(maxsize=2048)
def model_of(prop: Prop, period: str, across: float, up: float, ceiling: float) -> Model:
    """`across` and `up` say how the prop was sized for the player. A prop without a height reaches the `ceiling`."""
    height = prop.height or ceiling
    if period == BOXES or prop.asset or prop.model not in MODELS:
        shape = labelled_box(prop.type, prop.width, prop.depth, height)
        if period != BOXES:
            shape.sheets = [("wood" if surface == "prop" else "dark", faces) for surface, faces in shape.sheets]
    else:
        shape = _drawn(prop, period, across, up, height)
    if not (prop.lift or prop.decor or prop.is_flat):
        shape.solid([rectangle(-complex(prop.width, prop.depth) / 2, complex(prop.width, prop.depth) / 2)], 0, height)
    return Model(f"furniture_{safe_name(prop.type)}", shape)


def _drawn(prop: Prop, period: str, across: float, up: float, height: float) -> Shape:
    """At the nearest size that a shipped prop has it in, and then stretched."""
    width, body = prop.width / across, height / up
    shipped = (known for known in PROPS.values() if known.model == prop.model)
    like = min(
        shipped, key=lambda known: (abs(known.width - width) + abs(known.height - body), known.name != prop.name)
    )
    depth, top = like.depth, like.top
    width = max(width, _LEAST_DRAWN) if prop.model in _CUT_TO_SIZE else like.width
    body = body if prop.model == "ceiling_lamp" or not like.height else like.height
    sketch = Sketch(width, depth, body, body + top, PERIODS[period])
    MODELS[prop.model](sketch)
    x_scale, y_scale = prop.width / width, prop.depth / depth
    z_scale = min(height / body, (height + prop.top) / (body + top))
    sheets = [
        (
            surface,
            [
                [((width / 2 - x) * x_scale, (depth / 2 - y) * y_scale, z * z_scale) for x, y, z in face]
                for face in faces
            ],
        )
        for surface, faces in sketch.shape.sheets
    ]
    return Shape(sheets)
