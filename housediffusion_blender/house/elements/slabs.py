"""The edge and underside of a storey's floors. The slab's rim is the threshold of the outer doors."""

from collections.abc import Iterator

from ...catalog.settings import MASSING, PLAIN, SLAB
from ..geometry.fill import fill
from ..geometry.shape import Shape
from ..model.storey import Storey
from ..parts import Parent, Part
from .element import Element


class Slabs(Element):
    def on_storey(self, storey: Storey, parent: Parent) -> Iterator[Part]:
        stands_on_a_storey = storey.number - 1 in self.house.storeys  # whose roof is the lower half
        underside = -SLAB / 2 if stands_on_a_storey else -SLAB
        faces = fill([*storey.rim, *self.house.slab_holes(storey)])
        edge = "facade" if storey.number > 0 and self.style.name != PLAIN else "slab"
        shape = Shape()
        if self.settings.look == MASSING:  # which has no floors to close it from above
            shape.level(faces, 0.0, "slab")
            shape.solid(faces, underside, 0.0)
        else:
            rim = shape.band(storey.footprint, storey.rim, 0.0, "slab")
            shape.solid(rim, underside, 0.0)
        shape.walls(storey.split_at_facade_edges(storey.rim), underside, 0.0, edge)
        shape.level(faces, underside, "slab", up=False)
        yield parent.part("slab", shape)
