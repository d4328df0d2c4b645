"""What to draw next: a first storey that can carry the others, and then each within an outline that it is given."""

from typing import Any, NamedTuple

import numpy as np
import shapely
from shapely import Polygon

from model_server.floorplan.geometry import corners, left_of, length, polygons, wall_lines
from model_server.floorplan.layout import Conditioning, signed_area
from model_server.floorplan.loads import bearing_floor
from model_server.floorplan.validity import is_sound_outline
from model_server.pipeline.anchors import (
    STEP_IN,
    corridors_above,
    front_pins,
    landing_pins,
    landing_spots,
    stairwell_pins,
)
from model_server.pipeline.prompts import StoreyPrompt, prompt_for
from model_server.pipeline.setbacks import Site, outline_on
from model_server.pipeline.stacking import Stack, room_groups
from model_server.pipeline.storey_areas import CORRIDOR, AreaRange, range_of, shared_out
from model_server.repair.ranking import Building, Candidate

UNPINNED_EVERY = 4
PROMPTS = 7  # for a first storey, where they differ
SIZE_SPREAD = 0.12  # of the logarithm of a room's suggested area, between prompts
# An outline's area, over the least or the greatest of its storey:
HOPELESS = 0.55  # below this, the rooms cannot fit
CRAMPED = 0.85  # below this, a basement is better without one
ROOMY = 1.15  # above this, the rooms are not made to fill it
LEAST_EXTENSION = 1.5  # metres by which a storey may reach beyond the one above it


class Assignment(NamedTuple):
    """A storey after the first."""

    storey: StoreyPrompt
    fills: bool  # its outline exactly; otherwise that is only suggested

    def given(self, stack: Stack, drawn: Building) -> StoreyPrompt:
        """The storey, with the doors that its stairs have on the storeys that are drawn by now."""
        stairwells = stack.conditioning(self.storey.level, drawn).controls.stairwells
        return self.storey._replace(conditioning=self.storey.conditioning.with_controls(stairwells=stairwells))

    def loosened(self) -> "Assignment":
        """The same, with rooms that only have to stand on the storey below."""
        conditioning = self.storey.conditioning.with_controls(footprint=None)
        return Assignment(self.storey._replace(conditioning=conditioning), fills=False)


def first_storey(stack: Stack, rng: np.random.Generator) -> StoreyPrompt:
    """Its rooms are asked for at sizes that let the storeys above stand flush on its walls."""
    level = stack.levels[0]
    conditioning = stack.conditionings[level]
    plain = prompt_for(conditioning)
    controls = conditioning.controls
    footprint, area = controls.footprint, stack.areas[level].aim
    prompts = []
    for turn in range(PROMPTS if controls.load or controls.front is not None else 1):
        pins = front_pins(conditioning, footprint, rng)
        if turn % UNPINNED_EVERY:  # not all diagrams allow such places; the first prompt is also each patch's
            pins |= stairwell_pins(conditioning, footprint, area)
        areas = _bearing_areas(stack, level, rng) if footprint is None else {}
        prompts.append(plain.with_controls(pins=pins | plain.controls.pins, areas=plain.controls.areas | areas))
    return StoreyPrompt(level, conditioning, prompts)


def storeys_ahead(stack: Stack, drawn: Building, rng: np.random.Generator) -> list[Assignment]:
    """The next storeys, as far as none has to wait for another's rooms. None if the next has nothing to stand on."""
    ahead: list[Assignment] = []
    floors: dict[int, Any] = {level: bearing_floor(one.tiling, one.conditioning) for level, one in drawn.items()}
    for level in (level for level in stack.levels if level not in drawn):
        beside = level - 1 if level > stack.levels[0] else level + 1
        waits = any(level in column and beside in column and not column.keys() & drawn for column in stack.columns)
        if beside not in floors or waits:
            break
        if level in stack.repeats and ahead:
            if stack.original(level) in floors:
                floors[level] = floors[stack.original(level)]
            continue
        if not (assignment := _assignment(stack, level, drawn, floors[beside], rng)):
            break
        ahead.append(assignment)
        conditioning = assignment.storey.conditioning
        load = conditioning.controls.load
        if assignment.fills and len(conditioning.indoors()) == len(conditioning.types) and not (load and load.spared):
            floors[level] = Polygon(conditioning.controls.footprint)
    return ahead


def _bearing_areas(stack: Stack, level: int, rng: np.random.Generator) -> dict[int, float]:
    """Areas for the rooms that carry the storey above. Corridors are left alone, unless all else is too little."""
    conditioning = stack.conditionings[level]
    controls = conditioning.controls
    if not controls.load:
        return {}
    bearers = [room for room in conditioning.indoors() if room not in controls.load.spared]
    areas = shared_out(conditioning, bearers, stack.bearing[level].aim)
    free = [room for room in bearers if room not in controls.sized]
    if stack.bearing[level].least <= range_of(conditioning, bearers).most:
        free = [room for room in free if conditioning.types[room] != CORRIDOR]
    even = np.array([areas[room] for room in free])
    varied = even * rng.lognormal(sigma=SIZE_SPREAD, size=len(free))
    return dict(zip(free, (varied * even.sum() / (varied.sum() or 1)).tolist(), strict=True))


