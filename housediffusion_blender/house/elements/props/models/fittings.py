"""What kitchens and bathrooms are fitted with."""

from ..sketch import DISPLAY, FLAME, MIRROR, WATER, WHITE, Sketch, middle, shares
from .details import FACE, bowl, doors, drawers_in, tap

_WORKTOP = 0.04


def _base_unit(s: Sketch, top: float) -> None:
    s.box(s.across(), (0, s.depth - FACE - 0.05), (0, 0.1), "dark")
    s.box(s.across(), (0, s.depth - FACE), (0.1, top), "painted")


def counter(s: Sketch) -> None:
    w, d, h = s.size
    _base_unit(s, h - _WORKTOP)
    s.box((0, w), (0, d - 0.01), (h - _WORKTOP, h), "worktop")
    drawers_in(s, s.across(0.006), (h - 0.2, h - 0.05), 1, "painted")
    doors(s, s.across(0.006), (0.11, h - 0.215), "painted")


def island(s: Sketch) -> None:
    w, d, h = s.size
    s.box(s.across(0.04), (0.03, d - 0.25), (0, h - _WORKTOP), "painted")
    s.box((0, w), (0, d), (h - _WORKTOP, h), "worktop")
    bowl(s, 0.7 * w, d / 2, h, s.top - h)
    s.box((0.25, 0.65), (0.1, 0.38), (h, h + 0.025), "wood")


def sink(s: Sketch) -> None:
    w, d, h = s.size
    _base_unit(s, h - 0.18)
    s.tiers((0, w), (0, d - FACE), [(0, h - 0.175), (0, h - _WORKTOP), (0.05, h - 0.17)], "painted")
    s.tiers(
        (0, w), (0, d - 0.01), [(0.05, h - 0.168), (0, h - _WORKTOP), (0, h), (0.09, h), (0.09, h - 0.165)], "worktop"
    )
    basin = [(0.1, h - 0.163), (0.08, h + 0.006), (0.11, h + 0.006), (0.14, h - 0.15)]
    s.tiers((0, w), (0, d - 0.01), basin, "stone" if s.is_rustic else "steel")
    doors(s, s.across(0.006), (0.11, h - 0.05), "painted", about=0.42)
    tap(s, w / 2, h, s.top - h)


def stove(s: Sketch) -> None:
    w, d, h = s.size
    y = d - FACE
    s.box((0, w), (0, y), (0, h - 0.02), "stone" if s.is_rustic else "steel")
    s.box((0, w), (0, d - 0.01), (h - 0.02, h), "dark")
    s.box(s.across(0.05), (y, y + 0.012), (0.2, h - 0.2), "dark")
    if s.is_rustic:
        s.front(s.across(0.12), y + 0.015, (0.24, 0.36), FLAME)
    else:
        s.front(s.across(0.11), y + 0.015, (0.28, h - 0.32), DISPLAY)
        s.box(s.across(0.08), (y, d), (h - 0.26, h - 0.24), "steel")
        for xs in shares(s.across(0.08), 4, gap=0.07):
            s.box(xs, (y, d - 0.015), (h - 0.13, h - 0.09), "dark")
    for x in s.across(0.27 * w):
        for plate in s.deep(0.28 * d):
            s.turned(x, plate, [(0.085, h), (0.085, h + 0.012)], "metal")
    s.turned(
        0.27 * w, 0.28 * d, [(0.09, h + 0.012), (0.1, s.top - 0.04), (0.015, s.top - 0.02), (0.015, s.top)], "steel"
    )


def fridge(s: Sketch) -> None:
    w, d, h = s.size
    s.box((0, w), (0, d - 0.08), (0, h), WHITE)
    for zs in ((0.05, 0.36 * h), (0.37 * h, h)) if h > 1.2 else ((0.05, h),):
        s.soft((0, w), (d - 0.075, d - 0.03), zs, WHITE, 0.01)
        s.box((0.05, 0.075), (d - 0.03, d), middle(zs, 0.3), "steel")


def wall_cupboard(s: Sketch) -> None:
    w, d, h = s.size
    s.box((0, w), (0, d - FACE), (0.001, h), "painted")
    doors(s, s.across(0.006), (0.006, h - 0.006), "painted")


def hood(s: Sketch) -> None:
    w, d, h = s.size
    surface = "stone" if s.is_rustic else "steel"
    s.slab((0, w), [(0, 0.001), (d, 0.001), (d, 0.05), (0.24, 0.22), (0, 0.22)], surface)
    s.box(middle((0, w), 0.26), (0, 0.24), (0.22, h), surface)


def toilet(s: Sketch) -> None:
    w, d, h = s.size
    _closet(s, w / 2, min(w, 0.4), d, h)


def _closet(s: Sketch, x: float, width: float, depth: float, height: float) -> None:
    xs = x - width / 2, x + width / 2
    if s.is_rustic:
        s.box(xs, (0.04, depth - 0.02), (0, height - 0.03), "dark_wood")
        s.box(xs, (0.04, depth), (height - 0.03, height), "wood")
        s.box(xs, (0, 0.04), (0, height + 0.36), "wood")
        s.turned(x, 0.6 * depth, [(0.11, height), (0.11, height + 0.003)], "dark")
        return
    radius, y = width / 2 - 0.01, (depth + 0.14) / 2
    long = (depth - 0.14) / 2 / radius
    s.turned(x, y, [(0.62 * radius, 0), (0.6 * radius, 0.16), (0.96 * radius, height - 0.05)], "ceramic", 10, long)
    s.turned(x, y, [(radius, height - 0.05), (radius, height - 0.015), (0.85 * radius, height)], WHITE, 10, long)
    s.box(middle(xs, 0.2), (0.02, y), (0, height - 0.04), "ceramic")
    s.soft(xs, (0, 0.18), (height - 0.04, height + 0.36), "ceramic", 0.02)
    s.turned(x, 0.09, [(0.025, height + 0.36), (0.025, height + 0.37)], "steel", sides=6)


