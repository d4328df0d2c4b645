"""From a divided site to a plan: rows of rooms, doors, and for each room a type that suits it."""

from random import Random

import numpy as np
import shapely

from model_server.corpus.contours import stepped
from model_server.corpus.examples import Example
from model_server.corpus.finishing import finished
from model_server.corpus.outlining.bodies import FAMILIES
from model_server.corpus.outlining.cupboards import cut_cupboards
from model_server.corpus.outlining.linking import choose_links
from model_server.corpus.outlining.site import Role, Site, Space
from model_server.corpus.outlining.units import fill_band
from model_server.corpus.outlining.uses import wishes_by_size
from model_server.floorplan.comfort import compactness, discomforts
from model_server.floorplan.geometry import Tiling, turns
from model_server.floorplan.layout import Conditioning, Controls, Link
from model_server.floorplan.validity import shape_fault

FEWEST_ROOMS, MOST_ROOMS = 5, 100
LONGEST = 120  # metres
STEPPED_ODDS, NOTCHED_ODDS, CUPBOARD_ODDS = 0.2, 0.3, 0.22
LEAST_COMPACT = 0.5
SLIVER = 3.0  # m²; what a step leaves of a room under this is dropped
LARGE_HALL = 100  # m²; the model is always told the area of such a room, so it need not be of a usual size


def outlined(rng: Random) -> Example:
    """A valid plan of any outline-first family."""
    family = rng.choices(list(FAMILIES), list(FAMILIES.values()))[0]
    while True:
        if example := _completed(family(rng)):
            return example


def _completed(site: Site) -> Example | None:
    if site.links and len(site.parts) == 1:
        return None  # a house that found no place for its bedrooms
    for band in site.bands:
        fill_band(site, band)
    if not site.links and site.chance(CUPBOARD_ODDS if site.use.wishes else 3 * CUPBOARD_ODDS):
        cut_cupboards(site, site.rng.randint(1, 4 + len(site.painted) // 3))
    spaces, shapes = site.shapes()
    if (
        not FEWEST_ROOMS <= len(spaces) <= MOST_ROOMS
        or (shapely.get_type_id(shapes) != shapely.GeometryType.POLYGON).any()
    ):
        return None
    free_standing = site.entered is None
    if free_standing and len(site.parts) == 1 and site.chance(STEPPED_ODDS):
        cut = stepped(shapes, site.rng)
        kept = (shapely.area(cut) >= SLIVER) | (shapely.area(cut) == shapely.area(shapes))
        spaces, shapes = [space for space, keep in zip(spaces, kept, strict=True) if keep], cut[kept]
    while free_standing and not site.links and len(spaces) > FEWEST_ROOMS and site.chance(NOTCHED_ODDS):
        spaces, shapes = _without_a_corner(site, spaces, shapes)
    tiling = Tiling(shapes)
    if shape_fault(tiling) or compactness(tiling) < LEAST_COMPACT or np.ptp(tiling.outline, axis=0).max() > LONGEST:
        return None
    links = choose_links(site, spaces, tiling)
    conditioning = None if links is None else _typed(site, spaces, tiling, links)
    return None if conditioning is None else finished(tiling, conditioning)


def _without_a_corner(site: Site, spaces: list[Space], shapes: np.ndarray) -> tuple[list[Space], np.ndarray]:
    """Leave out the room that holds a corner of the outline, unless others open from it."""
    outline = Tiling(shapes).outline
    corner = site.rng.choice(list(outline[turns(outline) > 0]))
    room = int(shapely.distance(shapes, shapely.Point(corner)).argmin())
    if spaces[room].is_hub or any(space.parent is spaces[room] for space in spaces):
        return spaces, shapes
    return spaces[:room] + spaces[room + 1 :], np.delete(shapes, room)


def _typed(site: Site, spaces: list[Space], tiling: Tiling, links: list[Link]) -> Conditioning | None:
    """Each room takes the first of its wishes in which it is comfortable."""
    areas = shapely.area(tiling.shapes).tolist()
    doors = Conditioning(["room"] * len(spaces), links).door_counts()
    domestic = site.chance(0.4)
    choices = [_choices(site, *room, domestic) for room in zip(spaces, areas, doors, strict=True)]
    while all(choices):
        types = [wishes[0] for wishes in choices]
        large = {
            room: area for room, area in enumerate(areas) if area > LARGE_HALL and types[room] in ("room", "courtyard")
        }
        remarks = discomforts(tiling, Conditioning(types, links, Controls(areas=large)))
        unsuited = {remark.room for remark in remarks if remark.room is not None}
        if not unsuited:
            return Conditioning(types, links)
        for room in unsuited:
            choices[room].pop(0)
    return None


def _choices(site: Site, space: Space, area: float, doors: int, domestic: bool) -> list[str]:
    if space.settled:
        return list(space.wishes)
    wishes = list(space.wishes or wishes_by_size(area, domestic, site.rng))
    if wishes[:1] == ["corridor"] and space.role is Role.HALL and area > LARGE_HALL:
        wishes = []  # a large corridor is long, not square
    if doors > 3 and space.role is Role.MAIN and not space.wishes:
        wishes = []
    others = ["room", "corridor"] if doors > 1 else ["room", "storage"]
    return list(dict.fromkeys([*wishes, *others]))
