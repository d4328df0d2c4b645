"""The frame of a door or of an open doorway."""

from functools import lru_cache

from ....catalog.styles import Style
from ...geometry.shape import Shape, rectangle
from ...model.leaves import LINING
from ...parts import Model
from .casings import add_casing, add_inner_casing, add_stone_arch, add_surround
from .sizes import Size

INDOORS, OUTER, SHOP, ROLLER = "indoors", "outer", "shop", "roller"  # what a doorway is

_HOOD = 0.26  # the height and depth of a roller's box


@lru_cache(maxsize=512)
def doorway_model(style: Style, kind: str, size: Size, is_arched: bool) -> Model:
    shape = Shape()
    near, far = size.elevations(shape)
    if is_arched:
        add_stone_arch(near, size, size.near, "casing")
        add_stone_arch(far, size, size.far, "casing" if kind == INDOORS else "dressing")
    else:
        add_inner_casing(near, size, size.near, style, size.near.depth)
        if kind == INDOORS:
            add_inner_casing(far, size, size.far, style, size.far.depth)
        elif kind == SHOP:
            add_casing(far, size, size.far, 0.06, 0.055, size.far.depth, "shop_front")
        else:
            add_surround(far, size, style, size.far.depth)
    half, back, front = size.width / 2, -size.far.depth, size.near.depth
    if kind == ROLLER:
        start, end = -half - min(size.far.before, 0.08), half + min(size.far.after, 0.08)
        far.board(
            start + 0.003, end - 0.003, size.height + 0.01, size.height + min(size.far.above, _HOOD), _HOOD, "trim"
        )
    jambs = [rectangle(complex(side * (half - LINING), back), complex(side * half, front)) for side in (1, -1)]
    shape.solid(jambs, 0.0, size.height)
    return Model(f"door_{size.label}_frame", shape)