def stall(s: Sketch) -> None:
    w, d, h = s.size
    _closet(s, w / 2, 0.4, 0.64, 0.42)
    for xs in s.ends(0.025):
        s.box(xs, (0, d), (0.12, h), "painted")
    for xs in s.ends(0.13):
        s.box(xs, (d - 0.05, d - 0.005), (0, h - 0.005), "painted")
    s.box(s.across(0.14), (d - 0.045, d - 0.02), (0.18, h - 0.08), "wood")
    s.box((0.18, 0.22), (d - 0.02, d), (1.0, 1.08), "steel")


def basin(s: Sketch) -> None:
    w, d, h = s.size
    if w > 0.5 or s.is_rustic:
        s.box(s.across(0.02), (0, d - FACE), (0, h - 0.13), s.period.top)
        doors(s, s.across(0.03), (0.08, h - 0.15), s.period.top, about=0.3)
    else:
        s.tiers(middle((0, w), 0.16), (0.02, 0.17), [(0, 0), (0.015, h - 0.13)], "ceramic", corner=0.03)
    s.tiers((0, w), (0, d), [(0.02, h - 0.13), (0, h), (0.06, h), (0.09, h - 0.1)], "ceramic", corner=0.03)
    tap(s, w / 2, h, s.top - h)


def bath(s: Sketch) -> None:
    w, d, h = s.size
    if s.is_rustic:
        profile, surface, corner = [(0.06, 0), (0, h), (0.04, h), (0.08, 0.12)], "wood", 0.2
    elif s.period.name == "classic":
        s.legs(0.14, inset=0.17)
        profile, surface, corner = [(0.14, 0.1), (0.04, h - 0.05), (0, h), (0.07, h), (0.16, 0.2)], "ceramic", 0.14
    else:
        profile, surface, corner = [(0, 0), (0, h), (0.08, h), (0.15, 0.14)], "ceramic", 0.03
    s.tiers((0, w), (0, d), profile, surface, corner)
    if not s.is_rustic:
        tap(s, w / 2, h - 0.02, s.top - h)


def shower(s: Sketch) -> None:
    w, d, h = s.size
    s.tiers((0, w), (0, d), [(0, 0), (0, 0.1), (0.06, 0.1), (0.08, 0.05)], "ceramic")
    for xs in s.ends(0.01, inset=0.02):
        s.box(xs, s.deep(0.02), (0.1, h - 0.03), "glass")
    s.box((0.04, w / 2), (d - 0.03, d - 0.02), (0.1, h - 0.03), "glass")
    for xs in s.ends(0.03, inset=0.01):
        s.box(xs, (d - 0.04, d - 0.01), (0.1, h), "steel")
    s.box(s.across(0.04), (d - 0.04, d - 0.01), (h - 0.03, h), "steel")
    tap(s, w / 2, 1.0, h - 1.05)
    s.turned(w / 2, 0.22, [(0.1, h - 0.1), (0.03, h - 0.07)], "steel")


def washtub(s: Sketch) -> None:
    w, d, h = s.size
    s.turned(w / 2, d / 2, [(0.42 * w, 0), (0.49 * w, h), (0.45 * w, h), (0.43 * w, 0.6 * h)], "wood", sides=10)
    s.turned(w / 2, d / 2, [(0.43 * w, 0.6 * h), (0.44 * w, 0.7 * h)], WATER, sides=10)
    s.turned(w / 2, d / 2, [(0.45 * w, 0.25 * h), (0.458 * w, 0.35 * h)], "metal", sides=10)


def washer(s: Sketch) -> None:
    w, d, h = s.size
    s.soft((0, w), (0, d - 0.04), (0, h), WHITE, 0.015)
    s.rod((w / 2, d - 0.04, 0.45 * h), (w / 2, d - 0.01, 0.45 * h), 0.21, "steel", sides=12)
    s.rod((w / 2, d - 0.04, 0.45 * h), (w / 2, d, 0.45 * h), 0.16, DISPLAY, sides=12)
    s.front((w / 2, w - 0.05), d - 0.036, (h - 0.12, h - 0.05), "dark")


def towel_rail(s: Sketch) -> None:
    w, d, h = s.size
    s.box((0, w), (0, d - 0.03), (h - 0.03, h - 0.012), s.period.handle)
    for xs, hem, surface in zip(shares(s.across(0.03), 2, gap=0.03), (0.001, 0.15), ("linen", "accent"), strict=True):
        s.soft(xs, (0.02, d), (hem, h), surface, 0.012)


def mirror(s: Sketch) -> None:
    w, d, h = s.size
    s.box((0, w), (0, d - 0.004), (0.001, h), s.period.top)
    s.front(s.across(0.025), d, (0.025, h - 0.025), MIRROR)


MODELS = (
    *(counter, island, sink, stove, fridge, wall_cupboard, hood),
    *(toilet, stall, basin, bath, shower, washtub, washer, towel_rail, mirror),
)
