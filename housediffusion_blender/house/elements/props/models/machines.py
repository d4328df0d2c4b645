"""Machines, vehicles and gear."""

from ..sketch import BAIZE, BLUE, BRASS, CLAY, DISPLAY, LACQUER, SHADE, STRAW, WHITE, Sketch, middle, pieces, shares


def boiler(s: Sketch) -> None:
    w, d, h = s.size
    r = w / 2 - 0.05
    s.turned(w / 2, d / 2, [(r, 0), (r, h - 0.45), (0.6 * r, h - 0.33), (0.07, h - 0.3), (0.07, h)], "steel", sides=10)
    s.box(middle((0, w), 0.22), (d - 0.12, d), (0.9, 1.2), LACQUER)
    s.rod((0.04, d / 2, 0.001), (0.04, d / 2, h), 0.025, BRASS, sides=6)


def machine(s: Sketch) -> None:
    w, d, h = s.size
    s.box((0, w), (0, d), (0, 0.14), "metal")
    s.soft((0.05, 0.55 * w), s.deep(0.08), (0.14, 0.75 * h), BAIZE, 0.07)
    s.rod((0.55 * w, d / 2, 0.55), (w - 0.08, d / 2, 0.55), min(0.4, d / 2), "steel", sides=10)
    s.turned(0.2 * w, d / 2, [(0.09, 0.75 * h), (0.09, h - 0.08), (0.13, h)], "metal")
    s.box((0.3 * w, 0.5 * w), (d - 0.1, d - 0.02), (0.55, 0.7 * h), "steel")
    s.front((0.33 * w, 0.47 * w), d - 0.016, (0.75, 0.66 * h), DISPLAY)
    for zs in shares((0.3, 0.62 * h), 5, gap=0.06):
        s.front((0.14, 0.25 * w), d - 0.076, zs, "dark")


def server_rack(s: Sketch) -> None:
    w, d, h = s.size
    s.box((0, w), (0, d - 0.02), (0, h), "dark")
    for zs in pieces((0.1, h - 0.08), 0.2, gap=0.03):
        s.box(s.across(0.05), (d - 0.02, d - 0.004), zs, "metal")
        s.front((0.08, 0.08 + s.chance.uniform(0.02, 0.1)), d, middle(zs, 0.015), SHADE)


def vending_machine(s: Sketch) -> None:
    w, d, h = s.size
    s.soft((0, w), (0, d - 0.01), (0, h), LACQUER, 0.02)
    s.front((0.25, w - 0.06), d - 0.006, (0.55, h - 0.12), "dark")
    s.front((0.25, w - 0.06), d - 0.006, (0.15, 0.35), "dark")
    s.front((0.06, 0.19), d - 0.006, (0.9, 1.4), "steel")
    for zs in shares((0.62, h - 0.18), 4, gap=0.12):
        for xs in shares((0.3, w - 0.11), 4, gap=0.04):
            s.front(xs, d, zs, s.chance.choice((BLUE, STRAW, WHITE, CLAY)))


def treadmill(s: Sketch) -> None:
    w, d, h = s.size
    s.soft((0, w), (0, d), (0, h - 0.005), "steel")
    s.patch(s.across(0.1), (0.3, d - 0.06), h, "dark")
    for x in s.across(0.05):
        s.rod((x, 0.2, h - 0.02), (x, 0.1, s.top - 0.25), 0.035, "metal")
        s.rod((x, 0.1, 1.0), (x, 0.7, 0.98), 0.025, "dark")
    s.slab(s.across(0.04), [(0.05, s.top - 0.28), (0.22, s.top - 0.28), (0.08, s.top), (0.02, s.top)], DISPLAY)


def weight_bench(s: Sketch) -> None:
    w, d, h = s.size
    s.soft(middle((0, w), 0.32), (0.05, d), (h - 0.08, h), "dark")
    for y in (0.15, d - 0.2):
        s.box(middle((0, w), 0.3), (y, y + 0.05), (0, h - 0.08), "steel")
    z = s.top - 0.2
    s.rod((0, 0.22, z), (w, 0.22, z), 0.018, "steel", sides=6)
    for xs, post in zip(s.ends(0.09, inset=0.08), s.ends(0.05, inset=0.36), strict=True):
        s.rod((xs[0], 0.22, z), (xs[1], 0.22, z), 0.2, "dark", sides=10)
        s.box(post, (0.19, 0.25), (0, z), "steel")


