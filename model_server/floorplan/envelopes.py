"""The envelope: a storey's outer walls, which its balconies stand outside."""

import numpy as np

from model_server.floorplan.geometry import Tiling
from model_server.floorplan.layout import Conditioning

BALCONY = "balcony"
FEW_CORNERS = 10  # any building of a few rectangles may have so many
ROOMS_PER_WING = 14  # and two more for each so many rooms


def walled_outline(tiling: Tiling, conditioning: Conditioning) -> np.ndarray:
    """The outline without its balconies."""
    walled = [base != BALCONY for base in conditioning.types]
    return tiling.outline if all(walled) or not any(walled) else Tiling(tiling.shapes[walled]).outline


def most_corners(rooms: int) -> int:
    """Of an outline that still reads as a body with wings."""
    return FEW_CORNERS + 2 * (rooms // ROOMS_PER_WING)
