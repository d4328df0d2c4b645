"""The overlay's colours, in sRGB."""

from ...catalog.finishes import srgb
from ...catalog.key_colours import key_colour
from ...catalog.room_types import RoomType
from .canvas import Colour


def from_hex(code: str, alpha: float = 1.0) -> Colour:
    return (*srgb(code), alpha)


INK = from_hex("#1c1e22")
FAINT_INK = from_hex("#1c1e22", 0.7)
PAPER = from_hex("#f2f0ea")
FAINT_PAPER = from_hex("#f2f0ea", 0.62)
GHOST = from_hex("#f2f0ea", 0.3)
SLATE = from_hex("#222428", 0.94)
LIT_SLATE = from_hex("#3a3d44", 0.96)
SELECTED = from_hex("#ff9a1f")
CHOSEN = from_hex("#5b9bff")
LOCK_TINT = from_hex("#5b9bff", 0.28)
PLOT = from_hex("#7fe0a8")
PLOT_TINT = from_hex("#7fe0a8", 0.08)
COVERED_PLOT = from_hex("#2fa866", 0.45)
SIGHT = from_hex("#4fe3ff")
GREEN = from_hex("#3ecf6e")
YELLOW = from_hex("#ffd23e")
RED = from_hex("#ff4d4d")
DARK_RED = from_hex("#8f1d1d", 0.96)
DARK_YELLOW = from_hex("#6b5200", 0.96)


def of_key(name: str) -> Colour:
    return from_hex(key_colour(name))


def of_type(room_type: RoomType, alpha: float = 1.0) -> Colour:
    """The colour of a room type's bubbles."""
    return (*room_type.colour, alpha)
