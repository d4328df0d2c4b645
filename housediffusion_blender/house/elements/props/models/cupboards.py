"""Cupboards, chests and shelves."""

from collections.abc import Iterator

from ..sketch import BLUE, CARDBOARD, CLAY, WHITE, Sketch, Span, middle, pieces, shares
from .details import FACE, books, bottle, bowl, doors, drawers_in, table_lamp, vase

_CLOTHES = ("fabric", "accent", "linen", BLUE, "leather")


def _carcass(s: Sketch, on_legs: bool = True) -> Span:
    """Returns the heights between which it has room for doors."""
    h, foot = s.height, 0.12 if on_legs else 0.07
    if on_legs:
        s.legs(foot, inset=0.045)
    else:
        s.box(s.across(0.025), (0.01, s.depth - FACE - 0.02), (0, foot), s.period.leg)
    s.box(s.across(0.015), (0, s.depth - FACE), (foot, h - 0.03), s.period.body)
    s.box(s.across(), (0, s.depth - 0.015), (h - 0.03, h), s.period.top)
    return foot + 0.015, h - 0.045


def wardrobe(s: Sketch) -> None:
    low, high = _carcass(s, on_legs=False)
    drawers_in(s, s.across(0.03), (low, low + 0.22), 1)
    doors(s, s.across(0.03), (low + 0.235, high))


def drawers(s: Sketch) -> None:
    w, d, h = s.size
    drawers_in(s, s.across(0.03), _carcass(s), 3)
    vase(s, w - 0.17, d / 2, h, s.top - h)


def nightstand(s: Sketch) -> None:
    w, d, h = s.size
    drawers_in(s, s.across(0.03), _carcass(s), 2)
    table_lamp(s, w / 2, d / 2 - 0.03, h, s.top - h)


def sideboard(s: Sketch) -> None:
    w, d, h = s.size
    doors(s, s.across(0.03), _carcass(s), about=0.4)
    vase(s, 0.2, d / 2, h, s.top - h)
    if w > 1:
        bowl(s, 0.65 * w, d / 2, h, 0.12)


def trunk(s: Sketch) -> None:
    _, d, h = s.size

    def section(inset: float) -> list[Span]:
        back, front, top = inset, d - 0.01 - inset, h - inset
        return [(back, 0.001), (front, 0.001), (front, 0.72 * h), (0.72 * d, top), (0.26 * d, top), (back, 0.72 * h)]

    s.slab(s.across(0.005), section(0.01), "wood")
    for xs in s.ends(0.05, inset=0.12):
        s.slab(xs, section(0.0), "metal")
    s.front(s.across(0.005), d - 0.017, (0.66 * h, 0.68 * h), "dark")
    s.box(middle(s.across(), 0.08), (d - 0.02, d), (0.52 * h, 0.72 * h), s.period.handle)


def _shelves(s: Sketch, apart: float, surface: str, ends: bool) -> Iterator[Span]:
    """Yields the heights between which things can stand on each."""
    if ends:
        for xs in s.ends(0.025):
            s.box(xs, s.deep(), (0, s.height), surface)
        s.box(s.across(0.025), s.deep(), (s.height - 0.025, s.height), surface)
    for low, high in pieces((0.07, s.height - 0.025), apart):
        s.box(s.across(0.02), s.deep(0.005), (low, low + 0.025), surface)
        yield low + 0.025, high - 0.04


def _posts(s: Sketch, thickness: float, surface: str) -> None:
    for xs in s.ends(thickness):
        for ys in ((0, thickness), (s.depth - thickness, s.depth)):
            s.box(xs, ys, (0, s.height), surface)


def bookcase(s: Sketch) -> None:
    s.box(s.across(0.025), (0, 0.012), (0.05, s.height - 0.025), s.period.top)
    for low, high in _shelves(s, 0.37, s.period.top, ends=True):
        books(s, s.across(0.04), (0.02, s.depth - 0.04), low, high - low)


def stacks(s: Sketch) -> None:
    """A bookcase with two faces."""
    for low, high in _shelves(s, 0.37, s.period.top, ends=True):
        books(s, s.across(0.04), s.deep(0.03), low, high - low)


def shelf(s: Sketch) -> None:
    _posts(s, 0.04, "dark_wood" if s.is_rustic else "metal")
    s.box(s.across(0.02), s.deep(0.005), (s.height - 0.035, s.height - 0.01), "wood")
    for low, high in _shelves(s, 0.46, "wood", ends=False):
        for xs in pieces(s.across(0.06), 0.3, gap=0.04):
            top, lot = low + (high - low) * s.chance.uniform(0.5, 0.9), s.chance.random()
            radius = min(xs[1] - xs[0], s.depth - 0.04) / 2.3
            if lot < 0.55:
                s.box(xs, s.deep(0.03), (low, top), s.chance.choice((CARDBOARD, CARDBOARD, "linen")))
            elif lot < 0.85:
                profile = [(0.8 * radius, low), (radius, (low + top) / 2), (0.6 * radius, top)]
                s.turned(sum(xs) / 2, s.depth / 2, profile, CLAY if s.is_rustic else BLUE, sides=6)


