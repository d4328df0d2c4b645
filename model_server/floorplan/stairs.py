"""What a stairwell needs: space for two flights side by side, and all its doors on one landing."""

import numpy as np

from model_server.floorplan.geometry import Wall

WIDTH, LENGTH = 2.2, 4.3  # metres, at least
LANDING = 1.3  # how far from its end of the room the doors may reach
MOST_DOORS = 3  # that a landing can take


def landings(loop: np.ndarray, near: np.ndarray | None = None) -> list[np.ndarray]:
    """The landing at each end of a rectangle, as its low and high corner; or only the one nearer a point."""
    low, high = loop.min(0), loop.max(0)
    cut = np.eye(2)[np.argmax(high - low)] * ((high - low).max() - LANDING)
    ends = [np.array([low, high - cut]), np.array([low + cut, high])]
    return ends if near is None else [min(ends, key=lambda end: float(np.hypot(*(end.mean(0) - near))))]


def beside(walls: list[Wall], landing: np.ndarray) -> list[Wall]:
    """The parts of a stairwell's walls that bound its landing."""
    clipped = [(wall, np.clip(wall.at(0, wall.length), *landing)) for wall in walls]
    return [
        Wall(ends[0], wall.direction, float((ends[1] - ends[0]) @ wall.direction))
        for wall, ends in clipped
        if abs((ends[0] - wall.start) @ wall.direction[::-1]) < 1e-6
    ]
