"""Tiling images, drawn by the add-on and packed into the .blend, so that every format can carry them."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ..catalog.finishes import Colour, hex_code
from ..catalog.substances import SUBSTANCES
from . import maps

_JPEG_QUALITY = 90
_SIZE = 256  # of a pattern, which covers one square metre
_U = np.arange(_SIZE)[None, :] / _SIZE  # across the image, from 0 to 1
_V = _U.T


def _joints(position: np.ndarray, count: int, pixels: int) -> np.ndarray:
    """Whether each pixel lies on one of `count` evenly spaced lines."""
    return (position * _SIZE + pixels / 2) % (_SIZE / count) < pixels


def _grid() -> np.ndarray:
    def lines(count: int, pixels: int) -> np.ndarray:
        return _joints(_U, count, pixels) | _joints(_V, count, pixels)

    return np.where(lines(1, 6), 0.5, np.where(lines(4, 2), 0.82, 1.0))


def _courses(rows: int, columns: int, stagger: float, variation: float, joint: float) -> np.ndarray:
    """Boards or tiles, each in a shade of its own."""
    row = (_V * rows).astype(int)
    shifted = (_U + row * stagger / columns) % 1
    shades = 1 - variation * np.random.default_rng(rows).random((rows, columns))
    on_joint = _joints(_V, rows, 1) | _joints(shifted, columns, 1)
    return shades[row, (shifted * columns).astype(int)] * np.where(on_joint, joint, 1.0)


PATTERNS: dict[str, Callable[[], np.ndarray]] = {
    "grid": _grid,
    "boards": lambda: _courses(8, 1, 0.375, 0.11, 0.78),
    "tiles": lambda: _courses(2, 2, 0.0, 0.02, 0.72),
    "paving": lambda: _courses(2, 2, 0.5, 0.08, 0.65),
    "shingles": lambda: _courses(4, 4, 0.5, 0.12, 0.7) * (1 - 0.25 * (_V * 4 % 1) ** 3),
}


def pattern_image(pattern: str, colour: Colour) -> Any:
    """A pattern in a colour, drawn the first time that it is asked for."""
    name = f"{pattern}_{hex_code(colour).removeprefix('#')}.png"
    image: Any = bpy.data.images.get((name, None))
    if image:
        return image
    pixels = np.ones((_SIZE, _SIZE, 4), np.float32)
    pixels[..., :3] = PATTERNS[pattern]()[..., None] * colour
    image = bpy.data.images.new(name, _SIZE, _SIZE)
    image.pixels.foreach_set(pixels.ravel())
    image.filepath_raw = f"//{name}"
    image.file_format = "PNG"
    image.pack()
    return image


def colour_image(substance: str, colour: Colour) -> Any:
    """A substance's colour map. It has alpha if the substance can be seen through."""
    stem = f"{substance}_{hex_code(colour).removeprefix('#')}"
    return _map_image(stem, lambda: maps.colour_map(substance, colour), alpha=SUBSTANCES[substance].alpha < 1)


def normal_image(substance: str) -> Any:
    """All the colours of a substance share it."""
    return _map_image(f"{substance}_normal", lambda: maps.normal_map(substance), is_data=True)


def roughness_image(substance: str) -> Any:
    """All the colours of a substance share it."""
    return _map_image(f"{substance}_roughness", lambda: maps.roughness_map(substance), is_data=True)


def _map_image(stem: str, draw: Callable[[], np.ndarray], is_data: bool = False, alpha: bool = False) -> Any:
    """As JPEG, which is a fifth of the size. Blender packs what it has drawn only as PNG, hence the file."""
    name = f"{stem}.png" if alpha else f"{stem}.jpg"
    image: Any = bpy.data.images.get((name, None))
    if image:
        return image
    image = bpy.data.images.new(name, maps.SIZE, maps.SIZE, alpha=alpha, is_data=is_data)
    image.pixels.foreach_set(draw().ravel())
    image.file_format = "PNG" if alpha else "JPEG"
    scratch = Path(bpy.app.tempdir, name)
    image.save(filepath=str(scratch), quality=_JPEG_QUALITY)
    data = scratch.read_bytes()
    scratch.unlink()
    image.filepath_raw = f"//{name}"
    image.pack(data=data, data_len=len(data))
    image.source = "FILE"
    return image
