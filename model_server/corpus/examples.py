"""What the model learns from."""

from typing import NamedTuple

import numpy as np

from model_server.floorplan.envelopes import walled_outline
from model_server.floorplan.geometry import Tiling
from model_server.floorplan.layout import Conditioning, Layout
from model_server.repair.slants import squared


class Example(NamedTuple):
    conditioning: Conditioning
    layout: Layout
    outline: np.ndarray


def envelope_of(tiling: Tiling, conditioning: Conditioning) -> np.ndarray:
    """The outline without its balconies, and with a corner that is cut off put back."""
    outline = walled_outline(tiling, conditioning)
    return squared(outline)[0] if len(outline) % 2 else outline