def _assignment(stack: Stack, level: int, drawn: Building, floor: Any, rng: np.random.Generator) -> Assignment | None:
    """`floor` is the indoor part of the storey beside it."""
    conditioning = stack.conditioning(level, drawn)
    controls = conditioning.controls
    nearest = min(drawn, key=lambda other: abs(other - level))
    twins = {well[level]: well[nearest] for well in stack.wells if level in well and nearest in well}
    spots = {stairs: landing_spots(drawn[nearest], twin) for stairs, twin in twins.items()}
    fixed = shapely.union_all(polygons([*controls.locks.values()])) if controls.locks else Polygon()
    areas = stack.areas[level]

    def prompted(conditioning: Conditioning, outline: np.ndarray | None) -> StoreyPrompt:
        """It is told the outline, and where its landings and front doors go."""
        free = (fixed.envelope.buffer(2 * STEP_IN) if outline is None else Polygon(outline)).difference(fixed)
        pins = landing_pins(conditioning, spots, free) | front_pins(conditioning, outline, rng)
        prompts = [prompt_for(conditioning.with_controls(footprint=outline, pins=pins | controls.pins))]
        if corridors := corridors_above(conditioning, drawn[nearest], twins, free):
            prompts.append(prompt_for(conditioning.with_controls(footprint=outline, locks=corridors | controls.locks)))
        return StoreyPrompt(level, conditioning, prompts)

    if 0 <= level < nearest:
        base = controls.footprint if controls.footprint is not None else _grown(floor, areas, rng)
        conditioning = conditioning.with_controls(footprint=base)
        return Assignment(prompted(conditioning, base), fills=False)

    wished = [own[0] for own in spots.values() if own] + _behind_front_doors(drawn[nearest])
    site = Site(
        floor,
        np.concatenate(drawn[nearest].tiling.loops),
        fixed,
        np.reshape([*controls.pins.values()], (-1, 2)),
        np.reshape(wished, (-1, 2)),
        room_groups(conditioning, set(controls.locks)),
    )
    outline = outline_on(site, areas)
    if level < 0:  # a basement carries nothing and is not seen, so its outline is only a suggestion
        fits = outline is not None and signed_area(outline) >= CRAMPED * areas.least
        return Assignment(prompted(conditioning, outline if fits else None), fills=False)
    if outline is None or signed_area(outline) < HOPELESS * areas.least:
        return None
    is_simple = isinstance(floor, Polygon) and not floor.interiors and is_sound_outline(corners(floor))
    fills = not controls.lenient and signed_area(outline) <= ROOMY * areas.most
    conditioning = conditioning.with_controls(
        footprint=outline if fills else None,
        support=corners(floor) if is_simple else outline,
        party_walls=_blind_walls(conditioning, drawn[nearest], level - nearest),
    )
    return Assignment(prompted(conditioning, outline), fills)


def _behind_front_doors(storey: Candidate) -> list[np.ndarray]:
    """A storey that gives up an end should keep the front."""
    doors = storey.doors[sorted(storey.conditioning.controls.front_doors)]
    return [door.mean(0) + STEP_IN * left_of(door[1] - door[0]) / length(door[1] - door[0]) for door in doors]


def _blind_walls(conditioning: Conditioning, below: Candidate, climb: int) -> np.ndarray | None:
    """The party walls, and those of any room below whose high ceiling rises before this storey's."""
    walls, load = conditioning.controls.party_walls, below.conditioning.controls.load
    if climb > 1 or not (load and load.spared):
        return walls
    lines = np.concatenate([wall_lines(below.tiling.loops[room]) for room in load.spared])
    raised = shapely.get_coordinates(lines).reshape(-1, 2, 2)
    return raised if walls is None else np.concatenate([walls, raised])


def _grown(cover: Any, areas: AreaRange, rng: np.random.Generator) -> np.ndarray:
    """The outline of the storey above, or if that is too small, its box drawn out on one side."""
    is_simple = isinstance(cover, Polygon) and not cover.interiors
    if cover.area >= areas.least and is_simple and is_sound_outline(corners(cover)):
        return corners(cover)
    box = np.reshape(cover.bounds, (2, 2))
    side, axis = rng.integers(2, size=2)
    size = box[1] - box[0]
    if size.prod() < areas.least:
        extension = max(round(areas.usual / size[1 - axis] - size[axis], 1), LEAST_EXTENSION)
        box[side, axis] += extension if side else -extension
    return corners(shapely.box(*box.ravel()))
