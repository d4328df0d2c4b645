"""Putting each door on a wall between its two rooms, as near as it fits to where the model drew it."""

from collections.abc import Iterable
from itertools import product

import numpy as np

from model_server.floorplan import stairs
from model_server.floorplan.geometry import TOLERANCE, Tiling, Wall
from model_server.floorplan.layout import OUTSIDE, Conditioning
from model_server.floorplan.validity import DOOR_MARGIN, MIN_DOOR

JAMB = 0.15  # metres of wall kept beside a door where there is room
NARROW_DOOR = 0.8
SMALL_ROOMS = {"bathroom", "storage"}


def wall_needed(conditioning: Conditioning, link: int) -> float:
    return max(conditioning.controls.widths.get(link, 0), NARROW_DOOR) + 2 * JAMB


def free_stretches(walls: Iterable[Wall], openings: Iterable[np.ndarray]) -> list[Wall]:
    """What is left of some walls between the openings that lie in them."""
    stretches = list(walls)
    for opening in openings:
        remaining = []
        for wall in stretches:
            (x, y), (dx, dy) = (opening - wall.start).T.tolist(), wall.direction.tolist()
            low, high = sorted((x[0] * dx + y[0] * dy, x[1] * dx + y[1] * dy))
            if abs(x[0] * dy - y[0] * dx) > TOLERANCE or low < -TOLERANCE or high > wall.length + TOLERANCE:
                remaining.append(wall)
            else:
                remaining += [wall._replace(length=low), Wall(wall.at(high)[0], wall.direction, wall.length - high)]
        stretches = remaining
    return stretches


def place_doors(storey: Tiling, drawn: np.ndarray, conditioning: Conditioning) -> np.ndarray | None:
    """A segment for each link, or None if one finds no wall."""
    wells = conditioning.controls.stairwells
    for landings in product(*(stairs.landings(storey.loops[room], near) for room, near in wells.items())):
        for packed in (False, True):
            if (
                doors := _placed(storey, drawn, conditioning, dict(zip(wells, landings, strict=True)), packed)
            ) is not None:
                return doors
    return None


def _placed(
    storey: Tiling, drawn: np.ndarray, conditioning: Conditioning, landings: dict[int, np.ndarray], packed: bool
) -> np.ndarray | None:
    """With `packed`, doors that join the same two rooms are narrow, and keep to the end of their wall."""
    doors = np.zeros((len(conditioning.links), 2, 2))
    placed: dict[tuple[int, int], list[np.ndarray]] = {}
    for index, (a, b, kind) in enumerate(conditioning.links):
        asked = conditioning.controls.widths.get(index)
        least = max(asked or 0, MIN_DOOR)
        wanted = least if asked else _usual_width(conditioning, index, drawn[index])
        middle, siblings, walls = drawn[index].mean(0), placed.setdefault((a, b), []), storey.between(a, b)
        for room in landings.keys() & {a, b}:
            walls = stairs.beside(walls, landings[room])
        shared = packed and any(link[:2] == (a, b) for link in conditioning.links[index + 1 :])
        offers = []
        for wall in free_stretches(walls, siblings):
            if wall.length < least + 2 * DOOR_MARGIN * (kind != "open") - TOLERANCE:
                continue
            usual = max(wall.length - 2 * JAMB, min(NARROW_DOOR, wall.length - 2 * DOOR_MARGIN))
            width = max(min(least if shared else wanted, usual), least)
            margin = min(JAMB, (wall.length - width) / 2)
            start = 0 if shared else round(((middle - wall.start) @ wall.direction - width / 2) * 20) / 20
            start = min(max(start, margin), wall.length - width - margin)
            segment = wall.at(start, start + width)
            offers.append((np.hypot(*(segment.mean(0) - middle)) + 4 * (wanted - width), segment))
        if not offers:
            return None
        doors[index] = min(offers, key=lambda offer: offer[0])[1]
        siblings.append(doors[index])
    return doors


def _usual_width(conditioning: Conditioning, index: int, drawn: np.ndarray) -> float:
    a, b, kind = conditioning.links[index]
    if kind == "open":
        return max(round(float(np.hypot(*(drawn[1] - drawn[0]))), 1), 1.2)
    if b == OUTSIDE:
        return 2.5 if conditioning.types[a] == "garage" else 1.0
    return NARROW_DOOR if SMALL_ROOMS & {conditioning.types[a], conditioning.types[b]} else 0.9
