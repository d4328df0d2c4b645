"""What the model learns from."""

from typing import NamedTuple

import numpy as np

from model_server.floorplan.geometry import Tiling
from model_server.floorplan.layout import Conditioning, Layout
from model_server.repair.slants import squared


class Example(NamedTuple):
    conditioning: Conditioning
    layout: Layout
    outline: np.ndarray


def envelope_of(tiling: Tiling, conditioning: Conditioning) -> np.ndarray:
    """The outline without its balconies, and with a corner that is cut off put back."""
    walled = [name != "balcony" for name in conditioning.types]
    outline = tiling.outline if all(walled) or not any(walled) else Tiling(tiling.shapes[walled]).outline
    return squared(outline)[0] if len(outline) % 2 else outline
