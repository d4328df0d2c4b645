"""What many models have: doors and drawers, and the small things that stand on them."""

from ..sketch import BLUE, CLAY, DISPLAY, FLAME, SHADE, WHITE, Sketch, Span, middle, pieces, shares

_COVERS = ("accent", "fabric", "leather", "linen", BLUE, "plant")
FACE = 0.04  # from a carcass's front to the tips of its handles


def doors(s: Sketch, xs: Span, zs: Span, surface: str = "", about: float = 0.48) -> None:
    """On the front of a carcass, with their handles at a good height."""
    y, surface = s.depth - FACE, surface or s.period.body
    grip = min(max(1.0, zs[0] + 0.05), zs[1] - 0.17) if zs[0] or zs[1] > 0.7 else zs[0]
    for number, (left, right) in enumerate(pieces(xs, about, gap=0.012)):
        s.box((left, right), (y, y + 0.016), zs, surface)
        if s.period.name == "classic" and right - left > 0.25:
            s.box((left + 0.07, right - 0.07), (y, y + 0.024), (zs[0] + 0.07, zs[1] - 0.07), surface)
        for z in (zs[0] + 0.08, zs[1] - 0.11) if s.is_rustic else ():
            s.front((left + 0.01, right - 0.01), y + 0.019, (z, z + 0.035), "metal")
        x = left + 0.03 if number % 2 else right - 0.045
        s.box((x, x + 0.015), (y, s.depth), (grip, grip + 0.12), s.period.handle)


def drawers_in(s: Sketch, xs: Span, zs: Span, count: int, surface: str = "") -> None:
    y = s.depth - FACE
    for heights in shares(zs, count, gap=0.014):
        s.box(xs, (y, y + 0.016), heights, surface or s.period.body)
        s.box(middle(xs, 0.12), (y, s.depth), middle(heights, 0.018), s.period.handle)


def books(s: Sketch, xs: Span, ys: Span, z: float, tallest: float) -> None:
    """A row of them, in bundles, with a gap here and there."""
    for span in pieces(xs, 0.1):
        if s.chance.random() < 0.85:
            back = ys[1] - s.chance.uniform(0, 0.04)
            s.box(span, (ys[0], back), (z, z + tallest * s.chance.uniform(0.68, 1)), s.chance.choice(_COVERS))


def candle(s: Sketch, x: float, y: float, z: float, height: float) -> None:
    s.turned(x, y, [(0.045, z), (0.012, z + 0.03)], s.period.handle, sides=6)
    s.turned(x, y, [(0.016, z), (0.016, z + height - 0.05)], "linen", sides=5)
    s.turned(x, y, [(0.014, z + height - 0.05), (0.002, z + height)], FLAME, sides=4)


def table_lamp(s: Sketch, x: float, y: float, z: float, height: float) -> None:
    if s.is_rustic:
        candle(s, x, y, z, min(height, 0.22))
        return
    s.turned(x, y, [(0.05, z), (0.06, z + 0.25 * height), (0.012, z + 0.55 * height)], "ceramic", sides=6)
    s.turned(x, y, [(0.12, z + 0.55 * height), (0.08, z + height)], SHADE)


def vase(s: Sketch, x: float, y: float, z: float, height: float) -> None:
    profile = ((0.2, 0), (0.32, 0.35), (0.13, 0.8), (0.17, 1))
    s.turned(x, y, [(r * height, z + up * height) for r, up in profile], CLAY if s.is_rustic else BLUE)


def bowl(s: Sketch, x: float, y: float, z: float, height: float) -> None:
    """Of fruit."""
    s.turned(x, y, [(0.07, z), (0.14, z + 0.55 * height)], CLAY if s.is_rustic else WHITE)
    for aside, surface in ((-0.045, "accent"), (0.045, "plant")):
        profile = [(0.045, z + 0.55 * height), (0.045, z + 0.8 * height), (0.02, z + height)]
        s.turned(x + aside, y, profile, surface, sides=5)


def monitor(s: Sketch, xs: Span, y: float, zs: Span) -> None:
    s.box(middle(xs, 0.2), (y - 0.04, y + 0.1), (zs[0], zs[0] + 0.012), "dark")
    s.box(middle(xs, 0.05), (y - 0.02, y), (zs[0], zs[0] + 0.15), "dark")
    s.box(xs, (y, y + 0.025), (zs[0] + 0.08, zs[1]), "dark")
    s.front((xs[0] + 0.015, xs[1] - 0.015), y + 0.028, (zs[0] + 0.095, zs[1] - 0.015), DISPLAY)


def bottle(s: Sketch, x: float, y: float, z: float, height: float) -> None:
    profile = [(0.038, z), (0.038, z + 0.6 * height), (0.013, z + 0.75 * height), (0.013, z + height)]
    s.turned(x, y, profile, s.chance.choice(("plant", "leather", CLAY, "plant")), sides=5)


def tap(s: Sketch, x: float, z: float, height: float) -> None:
    s.box((x - 0.015, x + 0.015), (0.03, 0.06), (z, z + height), "steel")
    s.box((x - 0.012, x + 0.012), (0.06, 0.06 + min(0.16, s.depth / 3)), (z + height - 0.025, z + height), "steel")


def fire(s: Sketch, x: float, y: float, z: float, height: float) -> None:
    for aside, ahead, share in ((0, 0, 1.0), (-0.3, 0.1, 0.65), (0.3, -0.05, 0.75)):
        profile = [(0.16 * height, z), (0.24 * height * share, z + 0.3 * height * share), (0.004, z + height * share)]
        s.turned(x + aside * height, y + ahead * height, profile, FLAME, sides=5)


def foliage(s: Sketch, x: float, y: float, radius: float, zs: Span) -> None:
    low, rise = zs[0], zs[1] - zs[0]
    profile = ((0.45, 0), (1, 0.35), (0.85, 0.72), (0.3, 1))
    s.turned(x, y, [(r * radius, low + up * rise) for r, up in profile], "plant", sides=7)
