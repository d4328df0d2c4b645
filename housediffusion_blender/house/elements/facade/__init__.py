"""What a style puts on the outer walls: a plinth, bands, corners, timbers, ribbons of glass and shop fronts."""

from collections.abc import Iterator

from ....catalog.settings import FINISHED, PLAIN, SLAB
from ...geometry.shape import Shape
from ...geometry.sweeps import flat_section, sweep
from ...model.storey import Storey
from ...parts import Parent, Part
from ..element import WALKABLE_LOOKS, Element
from ..faces import facade_surface, faces_of, runs_on_show
from ..framing import OUTDOORS, add_framing
from .corners import add_corners, add_piers
from .plinths import add_base, add_plinth
from .repeats import add_blocks
from .ribbons import add_ribbon
from .shops import add_shop_fronts

_UNDER_THE_FLOOR = -0.004  # a band's top, which keeps it out of the plane of a landing
_INTO_THE_BASE = -0.008
_BAND_DEPTH, _JETTY_DEPTH = 0.052, 0.11
_JOIST = (0.11, 0.11, 0.1)  # the width, height and depth of its end
_JOIST_SPACING = 0.6


class Plinths(Element):
    """From the ground up. Without a style, a house has one only where it has a foundation."""

    looks = WALKABLE_LOOKS

    def on_storey(self, storey: Storey, parent: Parent) -> Iterator[Part]:
        if storey.number != 0 or not (self.style.raised or self.style.plinth or self.settings.foundation):
            return
        shape = Shape()
        add_base(shape, self.house, storey)
        add_plinth(shape, self.house, storey)
        if shape.sheets:
            yield parent.part("plinth", shape)


class FacadeTrim(Element):
    looks = (FINISHED,)

    def on_storey(self, storey: Storey, parent: Parent) -> Iterator[Part]:
        style = self.style
        if style.name == PLAIN or storey.number < 0:
            return
        faces, shape = faces_of(self.house, storey), Shape()
        foot = style.plinth if storey.number == 0 else 0.0
        low = _INTO_THE_BASE if storey.number == 0 else -SLAB + 0.005
        is_framed = style.framing and style.materials[facade_surface(self.house, storey)] == style.materials["facade"]
        if storey.number > 0:
            self._add_band(shape, storey)
        for ring in faces.facade:
            add_corners(shape, ring, style.corners, low, storey.wall_height)
        for face in faces.outer:
            if is_framed:
                add_framing(shape, face, _INTO_THE_BASE, storey.wall_height, OUTDOORS, sole=foot)
            if style.corners == "piers":
                add_piers(shape, face, low, storey.wall_height)
            if style.windows == "strip":
                add_ribbon(shape, face, storey, style)
            add_shop_fronts(shape, face, storey, style)
        if shape.sheets:
            yield parent.part("trim", shape)

    def _add_band(self, shape: Shape, storey: Storey) -> None:
        """Around the edge of the floor. A timber house shows its bressumer, and the ends of its joists."""
        runs, low = runs_on_show(faces_of(self.house, storey).rim), -SLAB - 0.01
        if self.style.framing:
            sweep(shape, runs, flat_section(_JETTY_DEPTH, low, _UNDER_THE_FLOOR), "beam", grained=True)
            add_blocks(shape, runs, _JOIST_SPACING, _JOIST, low, "beam")
        elif self.style.bands:
            sweep(shape, runs, flat_section(_BAND_DEPTH, low, _UNDER_THE_FLOOR), "dressing", grained=True)
