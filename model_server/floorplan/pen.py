"""SVG elements from points in metres, with y up."""

from collections.abc import Iterable
from typing import Any
from xml.etree.ElementTree import Element, SubElement

INK = "#2b2b2e"
UNITS = 100.0  # user units to a metre
LETTER = 0.0066  # metres that a bold letter takes for each unit of font size


def canvas(box: Any, pixels_per_unit: float) -> Element:
    """A white page. The box is its left, top, width and height in user units."""
    x, y, width, height = map(float, box)
    size = attributes(width=width * pixels_per_unit, height=height * pixels_per_unit, font_family="sans-serif")
    svg = Element("svg", size, xmlns="http://www.w3.org/2000/svg", viewBox=f"{x:.0f} {y:.0f} {width:.0f} {height:.0f}")
    SubElement(svg, "rect", attributes(x=x, y=y, width=width, height=height, fill="white"))
    return svg


def path(parent: Element, lines: Iterable[Any], closing: str = "", **style: Any) -> None:
    """Draw lines through points. A `closing` of "Z" makes loops of them."""
    data = " ".join("M" + " ".join(map(pair, line)) + closing for line in lines if len(line))
    SubElement(parent, "path", attributes(**{"d": data, "fill": "none", "stroke_width": 1.5, **style}))


def text(parent: Element, at: Any, words: str, size: float, **style: Any) -> None:
    """Write words, centred on a point unless the style says otherwise."""
    placed = {"x": UNITS * at[0], "y": -UNITS * at[1], "font_size": size, "fill": INK, "text_anchor": "middle"}
    SubElement(parent, "text", attributes(**placed | style)).text = words


def pair(point: Any) -> str:
    """A point in user units."""
    return f"{UNITS * point[0]:.1f},{-UNITS * point[1]:.1f}"


def attributes(**values: Any) -> dict[str, str]:
    """Python's keywords and numbers as SVG spells them."""
    return {
        name.replace("_", "-"): str(round(value, 2) if isinstance(value, float) else value)
        for name, value in values.items()
    }
