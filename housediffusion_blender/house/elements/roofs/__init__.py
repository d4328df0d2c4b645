"""What covers a storey: its roof, or a deck with a roof where no storey stands on it."""

import math
from collections.abc import Callable, Iterator

from ....catalog.settings import FLAT, GABLED, GAMBREL, HIPPED, MASSING, PLAIN, SHED, SLAB
from ....catalog.styles import sets_the_sizes
from ....plan.geometry.loops import Loop, Segment, all_sides, contains, midpoint, reversed_loops, unit
from ....plan.geometry.offset import offset
from ...geometry.fill import fill
from ...geometry.regions import difference, split_by
from ...geometry.shape import Shape
from ...model.storey import Storey
from ...model.walls import line_loop
from ...parts import Parent, Part
from ..element import Element
from ..faces import faces_of, runs_on_show
from .chimneys import Spot, chimneys, spots_on_ridges, spots_over_rooms
from .cornices import PARAPET, add_cornice, add_parapet_trim
from .dormers import add_dormers
from .gutters import add_gutters
from .layout import Wing, main_slopes, outer_faces, region_inside, wings_of
from .pitched import PitchedRoof, add_pitched_roof
from .shed import ShedRoof, add_shed_roof
from .slopes import FLUSH, Slopes
from .verges import add_gable_trim, add_ridge_caps

_HIGHEST_ROOF = 2.1  # storeys
_PARAPET_INSET = 0.01  # from the wall's line to the parapet's inner face
_CLEAR = 0.004  # keeps a soffit out of the plane of the slab beside it


class Roofs(Element):
    def on_storey(self, storey: Storey, parent: Parent) -> Iterator[Part]:
        if not storey.facade:
            return
        shape = Shape()
        spots = self._add_roof(shape, storey)
        yield parent.part("roof", shape, overhead=True)
        if spots and self.style.chimneys != "none":
            stacks = chimneys(self.style.chimneys, spots(), storey, _deck_height(storey) + _CLEAR)
            if stacks.sheets:
                yield parent.part("chimneys", stacks, overhead=True)

    def _add_roof(self, shape: Shape, storey: Storey) -> Callable[[], list[Spot]] | None:
        """Returns what finds the places for chimneys, if it is the house's main roof."""
        settings, house = self.settings, self.house
        above = house.storeys.get(storey.number + 1)
        walls, deck = outer_faces(storey), _deck_height(storey)
        if settings.look == MASSING:  # elsewhere the ceilings and the walls' tops close it from below
            shape.level(fill(walls), storey.wall_height, "facade", up=False)
        if not above and settings.roof == FLAT:
            _add_flat_roof(shape, storey)
            self._add_edge_trim(shape, storey, None, is_flat=True)
            return lambda: spots_over_rooms(house, storey, lambda _: deck + PARAPET)
        shape.walls(storey.split_at_facade_edges(walls), storey.wall_height, deck, "facade")
        if above:
            _add_deck(shape, storey, [*walls, *house.slab_holes(above)])
            for wing in wings_of(house, storey, above) if storey.number >= 0 else ():  # people walk over a basement
                self._add_wing_roof(shape, storey, wing)
            return None
        slopes = main_slopes(house, storey)
        self._add_edge_trim(shape, storey, None, is_flat=False)
        if settings.roof == SHED:
            shed = ShedRoof.over(walls, deck, house.front, settings.roof_pitch, settings.storey_height)
            add_shed_roof(shape, shed, slopes, walls, deck, *self._surfaces)
            return lambda: spots_over_rooms(house, storey, shed.top)
        roof = PitchedRoof.of(slopes, deck, self._pitch(slopes), settings.roof)
        self._add_pitched(shape, roof, storey)
        if self.style.dormers:
            add_dormers(shape, roof, storey, "roof" if roof.profile.knee else "gable")
        return lambda: spots_on_ridges(roof)

    def _add_wing_roof(self, shape: Shape, storey: Storey, wing: Wing) -> None:
        """It has one pitch, which keeps it under the windows above."""
        if wing.slopes:
            form = GABLED if self.settings.roof in (GABLED, GAMBREL) else HIPPED
            self._add_pitched(
                shape, PitchedRoof.of(wing.slopes, _deck_height(storey) + _CLEAR, wing.pitch, form), storey
            )
        else:
            _add_lower_parapet(shape, storey, wing.with_gaps)
        self._add_edge_trim(shape, storey, wing.with_gaps, is_flat=not wing.slopes)

    @property
    def _surfaces(self) -> tuple[str, str]:
        """Of gables and of soffits."""
        return ("facade", "trim") if self.style.name == PLAIN else ("gable", "soffit")

    def _pitch(self, slopes: Slopes) -> float:
        """A style's steep roof would dwarf a deep building, which so gets a flatter one."""
        if not sets_the_sizes(self.settings):
            return self.settings.roof_pitch
        highest = _HIGHEST_ROOF * self.settings.storey_height
        return min(self.settings.roof_pitch, math.degrees(math.atan2(highest, slopes.deepest)))

    def _add_pitched(self, shape: Shape, roof: PitchedRoof, storey: Storey) -> None:
        add_pitched_roof(shape, roof, *self._surfaces)
        if self.style.name == PLAIN:
            return
        add_ridge_caps(shape, roof)
        for gable in roof.gables:
            add_gable_trim(shape, roof, gable, self.style)
        if self.style.gutters:
            add_gutters(shape, roof, self.house, storey)

    def _add_edge_trim(self, shape: Shape, storey: Storey, wing: list[Loop] | None, is_flat: bool) -> None:
        """Along the top of a storey's outer walls, or of those of one wing."""
        if self.style.name == PLAIN:
            return
        runs = runs_on_show(faces_of(self.house, storey).outer)
        runs = runs if wing is None else _along(runs, wing)
        if is_flat:
            _, reach = offset(outer_faces(storey), self.settings.eaves)
            add_parapet_trim(shape, runs, _deck_height(storey), self.style, reach)
        else:
            add_cornice(shape, runs, _deck_height(storey), self.style)