def goal(s: Sketch) -> None:
    w, d, h = s.size
    for xs in s.ends(0.08):
        s.box(xs, (d - 0.08, d), (0, h), WHITE)
        s.rod((sum(xs) / 2, 0.03, 0.02), (sum(xs) / 2, d - 0.05, h - 0.05), 0.02, "steel")
    s.box(s.across(0.08), (d - 0.08, d), (h - 0.08, h), WHITE)
    for xs in pieces((0, w), 0.3):
        s.rod((sum(xs) / 2, 0.03, 0.02), (sum(xs) / 2, d - 0.05, h - 0.05), 0.006, "linen", sides=3)


def _wheels(s: Sketch, ys: tuple[float, ...], radius: float, tread: float, tyre: str) -> None:
    for y in ys:
        for left, right in s.ends(tread, inset=0.01):
            s.rod((left, y, radius), (right, y, radius), radius, tyre, sides=12)
            s.rod((left - 0.01, y, radius), (right + 0.01, y, radius), radius / 2, "steel", sides=8)


def car(s: Sketch) -> None:
    _, d, h = s.size
    body = [(0.1, 0.2), (d - 0.12, 0.2), (d - 0.01, 0.35), (d - 0.01, 0.7), (d - 0.9, h), (0.15, h), (0.01, 0.75)]
    s.slab(s.across(0.04), [*body, (0.01, 0.35)], LACQUER)
    s.slab(s.across(0.16), [(0.25, h), (d - 1.0, h), (d - 1.65, s.top - 0.04), (0.65, s.top - 0.04)], DISPLAY)
    s.soft(s.across(0.14), (0.6, d - 1.6), (s.top - 0.05, s.top), LACQUER)
    s.box(s.across(0.15), middle((0.6, d - 1.5), 0.1), (h, s.top - 0.04), LACQUER)
    _wheels(s, (0.72, d - 0.8), 0.31, 0.2, "dark")
    for xs in s.ends(0.3, inset=0.12):
        s.front(xs, d - 0.005, (0.55, 0.67), WHITE)
    s.front(s.across(0.5), d - 0.005, (0.42, 0.62), "dark")


def cart(s: Sketch) -> None:
    w, d, h = s.size
    bed = 0.62 * d
    s.tiers(s.across(0.13), (0, bed), [(0.04, 0.55), (0, h), (0.04, h), (0.07, 0.62)], "wood")
    _wheels(s, (bed / 2,), 0.5, 0.07, "dark_wood")
    s.rod((0.05, bed / 2, 0.5), (w - 0.05, bed / 2, 0.5), 0.05, "metal")
    for x in s.across(0.35):
        s.rod((x, bed - 0.1, 0.56), (x, d - 0.03, 0.05), 0.04, "dark_wood")
    s.soft(s.across(0.3), (0.2, 0.6 * bed), (0.62, h - 0.03), STRAW, 0.1)


def anvil(s: Sketch) -> None:
    w, d, h = s.size
    s.turned(w / 2, d / 2, [(d / 2, 0), (0.45 * d, h - 0.3)], "dark_wood")
    profile = [(0, h - 0.3), (0.05, h - 0.22), (0.05, h - 0.14), (0, h - 0.08), (0, h)]
    s.tiers(middle((0, w), 0.42), middle((0, d), 0.18), profile, "metal")
    s.rod((w / 2, d / 2, h - 0.045), (w, d / 2, h - 0.04), 0.04, "metal", sides=6)


def tool_board(s: Sketch) -> None:
    w, d, h = s.size
    s.box((0, w), (0, 0.02), (0.001, h), "wood")
    for xs in pieces(s.across(0.06), 0.17, gap=0.05):
        s.box(middle(xs, 0.025), (0.02, d - 0.01), (s.chance.uniform(0.08, 0.28), h - 0.12), "accent")
        s.box(middle(xs, s.chance.uniform(0.04, 0.11)), (0.02, d), (h - 0.14, h - 0.08), "metal")


MODELS = (boiler, machine, server_rack, vending_machine, treadmill, weight_bench, goal, car, cart, anvil, tool_board)
