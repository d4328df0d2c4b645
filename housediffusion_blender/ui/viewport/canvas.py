"""Shapes and words in pixels, gathered as arrays and painted with a few draw calls."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import blf
import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader

from ...editor.polygons import pointing
from .view import Box, Viewport

Colour = tuple[float, float, float, float]
FONT = 0
HALF_CAPITAL = 0.36  # of the text's size
DASH_PERIOD = 12  # unscaled pixels
MOST_DASHES = 60  # on one line


@dataclass
class _Shapes:
    width: float  # of lines; 0 for triangles
    corners: list[np.ndarray]
    colours: list[np.ndarray]


@dataclass(frozen=True)
class _Words:
    text: str
    x: float
    y: float
    size: float
    colour: Colour


class Canvas:
    """Later calls lie on top. Widths and text sizes are in unscaled pixels; positions are in real ones."""

    def __init__(self, viewport: Viewport) -> None:
        self.viewport = viewport
        self.ui = viewport.ui
        self.layers: list[_Shapes | _Words] = []

    def triangles(self, corners: Any, colours: Any) -> None:
        """Three corners for each; one colour for all, or one for each."""
        self._add(0, np.reshape(corners, (-1, 3, 2)), colours)

    def lines(self, ends: Any, colours: Any, width: float) -> None:
        """Two ends for each; one colour for all, or one for each."""
        self._add(width * self.ui, np.reshape(ends, (-1, 2, 2)), colours)

    def dashes(self, ends: Any, colour: Colour, width: float) -> None:
        for start, end in np.reshape(ends, (-1, 2, 2)):
            length = np.nan_to_num(np.linalg.norm(end - start))
            count = int(np.clip(length / (DASH_PERIOD * self.ui), 1, MOST_DASHES))
            self.lines(np.linspace(start, end, 2 * count + 2), colour, width)

    def fill(self, loops: np.ndarray, colours: Any) -> None:
        """Loops of equal length, (loops, corners, 2), each wholly visible from its middle."""
        middles = np.broadcast_to(loops.mean(1, keepdims=True), loops.shape)
        self.triangles(np.stack([middles, loops, np.roll(loops, -1, 1)], 2), _for_each_corner(colours, loops))

    def outline(self, loops: np.ndarray, colours: Any, width: float) -> None:
        """The edges of loops of equal length."""
        self.lines(np.stack([loops, np.roll(loops, -1, 1)], 2), _for_each_corner(colours, loops), width)

    def dots(self, centres: Any, radius: float, colours: Any) -> None:
        loops = np.reshape(centres, (-1, 1, 2)) + circle(14) * radius * self.ui
        self.fill(loops, colours)
        self.outline(loops, colours, 1)  # lines are antialiased, and triangles are not

    def box(self, box: Box, colour: Colour, edge: Colour | None = None, edge_width: float = 1) -> None:
        """With rounded corners."""
        left, bottom, right, top = box
        radius = min(5 * self.ui, (right - left) / 2, (top - bottom) / 2)
        corners = np.array([(right, top), (left, top), (left, bottom), (right, bottom)])
        centres = corners + radius * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
        loop = (centres[:, None] + _QUARTERS * radius).reshape(1, -1, 2)
        self.fill(loop, colour)
        if edge:
            self.outline(loop, edge, edge_width)

    def text(self, text: str, at: Any, size: float, colour: Colour, align: float = 0.5) -> None:
        """`at` is level with the middle of the capitals. `align` is 0 to start there, 1 to end there."""
        x = at[0] - align * self.width_of(text, size)
        y = at[1] - HALF_CAPITAL * size * self.ui
        if -500 < x < self.viewport.size[0] and -50 < y < self.viewport.size[1]:
            self.layers.append(_Words(text, round(x), round(y), size * self.ui, colour))

    def note(self, lines: Sequence[str], top: Any, size: float, colour: Colour, ground: Colour) -> Box:
        """Centred lines on a box that hangs from `top`."""
        leading = 1.35 * size * self.ui
        pad = 0.2 * size * self.ui
        half = max(self.width_of(line, size) for line in lines) / 2 + 3 * pad
        box = (top[0] - half, top[1] - len(lines) * leading - 2 * pad, top[0] + half, top[1])
        self.box(box, ground)
        for row, line in enumerate(lines):
            self.text(line, (top[0], top[1] - pad - (row + 0.5) * leading), size, colour)
        return box

    def width_of(self, text: str, size: float) -> float:
        return text_width(text, size * self.ui)

    def clipped(self, text: str, size: float, width: float) -> str:
        """As much of a text as fits a width in real pixels."""
        if self.width_of(text, size) <= width:
            return text
        text = text[:80]
        while text and self.width_of(f"{text}…", size) > width:
            text = text[:-1]
        return f"{text}…"

    def paint(self) -> None:
        """Draw all that was gathered. This alone needs a window."""
        for layer in self.layers:
            if isinstance(layer, _Words):
                blf.size(FONT, layer.size)
                blf.color(FONT, *layer.colour)
                blf.position(FONT, layer.x, layer.y, 0)
                blf.draw(FONT, layer.text)
            else:
                _paint_shapes(layer, self.viewport.size)
        gpu.state.blend_set("NONE")

    def _add(self, width: float, shapes: np.ndarray, colours: Any) -> None:
        """One colour for all the shapes, or one for each."""
        visible = np.isfinite(shapes).all((1, 2))
        if not visible.any():
            return
        last = self.layers[-1] if self.layers else None
        if not (isinstance(last, _Shapes) and last.width == width):
            last = _Shapes(width, [], [])
            self.layers.append(last)
        last.corners.append(shapes[visible].reshape(-1, 2))
        last.colours.append(np.broadcast_to(colours, (len(shapes), 4))[visible].repeat(shapes.shape[1], 0))


def _paint_shapes(shapes: _Shapes, size: tuple[int, int]) -> None:
    gpu.state.blend_set("ALPHA")  # drawing text resets it
    shader = gpu.shader.from_builtin("POLYLINE_FLAT_COLOR" if shapes.width else "FLAT_COLOR")
    shader.bind()
    if shapes.width:
        shader.uniform_float("viewportSize", size)
        shader.uniform_float("lineWidth", shapes.width)
    colours = np.concatenate(shapes.colours, dtype=np.float32)
    corners = np.zeros((len(colours), 3), np.float32)
    corners[:, :2] = np.concatenate(shapes.corners)
    attributes: Any = {"pos": corners, "color": colours}
    batch_for_shader(shader, "LINES" if shapes.width else "TRIS", attributes).draw(shader)


def _for_each_corner(colours: Any, loops: np.ndarray) -> Any:
    return np.repeat(colours, loops.shape[1], 0) if np.ndim(colours) == 2 else colours


@lru_cache
def circle(corners: int) -> np.ndarray:
    """Points on a circle of radius one, from the east."""
    return pointing(np.linspace(0, 2 * np.pi, corners, endpoint=False))


_QUARTERS = np.array([pointing(np.linspace(quarter, quarter + 1, 4) * np.pi / 2) for quarter in range(4)])


@lru_cache(maxsize=4096)
def text_width(text: str, size: float) -> float:
    """In real pixels, as the size is."""
    blf.size(FONT, size)
    return blf.dimensions(FONT, text)[0]


def wrapped(text: str, size: float, width: float) -> list[str]:
    """Broken at spaces, so that each line fits a width in real pixels if it can."""
    lines: list[str] = []
    for word in text.split():
        if lines and text_width(f"{lines[-1]} {word}", size) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines or [""]
