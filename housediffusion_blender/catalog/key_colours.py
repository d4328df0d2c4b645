"""The colour of a key and of its locks, in the editor and in the game."""

import colorsys
import zlib

_NAMED = {
    "brass": "#d9a441",
    "bronze": "#b8763a",
    "copper": "#e07b4a",
    "gold": "#ffd42a",
    "silver": "#d5dbe3",
    "iron": "#8b98a8",
    "bone": "#efe3c2",
    "jade": "#3fc99a",
    "red": "#f23d3d",
    "orange": "#ff8f26",
    "yellow": "#f5e63d",
    "green": "#45d152",
    "blue": "#4585ff",
    "purple": "#ad5cf2",
    "white": "#ffffff",
}
_HUES = 24
_SATURATION, _BRIGHTNESS = 0.7, 0.95


def key_colour(name: str) -> str:
    """As #rrggbb: that of the first metal or colour in its name, or else one that its name always gives."""
    for word in name.lower().replace("_", " ").split():
        if word in _NAMED:
            return _NAMED[word]
    hue = zlib.crc32(name.encode(errors="surrogatepass")) % _HUES / _HUES
    return "#" + bytes(round(255 * channel) for channel in colorsys.hsv_to_rgb(hue, _SATURATION, _BRIGHTNESS)).hex()
