"""What each storey asks of the next: its stairs in the same place, and walls to stand on."""

from typing import Any, NamedTuple

import numpy as np
import shapely
from shapely import Polygon

from model_server.floorplan import stairs
from model_server.floorplan.diagram import Diagram
from model_server.floorplan.geometry import Tiling, corners, largest_part
from model_server.floorplan.layout import Conditioning
from model_server.floorplan.room_types import ROOM_TYPES
from model_server.floorplan.validity import has_jog, too_narrow
from model_server.pipeline.prompts import prompt_for
from model_server.repair.ranking import Candidate

SQUEEZE = 0.85  # how far a storey's rooms may shrink to fit on the one below


class StoreyPrompt(NamedTuple):
    level: int
    conditioning: Conditioning
    prompts: list[Conditioning]  # samples take these by turns


class Stack:
    """The storeys of a diagram, in the order of drawing. Each after the first is next to one before it."""

    def __init__(self, diagram: Diagram) -> None:
        self.parts = diagram.storeys()
        self.conditionings = {level: part.conditioning() for level, part in self.parts.items()}
        number = {room.id: k for part in self.parts.values() for k, room in enumerate(part.rooms)}
        self.wells = [{room.storey: number[room.id] for room in column} for column in diagram.stairwells()]
        for well in self.wells:
            self._share_controls(well)
        first = max(self.conditionings, key=lambda level: (self.conditionings[level].controls.placed, -abs(level)))
        self.levels = sorted(self.conditionings, key=lambda level: (abs(level - first), -level))

    def task(self, drawn: dict[int, Candidate], rng: np.random.Generator) -> StoreyPrompt:
        """The next storey to draw."""
        level = self.levels[len(drawn)]
        conditioning = self.conditionings[level]
        if not drawn:
            return StoreyPrompt(level, conditioning, [self._enlarged(prompt_for(conditioning), level)])
        beside = level - 1 if level - 1 in drawn else level + 1
        other, wells = drawn[beside], {well[level]: well[beside] for well in self.wells if {level, beside} <= set(well)}
        exits = {room: _exit(other, twin) for room, twin in wells.items()}
        conditioning = conditioning.with_controls(
            locks=conditioning.controls.locks | {room: other.storey.loops[twin] for room, twin in wells.items()},
            stairwells={room: exits.get(room) for room in conditioning.controls.stairwells},
        )
        indoors = [room for room, name in enumerate(other.conditioning.types) if not ROOM_TYPES[name].open_air]
        area = self._area(level)
        if level < beside and level >= 0:  # drawn from the top down
            cover = shapely.union_all(other.storey.shapes[indoors])
            conditionings = [conditioning := conditioning.with_controls(footprint=_grown(cover, area, rng))]
        else:
            kept = {end for link in other.conditioning.links for end in link[:2] if {*link[:2]} & {*wells.values()}}
            outlines = [_shrunk(other.storey, indoors, kept | {*wells.values()}, area, rng) for _ in range(4)]
            if level > 0:
                whole = shapely.union_all(other.storey.shapes[indoors])
                outlines = outlines if _tidy(whole) else outlines[:1]
                conditioning = conditioning.with_controls(support=corners(whole) if _tidy(whole) else outlines[0])
            placed = conditioning.controls.pins or conditioning.controls.locks.keys() - wells.keys()
            conditionings = (
                [conditioning] if placed else [conditioning.with_controls(footprint=outline) for outline in outlines]
            )
        # The room that the stairs open into lies above the one that they are entered from.
        halls = {
            a + b - room: at
            for room, at in exits.items()
            for a, b, _ in conditioning.links
            if room in (a, b) and b >= 0
        }
        pins = {room: at for room, at in halls.items() if at is not None} | conditioning.controls.pins
        return StoreyPrompt(level, conditioning, [prompt_for(one.with_controls(pins=pins)) for one in conditionings])

    def _share_controls(self, well: dict[int, int]) -> None:
        """What is set on one room of a stairwell holds for all. One left free is made to take two flights."""
        rooms = [(self.conditionings[level], room) for level, room in well.items()]
        free = all(conditioning.door_counts()[room] <= stairs.MOST_DOORS for conditioning, room in rooms)
        for kind in ("locks", "areas", "corners", "pins"):
            tables = [(getattr(conditioning.controls, kind), room) for conditioning, room in rooms]
            for value in [table[room] for table, room in tables if room in table][:1]:
                for table, room in tables:
                    table.setdefault(room, value)
        for conditioning, room in rooms:
            controls = conditioning.controls
            widths = [width for link, width in controls.widths.items() if room in conditioning.links[link][:2]]
            free &= room not in controls.locks and controls.corners.get(room, 4) == 4 and max(widths, default=0) <= 1
            free &= controls.areas.get(room, np.inf) >= stairs.WIDTH * stairs.LENGTH
        for conditioning, room in rooms if free else ():
            conditioning.controls.stairwells[room], conditioning.controls.corners[room] = None, 4

    def _area(self, level: int) -> float:
        """The indoor area that a storey needs for its own rooms, and to carry those above."""
        above = [_indoor_area(conditioning) for other, conditioning in self.conditionings.items() if other > level >= 0]
        return max(_indoor_area(self.conditionings[level]), SQUEEZE * max(above, default=0))

    def _enlarged(self, prompt: Conditioning, level: int) -> Conditioning:
        growth = self._area(level) / max(_indoor_area(prompt), 1)
        if growth < 1.03 or prompt.controls.footprint is not None:
            return prompt
        limits = [0.9 * (ROOM_TYPES[name].area[1] or np.inf) for name in prompt.types]
        areas = dict(enumerate(np.minimum(np.array(prompt.usual_areas()) * growth, limits).tolist()))
        return prompt.with_controls(areas=areas | prompt.controls.areas)