def rack(s: Sketch) -> None:
    _posts(s, 0.08, "dark_wood" if s.is_rustic else BLUE)
    for low, high in _shelves(s, 0.8, "wood" if s.is_rustic else CLAY, ends=False):
        for xs in pieces(s.across(0.12), 0.7, gap=0.08):
            if s.chance.random() < 0.85:
                s.box(xs, s.deep(0.08), (low, low + (high - low) * s.chance.uniform(0.55, 0.95)), CARDBOARD)


def bottle_shelf(s: Sketch) -> None:
    s.box(s.across(0.025), (0, 0.012), (0.05, s.height - 0.025), "dark_wood")
    for low, high in _shelves(s, 0.47, "dark_wood", ends=True):
        for xs in pieces(s.across(0.06), 0.2):
            if s.chance.random() < 0.75:
                bottle(s, sum(xs) / 2, 0.6 * s.depth, low, (high - low) * s.chance.uniform(0.6, 0.85))


def weapon_rack(s: Sketch) -> None:
    w, d, h = s.size
    s.box((0, w), (0, d), (0, 0.1), "dark_wood")
    for xs in s.ends(0.06):
        s.box(xs, (0, 0.08), (0.1, 1.3), "dark_wood")
    s.box(s.across(0.06), (0.01, 0.07), (1.1, 1.2), "dark_wood")
    for xs in pieces(s.across(0.1), 0.2):
        x = sum(xs) / 2
        s.rod((x, d - 0.1, 0.1), (x, 0.07, h - 0.25), 0.02, "wood" if s.is_rustic else "dark")
        if s.is_rustic:
            s.turned(x, 0.07, [(0.01, h - 0.27), (0.05, h - 0.18), (0.002, h)], "steel", sides=4, long=0.3)
        else:
            s.rod((x, d - 0.1, 0.12), (x, 0.15, 0.85), 0.05, "leather")


def clothes_rail(s: Sketch) -> None:
    w, d, h = s.size
    for xs in s.ends(0.03):
        s.box(xs, (0, d), (0, 0.03), s.period.leg)
        s.box(xs, middle((0, d), 0.03), (0.03, h), s.period.leg)
    s.box((0.03, w - 0.03), middle((0, d), 0.025), (h - 0.04, h - 0.01), s.period.leg)
    for xs in pieces(s.across(0.08), 0.12, gap=0.04):
        hem = s.chance.uniform(0.45, 0.9)
        coat = [(0.04, hem), (d - 0.04, hem), (d - 0.04, h - 0.2), (d / 2, h - 0.06), (0.04, h - 0.2)]
        s.slab(xs, coat, s.chance.choice(_CLOTHES))


def coat_stand(s: Sketch) -> None:
    w, d, h = s.size
    s.turned(w / 2, d / 2, [(0.42 * w, 0), (0.42 * w, 0.03), (0.025, 0.07), (0.02, h)], s.period.leg)
    s.rod((0.03, d / 2, h - 0.12), (w - 0.03, d / 2, h - 0.12), 0.014, s.period.leg)
    s.rod((w / 2, 0.03, h - 0.2), (w / 2, d - 0.03, h - 0.2), 0.014, s.period.leg)
    s.turned(0.28 * w, d / 2, [(0.1, h - 1.05), (0.09, h - 0.3), (0.02, h - 0.12)], "fabric", sides=6, long=1.5)


def locker(s: Sketch) -> None:
    w, d, h = s.size
    s.box((0, w), (0, d - FACE), (0, h), "steel")
    doors(s, s.across(0.015), (0.1, h - 0.03), BLUE, about=0.3)
    for xs in pieces(s.across(0.015), 0.3):
        for zs in shares((h - 0.3, h - 0.18), 3, gap=0.025):
            s.front(middle(xs, 0.12), d - 0.012, zs, "dark")


def filing_cabinet(s: Sketch) -> None:
    w, d, h = s.size
    s.box((0, w), (0, d - FACE), (0, h), "steel")
    for xs in pieces(s.across(0.02), 0.46, gap=0.02):
        drawers_in(s, xs, (0.05, h - 0.02), round(h / 0.32), WHITE)


def safe(s: Sketch) -> None:
    w, d, h = s.size
    s.soft((0, w), (0, d - 0.07), (0, h), "metal")
    s.box(s.across(0.07), (d - 0.08, d - 0.05), (0.1, h - 0.1), "steel")
    s.rod((w / 2, d - 0.05, 0.6 * h), (w / 2, d, 0.6 * h), 0.11, "metal", sides=10)


MODELS = (
    *(wardrobe, drawers, nightstand, sideboard, trunk, bookcase, stacks, shelf, rack, bottle_shelf, weapon_rack),
    *(clothes_rail, coat_stand, locker, filing_cabinet, safe),
)