def _along(runs: list[Segment], region: list[Loop]) -> list[Segment]:
    """The pieces of the facade's runs that have a region behind them."""
    boundary, pieces = all_sides(region), split_by(runs, region, FLUSH)
    return [run for run in pieces if contains(boundary, midpoint(*run) - 2j * FLUSH * unit(run[1] - run[0]))]


def _deck_height(storey: Storey) -> float:
    return storey.wall_height + SLAB / 2


def _parapet_inner_faces(storey: Storey) -> list[Loop]:
    loops, _ = offset([line_loop(ring) for ring in storey.facade], _PARAPET_INSET)
    return loops


def _add_deck(shape: Shape, storey: Storey, loops: list[Loop]) -> None:
    faces = fill(loops)
    shape.level(faces, _deck_height(storey), "deck")
    shape.solid(faces, storey.wall_height, _deck_height(storey))


def _add_flat_roof(shape: Shape, storey: Storey) -> None:
    outer, inner = outer_faces(storey), _parapet_inner_faces(storey)
    deck = _deck_height(storey)
    top = deck + PARAPET
    shape.walls(storey.split_at_facade_edges(outer), storey.wall_height, top, "facade")
    coping = shape.band(inner, outer, top, "slab")
    shape.solid(coping, storey.wall_height, top)
    shape.walls(reversed_loops(inner), deck, top, "facade")
    _add_deck(shape, storey, inner)


def _add_lower_parapet(shape: Shape, storey: Storey, bare: list[Loop]) -> None:
    parapet = difference(bare, region_inside(_parapet_inner_faces(storey)), FLUSH)
    faces = fill(parapet)
    deck = _deck_height(storey)
    shape.walls(reversed_loops(parapet), deck, deck + PARAPET, "facade")
    shape.level(faces, deck + PARAPET, "slab")
    shape.solid(faces, deck, deck + PARAPET)