def _indoor_area(conditioning: Conditioning) -> float:
    return sum(
        area
        for area, name in zip(conditioning.usual_areas(), conditioning.types, strict=True)
        if not ROOM_TYPES[name].open_air
    )


def _exit(candidate: Candidate, room: int) -> np.ndarray | None:
    """A point just outside a room's first door."""
    for door, link in zip(candidate.doors, candidate.conditioning.links, strict=True):
        if room in link[:2]:
            across = (door[1] - door[0])[::-1] * [1, -1] / np.hypot(*(door[1] - door[0]))
            return door.mean(0) + 0.6 * across * (1 if room == link.a else -1)
    return None


def _tidy(shape: shapely.Geometry) -> bool:
    return isinstance(shape, Polygon) and not (shape.interiors or too_narrow(shape) or has_jog(corners(shape)))


def _shrunk(storey: Tiling, rooms: list[int], kept: set[int], area: float, rng: np.random.Generator) -> np.ndarray:
    """The outline of as many of a storey's rooms as come nearest to an area."""
    shape = shapely.union_all(storey.shapes[rooms])
    for room in rng.permutation([room for room in rooms if room not in kept]).tolist() * 2:
        rest = shape.difference(storey.shapes[room])
        nearer = abs(rest.area - 1.05 * area) < abs(shape.area - 1.05 * area) and rest.area > SQUEEZE * area
        if _tidy(rest) and (not _tidy(shape) or (nearer and len(corners(rest)) <= len(corners(shape)) + 2)):
            shape = rest
    return corners(largest_part(shape))


def _grown(cover: Any, area: float, rng: np.random.Generator) -> np.ndarray:
    """An outline around a shape, drawn out on one side to an area."""
    outline = corners(largest_part(cover))
    if cover.area > SQUEEZE * area and _tidy(cover):
        return outline
    box = np.reshape(cover.bounds, (2, 2))
    side, axis = rng.integers(2, size=2)
    lacking = area / np.ptp(box, axis=0)[1 - axis] - np.ptp(box, axis=0)[axis]
    box[side, axis] += (2 * side - 1) * round(lacking, 1) * (lacking > 1)
    return corners(shapely.box(*box.ravel()))
