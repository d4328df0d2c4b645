"""The colour, normal and roughness maps of the substances, as arrays [v, u, channel] from 0 to 1."""

from functools import lru_cache

import numpy as np

from ...catalog.finishes import Colour
from ...catalog.substances import SUBSTANCES
from . import coverings, masonry, woodwork
from .canvas import PIXEL, SIZE, TILE, Relief

__all__ = ["SIZE", "TILE", "colour_map", "normal_map", "roughness_map"]

_DRAWINGS = vars(coverings) | vars(masonry) | vars(woodwork)  # a substance is drawn by the function of its name
_SMOOTHEST = 0.04


@lru_cache(maxsize=16)
def _relief(substance: str) -> Relief:
    relief: Relief = _DRAWINGS[substance]()
    return relief


def colour_map(substance: str, colour: Colour) -> np.ndarray:
    """In sRGB, with alpha. Apart from its filler, it has that colour on average."""
    relief = _relief(substance)
    shade = relief.shade / relief.shade.mean()
    pixels = np.empty((SIZE, SIZE, 4), np.float32)
    for channel, warming in enumerate((1, 0, -1)):
        own = colour[channel] * shade * (1 + warming * relief.warmth)
        pixels[..., channel] = own + relief.filler * (relief.filler_colour[channel] - own)
    alpha = SUBSTANCES[substance].alpha
    pixels[..., 3] = alpha + (1 - alpha) * relief.filler
    return pixels.clip(0.0, 1.0)


def normal_map(substance: str) -> np.ndarray:
    """In tangent space, with green up, as glTF has it."""
    height = np.broadcast_to(_relief(substance).height, (SIZE, SIZE))
    tilt_v, tilt_u = ((np.roll(height, 1, axis) - np.roll(height, -1, axis)) / (2 * PIXEL) for axis in (0, 1))
    length = np.sqrt(1 + tilt_u**2 + tilt_v**2)
    pixels = np.ones((SIZE, SIZE, 4), np.float32)
    for channel, part in enumerate((tilt_u, tilt_v, 1.0)):
        pixels[..., channel] = 0.5 + 0.5 * part / length
    return pixels


def roughness_map(substance: str) -> np.ndarray:
    """The same in every channel."""
    roughness = np.clip(SUBSTANCES[substance].roughness + _relief(substance).roughness, _SMOOTHEST, 1.0)
    pixels = np.ones((SIZE, SIZE, 4), np.float32)
    pixels[..., :3] = np.asarray(roughness)[..., None]
    return pixels
