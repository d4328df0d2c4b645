"""What each storey asks of the next: its stairs in the same place, and walls to stand on."""

from typing import Any

import numpy as np
import shapely
from shapely import Polygon

from model_server.floorplan.diagram import Diagram
from model_server.floorplan.geometry import Tiling, corners, is_square, largest_part, left_of, length
from model_server.floorplan.layout import Conditioning
from model_server.floorplan.validity import has_jog, too_narrow
from model_server.pipeline.prompts import StoreyPrompt, prompt_for
from model_server.pipeline.stairwells import Well, set_up_stairwell, with_drawn_stairs
from model_server.repair.ranking import Building, Candidate

SQUEEZE = 0.85  # how far a storey's rooms may shrink to fit on the one below
ROOMY = 1.05  # the outline that is suggested for a storey, over the area that its rooms need
OUTLINES = 4  # that are suggested for each storey
LEAST_GROWTH = 1.03  # a first storey is enlarged only if those above it need this much more
NEAR_LIMIT = 0.9  # and each of its rooms only to this share of its greatest comfortable area
STEP_OUT = 0.6  # metres from a stairwell's door to a point of the room beyond it
LEAST_EXTENSION = 1.0  # metres by which a storey may reach beyond the one above it


class Stack:
    """The storeys of a diagram, in the order of drawing. Each after the first is next to one before it."""

    def __init__(self, diagram: Diagram, lenient: bool = False) -> None:
        self.parts = diagram.storeys()
        self.conditionings = {
            level: part.conditioning().with_controls(lenient=lenient) for level, part in self.parts.items()
        }
        number = {room.id: k for part in self.parts.values() for k, room in enumerate(part.rooms)}
        self.wells: list[Well] = [{room.storey: number[room.id] for room in well} for well in diagram.stairwells()]
        for well in self.wells:
            set_up_stairwell(well, self.conditionings)
        first = max(self.conditionings, key=lambda level: (self.conditionings[level].controls.placed, -abs(level)))
        self.levels = sorted(self.conditionings, key=lambda level: (abs(level - first), -level))

    def conditioning(self, level: int, drawn: Building) -> Conditioning:
        """A storey's conditioning, with the stairs that other storeys have settled."""
        return with_drawn_stairs(self.conditionings[level], level, self.wells, drawn)

    def next_storey(self, drawn: Building, rng: np.random.Generator) -> StoreyPrompt:
        """The storey to draw after these."""
        level = self.levels[len(drawn)]
        conditioning = self.conditioning(level, drawn)
        if not drawn:
            return StoreyPrompt(level, conditioning, [self._enlarged(prompt_for(conditioning), level)])

        beside = level - 1 if level - 1 in drawn else level + 1
        other = drawn[beside]
        twins = {well[level]: well[beside] for well in self.wells if level in well and beside in well}
        if 0 <= level < beside:
            conditioning = conditioning.with_controls(footprint=_grown(_indoors(other), self._area(level), rng))
            told = [conditioning]
        else:
            conditioning, told = self._following(conditioning, level, other, twins, rng)
        pins = _hall_pins(conditioning, other, twins) | conditioning.controls.pins
        return StoreyPrompt(level, conditioning, [prompt_for(one.with_controls(pins=pins)) for one in told])

    def _following(
        self, conditioning: Conditioning, level: int, other: Candidate, twins: dict[int, int], rng: np.random.Generator
    ) -> tuple[Conditioning, list[Conditioning]]:
        """An upper storey or a basement: what it must meet, and the same with each outline that is suggested."""
        kept = {room for twin in twins.values() for room in (twin, *other.conditioning.neighbours(twin))}
        indoors = other.conditioning.indoors()
        outlines = [_shrunk(other.tiling, indoors, kept, self._area(level), rng) for _ in range(OUTLINES)]
        if level > 0:
            below = _indoors(other)
            if not _is_tidy(below):
                outlines = outlines[:1]
            conditioning = conditioning.with_controls(support=corners(below) if _is_tidy(below) else outlines[0])
        controls = conditioning.controls
        if controls.pins or controls.locks.keys() - twins.keys():
            return conditioning, [conditioning]
        # Rooms reach a slanted wall only if they are made to fill their outline, which set areas may not allow.
        on_slants = other.conditioning.controls.footprint is not None and not is_square(outlines[0])
        if level > 0 and on_slants and not controls.areas.keys() - twins.keys():
            conditioning = conditioning.with_controls(footprint=outlines[0])
            return conditioning, [conditioning]
        return conditioning, [conditioning.with_controls(footprint=outline) for outline in outlines]

    def _area(self, level: int) -> float:
        """The indoor area that a storey needs for its own rooms, and to carry those above."""
        above = [_indoor_area(conditioning) for other, conditioning in self.conditionings.items() if other > level >= 0]
        return max(_indoor_area(self.conditionings[level]), SQUEEZE * max(above, default=0))

    def _enlarged(self, prompt: Conditioning, level: int) -> Conditioning:
        """A first storey's prompt, with rooms large enough to carry the storeys above."""
        growth = self._area(level) / max(_indoor_area(prompt), 1)
        if growth < LEAST_GROWTH or prompt.controls.footprint is not None:
            return prompt
        limits = [NEAR_LIMIT * (room_type.area[1] or np.inf) for room_type in prompt.room_types()]
        areas = dict(enumerate(np.minimum(np.array(prompt.usual_areas()) * growth, limits).tolist()))
        controls = self.conditionings[level].controls
        fixed = {room: area for room, area in prompt.controls.areas.items() if room in controls.stairwells}
        return prompt.with_controls(areas=areas | fixed | controls.areas)


