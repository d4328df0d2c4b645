"""The props' own models. Each is a function that draws on a sketch, and has the name that the catalog knows it by."""

from collections.abc import Callable

from ..sketch import Sketch
from . import cupboards, fittings, goods, machines, ornaments, seats, tables

MODELS: dict[str, Callable[[Sketch], None]] = {
    draw.__name__: draw
    for module in (cupboards, fittings, goods, machines, ornaments, seats, tables)
    for draw in module.MODELS
}
