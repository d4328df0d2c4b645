"""The variants as a strip of cards along the bottom of the viewport."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from ...editor.properties import Variant, Variants
from ...editor.summaries import caption_of, in_order, summary_of
from . import colours
from .canvas import Canvas, circle
from .draw_diagram import draw_badges
from .plan_shapes import stored_shapes
from .view import Box, Viewport

# Unscaled pixels.
WIDEST = 156
NARROWEST = 132
CAPTION = 82  # the height of a card's words
GAP = 8
APART = 24  # more gap, before the closest plans
BANNER = 18  # the height of the strip that marks one
END = 52  # the width of the buttons after the cards

PICTURE = 0.8  # its height, as a share of the card's width
_STAR = circle(10)[:, ::-1] * np.tile([[1], [0.45]], (5, 1))  # every other point is drawn in


class Button(NamedTuple):
    action: Literal["star", "show", "turn", "more"]
    variant: int
    box: Box


def strip_height(viewport: Viewport) -> float:
    """The most that the cards take of the viewport, in pixels."""
    return (PICTURE * WIDEST + CAPTION + 2 * GAP + BANNER) * viewport.ui


def buttons(viewport: Viewport, variants: Variants) -> list[Button]:
    """If the cards do not all fit, the page with the variant on show, and a button that turns to the next."""
    order = in_order(variants)
    total = len(order)
    first_closest = next((index for index in order if summary_of(variants.plans[index]).misses), None)
    apart = 0 if first_closest is None else APART
    ui = viewport.ui
    left, bottom, right, _ = (edge / ui for edge in viewport.free)
    space = right - left - 2 * GAP - END - apart
    fit = int(space // (NARROWEST + GAP))
    if fit < 1 or not total:
        return []
    first = order.index(variants.shown_index) // fit * fit if variants.shown else 0
    page = order[first : first + fit]
    width = min(WIDEST, space / min(fit, total) - GAP)
    x = (left + right - len(page) * (width + GAP) - END - apart) / 2
    y = bottom + GAP
    top = y + PICTURE * width + CAPTION
    found = []
    for index in page:
        if index == first_closest:
            x += apart
        found.append(Button("star", index, (x + width - 28, y + CAPTION - 24, x + width, y + CAPTION + 2)))
        found.append(Button("show", index, (x, y, x + width, top)))
        x += width + GAP
    if total > fit:
        found.append(Button("turn", order[(first + len(page)) % total], (x, (y + top + GAP) / 2, x + END, top)))
        top = (y + top - GAP) / 2
    found.append(Button("more", -1, (x, y, x + END, top)))
    return [button._replace(box=tuple(edge * ui for edge in button.box)) for button in found]  # type: ignore[arg-type]


def button_at(all_buttons: list[Button], pixel: Sequence[float]) -> int:
    """The place of the first button that holds a pixel, or -1."""
    for place, (_, _, (left, bottom, right, top)) in enumerate(all_buttons):
        if left <= pixel[0] <= right and bottom <= pixel[1] <= top:
            return place
    return -1


def draw_cards(canvas: Canvas, variants: Variants, storey: int, lit: int) -> None:
    """`lit` is the place of the button under the pointer."""
    found = buttons(canvas.viewport, variants)
    for place, (action, index, box) in reversed(list(enumerate(found))):
        middle = np.reshape(box, (2, 2)).mean(0)
        if action == "star":
            star = (middle + _STAR * 8 * canvas.ui)[None]
            if variants.plans[index].favourite:
                canvas.fill(star, colours.YELLOW)
            bright = variants.plans[index].favourite or place == lit
            canvas.outline(star, colours.YELLOW if bright else colours.FAINT_PAPER, 1)
            continue
        ground = colours.LIT_SLATE if place == lit else colours.SLATE
        if action == "show":
            canvas.box(box, ground, colours.CHOSEN if index == variants.shown_index else None, 2.5)
            _draw_picture(canvas, variants.plans[index], storey, box)
            _draw_words(canvas, variants.plans[index], box)
            if summary_of(variants.plans[index]).misses:
                _draw_banner(canvas, box)
        else:
            canvas.box(box, ground)
            canvas.text("More" if action == "more" else "Next", middle, 12, colours.PAPER)


def _draw_picture(canvas: Canvas, variant: Variant, storey: int, box: Box) -> None:
    left, bottom, right, top = box
    ui = canvas.ui
    summary = summary_of(variant)
    shapes = stored_shapes(variant.plan_json, storey)
    ground = stored_shapes(variant.plan_json, 0)
    low, high = summary.bounds
    space = np.array([right - left - 18 * ui, top - bottom - (CAPTION + 14) * ui])
    scale = (space / (high - low).clip(1e-3)).min()
    middle = np.array([left + right, top + bottom + (CAPTION - 4) * ui]) / 2
    origin = middle - (low + high) / 2 * scale
    if storey:
        canvas.triangles(origin + ground.triangles * scale, colours.GHOST)
    canvas.triangles(origin + shapes.triangles * scale, shapes.tints)
    canvas.lines(origin + shapes.walls * scale, colours.INK, 1.5)
    canvas.lines(origin + shapes.doors * scale, (1, 1, 1, 1), 2.5)
    missing = {miss.room for miss in summary.misses}
    for rooms, colour in ((summary.remarked_rooms - missing, colours.YELLOW), (missing, colours.RED)):
        middles = np.reshape([middle for room, middle in shapes.middles.items() if room in rooms], (-1, 2))
        draw_badges(canvas, origin + middles * scale, colour, 5.5)


def _draw_banner(canvas: Canvas, box: Box) -> None:
    left, _, right, top = box
    height = BANNER * canvas.ui
    canvas.box((left, top + canvas.ui, right, top + height), colours.DARK_RED)
    canvas.text("Misses a control", ((left + right) / 2, top + height / 2), 10, colours.PAPER)


def _draw_words(canvas: Canvas, variant: Variant, box: Box) -> None:
    left, bottom, right, _ = box
    ui = canvas.ui
    summary = summary_of(variant)
    x = left + 9 * ui
    width = right - left - 16 * ui
    canvas.text(summary.headline, (x, bottom + 71 * ui), 13, colours.PAPER, align=0)
    origin_line = canvas.clipped(caption_of(variant), 10, width)
    canvas.text(origin_line, (x, bottom + 54 * ui), 10, colours.FAINT_PAPER, align=0)
    for row, pair in enumerate((summary.figure_words[:2], summary.figure_words[2:])):
        line = canvas.clipped(" · ".join(pair), 10, width)
        canvas.text(line, (x, bottom + (40 - 14 * row) * ui), 10, colours.PAPER, align=0)
    if faults := [miss.words for miss in summary.misses] or summary.remarks:
        others = f" +{len(faults) - 1}" if len(faults) > 1 else ""
        first = canvas.clipped(faults[0], 10, width - canvas.width_of(others, 10)) + others
        canvas.text(first, (x, bottom + 12 * ui), 10, colours.RED if summary.misses else colours.YELLOW, align=0)
    else:
        all_well = "As connected as asked" if summary.raw else "No remarks"
        canvas.text(canvas.clipped(all_well, 10, width), (x, bottom + 12 * ui), 10, colours.GREEN, align=0)
