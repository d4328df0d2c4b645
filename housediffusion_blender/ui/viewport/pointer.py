"""What the pointer is over and in the middle of. The tool writes it, the overlay shows it, no file stores it."""

from dataclasses import dataclass

import numpy as np

from .bubbles import GROUND, Hit
from .view import Box


@dataclass
class Pointer:
    region: int = 0  # address of the viewport that it is in
    over: Hit = GROUND
    button: int = -1  # among the cards' buttons
    new_door: tuple[int, np.ndarray, int | None] | None = None  # from a room, to a point, over a room
    box: Box | None = None
    slide: np.ndarray | None = None  # from where a wall or a door was grabbed to where it should go
    outline: list[np.ndarray] | None = None  # the corners of a footprint in the making, the pointer's last


POINTER = Pointer()