def _indoors(storey: Candidate) -> Any:
    return shapely.union_all(storey.tiling.shapes[storey.conditioning.indoors()])


def _indoor_area(conditioning: Conditioning) -> float:
    areas = conditioning.usual_areas()
    return sum(areas[room] for room in conditioning.indoors())


def _hall_pins(conditioning: Conditioning, other: Candidate, twins: dict[int, int]) -> dict[int, np.ndarray]:
    """A hint that the room which the stairs open into lies above the one that they are entered from."""
    doors = conditioning.door_counts()
    pins = {}
    for room, twin in twins.items():
        halls = conditioning.neighbours(room)
        links = other.conditioning.links_of(twin)
        if halls and links:
            door = other.doors[links[0]]
            side = -1 if other.conditioning.links[links[0]].a == twin else 1  # a link's first room is on its left
            away = side * left_of(door[1] - door[0]) / length(door[1] - door[0])
            pins[max(halls, key=doors.__getitem__)] = door.mean(0) + STEP_OUT * away
    return pins


def _is_tidy(shape: shapely.Geometry) -> bool:
    return isinstance(shape, Polygon) and not (shape.interiors or too_narrow(shape) or has_jog(corners(shape)))


def _shrunk(tiling: Tiling, rooms: list[int], kept: set[int], area: float, rng: np.random.Generator) -> np.ndarray:
    """The outline of as many of a storey's rooms as come nearest to an area."""
    shape = shapely.union_all(tiling.shapes[rooms])
    spare = rng.permutation([room for room in rooms if room not in kept]).tolist()
    for room in spare + spare:  # a room may become spare once another has gone
        rest = shape.difference(tiling.shapes[room])
        nearer = abs(rest.area - ROOMY * area) < abs(shape.area - ROOMY * area) and rest.area > SQUEEZE * area
        if _is_tidy(rest) and (not _is_tidy(shape) or (nearer and len(corners(rest)) <= len(corners(shape)) + 2)):
            shape = rest
    return corners(largest_part(shape))


def _grown(cover: Any, area: float, rng: np.random.Generator) -> np.ndarray:
    """An outline around a shape, drawn out on one side to an area."""
    if cover.area > SQUEEZE * area and _is_tidy(cover):
        return corners(cover)
    box = np.reshape(cover.bounds, (2, 2))
    side, axis = rng.integers(2, size=2)
    size = box[1] - box[0]
    extension = round(area / size[1 - axis] - size[axis], 1)
    if extension > LEAST_EXTENSION:
        box[side, axis] += extension if side else -extension
    return corners(shapely.box(*box.ravel()))
