"""Seats and beds."""

from ..sketch import BRASS, Sketch, middle, pieces, shares


def chair(s: Sketch) -> None:
    _, d, h = s.size
    leg = s.period.leg
    s.legs(h - 0.04, inset=0.01, thickness=0.04)
    s.soft(s.across(), (0, d), (h - 0.045, h), "accent" if s.period.name == "classic" else s.period.top, 0.015)
    for xs in s.ends(0.035, inset=0.012):
        s.box(xs, (0.01, 0.045), (h, s.top), leg)
    s.box(s.across(0.047), (0.015, 0.04), (s.top - 0.13, s.top - 0.01), s.period.top)
    if s.period.name == "classic":
        for xs in shares(s.across(0.1), 3, gap=0.06):
            s.box(xs, (0.02, 0.035), (h, s.top - 0.13), leg)
    else:
        s.box(s.across(0.047), (0.015, 0.04), (h + 0.13, h + 0.2), s.period.top)


def office_chair(s: Sketch) -> None:
    w, d, h = s.size
    s.box(s.across(0.01), middle((0, d), 0.05), (0, 0.05), "dark")
    s.box(middle((0, w), 0.05), s.deep(0.01), (0, 0.052), "dark")
    s.turned(w / 2, d / 2, [(0.03, 0.05), (0.03, h - 0.08)], "steel", sides=6)
    s.soft(s.across(0.04), (0.06, d - 0.02), (h - 0.08, h), "fabric")
    s.box(middle((0, w), 0.06), (0, 0.03), (h - 0.06, h + 0.25), "dark")
    s.soft(s.across(0.06), (0.03, 0.1), (h + 0.1, s.top), "fabric")
    for xs in s.ends(0.04):
        s.box(xs, (0.12, d - 0.14), (h + 0.17, h + 0.2), "dark")
        s.box(xs, (0.14, 0.18), (h - 0.06, h + 0.17), "dark")


def stool(s: Sketch) -> None:
    w, d, h = s.size
    s.turned(w / 2, d / 2, [(w / 2, h - 0.05), (w / 2, h - 0.012), (w / 2 - 0.02, h)], s.period.top, sides=10)
    for x in (-1, 1):
        for y in (-1, 1):
            foot, head = ((w / 2 + x * w * r, d / 2 + y * d * r) for r in (0.36, 0.22))
            s.rod((*foot, 0.005), (*head, h - 0.04), 0.024, s.period.leg)
    s.turned(w / 2, d / 2, [(0.44 * w, 0.35 * h), (0.44 * w, 0.35 * h + 0.02)], s.period.leg, sides=4)


def bench(s: Sketch) -> None:
    _, d, h = s.size
    for ys in shares((0, d), 2, gap=0.012):
        s.box(s.across(), ys, (h - 0.045, h), s.period.top)
    for xs in s.ends(0.05, inset=0.12):
        s.box(xs, s.deep(0.03), (0, h - 0.045), s.period.leg)
    s.box(s.across(0.17), middle((0, d), 0.04), (0.14, 0.21), s.period.leg)


def pew(s: Sketch) -> None:
    _, d, h = s.size
    s.box(s.across(0.05), (0.08, d - 0.03), (h - 0.05, h), "dark_wood")
    s.slab(s.across(0.05), [(0.08, h), (0.12, h), (0.05, s.top - 0.03), (0.01, s.top - 0.03)], "dark_wood")
    for xs in s.ends(0.05):
        s.slab(xs, [(0, 0), (d, 0), (d, h + 0.18), (0.16, s.top), (0, s.top)], "dark_wood")


def seats(s: Sketch) -> None:
    _, d, h = s.size
    s.box(s.across(), (0.1, 0.16), (h - 0.16, h - 0.1), "metal")
    for xs in s.ends(0.05):
        s.box(xs, (0.04, d - 0.1), (0, h + 0.16), "metal")
    for xs in pieces(s.across(0.06), 0.58, gap=0.05):
        s.soft(xs, (0.1, d), (h - 0.1, h), "accent")
        s.soft(xs, (0, 0.11), (h - 0.06, s.top), "accent")


def sofa(s: Sketch) -> None:
    w, d, h = s.size
    cloth = "leather" if s.period.name == "industrial" else "fabric" if w > 1 else "accent"
    frame, arm = ("dark_wood", 0.07) if s.is_rustic else (cloth, 0.15)
    s.legs(0.1, thickness=0.06)
    s.box(s.across(0.02), (0.02, d - 0.03), (0.1, 0.28), frame)
    s.soft(s.across(0.01), (0, arm), (0.1, s.top - 0.05), frame)
    for xs in s.ends(arm):
        s.soft(xs, (0.01, d - 0.01), (0.1, h), frame, 0.06 if s.period.name == "classic" else 0.03)
    for xs in pieces(s.across(arm), 0.65, gap=0.01):
        s.soft(xs, (arm, d), (0.28, 0.44), cloth, 0.04)
        s.soft(xs, (arm - 0.02, arm + 0.16), (0.44, s.top), cloth, 0.05)
    for xs in s.ends(0.34, inset=arm + 0.02) if w > 1.4 else ():
        y = arm + 0.16
        s.slab(xs, [(y + 0.08, 0.44), (y + 0.2, 0.47), (y + 0.08, 0.76), (y - 0.02, 0.73)], "accent")


def throne(s: Sketch) -> None:
    w, d, _ = s.size
    s.box((0, w), (0, d), (0, 0.16), "stone")
    s.box(s.across(0.25), (0, d - 0.35), (0.16, 0.32), "stone")
    seat = middle((0, w), 0.8)
    s.box(seat, (0.15, 0.9), (0.32, 0.72), "dark_wood")
    s.soft(middle(seat, 0.62), (0.28, 0.9), (0.72, 0.8), "accent")
    s.box(seat, (0.15, 0.27), (0.72, s.top - 0.15), "dark_wood")
    s.soft(middle(seat, 0.56), (0.25, 0.33), (0.8, s.top - 0.3), "accent")
    for x in seat:
        s.box((x - 0.06, x + 0.06), (0.2, 0.92), (0.32, 1.02), "dark_wood")
        s.turned(x, 0.2, [(0.07, 0.32), (0.07, s.top - 0.2), (0.09, s.top - 0.12), (0.01, s.top)], BRASS, sides=6)


def lounger(s: Sketch) -> None:
    _, d, h = s.size
    s.legs(h - 0.12)
    s.box(s.across(), (0, d), (h - 0.12, h - 0.07), "wood")
    s.soft(s.across(0.03), (0.6, d - 0.02), (h - 0.07, h), "linen")
    s.slab(s.across(0.03), [(0.6, h - 0.07), (0.64, h), (0.08, s.top), (0.03, s.top - 0.07)], "linen")


def _bedding(s: Sketch, z: float) -> None:
    """A mattress whose top is at that height, with pillows and a turned-down blanket."""
    d = s.depth
    s.soft(s.across(0.04), (0.07, d - 0.06), (z - 0.2, z - 0.02), "linen", 0.04)
    s.soft(s.across(0.015), (0.62, d - 0.045), (z - 0.24, z), "fabric", 0.05)
    s.soft(s.across(0.008), (0.55, 0.8), (z - 0.22, z + 0.012), "linen", 0.05)
    s.soft(s.across(0.004), (d - 0.62, d - 0.2), (z - 0.26, z + 0.012), "accent", 0.05)
    for xs in pieces(s.across(0.12), 0.68, gap=0.08):
        s.soft(xs, (0.11, 0.49), (z - 0.02, z + 0.1), "linen", 0.07)


def bed(s: Sketch) -> None:
    _, d, h = s.size
    wood = s.period.leg if s.period.name == "industrial" else s.period.top
    s.legs(0.14, inset=0.03, thickness=0.07)
    s.box(s.across(0.02), (0.05, d - 0.02), (0.14, h - 0.2), wood)
    s.box(s.across(0.01), (0.01, 0.06), (0.14, s.top - 0.04), wood)
    if s.period.name != "modern":
        s.box(s.across(0.03), (d - 0.045, d - 0.01), (0.2, h + 0.08), wood)
        for xs in s.ends(0.07):
            s.box(xs, (0, 0.07), (0, s.top), s.period.leg)
            s.box(xs, (d - 0.07, d), (0, h + 0.14), s.period.leg)
    _bedding(s, h)


def bunk(s: Sketch) -> None:
    w, d, h = s.size
    for xs in s.ends(0.055):
        for ys in ((0, 0.055), (d - 0.055, d)):
            s.box(xs, ys, (0, h), s.period.leg)
    for z in (0.48, h - 0.2):
        s.box(s.across(0.02), s.deep(0.02), (z - 0.28, z - 0.18), s.period.leg)
        _bedding(s, z)
    for z in (0.6, 0.9, h - 0.06):
        s.box((0.05, w - 0.05), (d - 0.04, d - 0.01), (z, z + 0.04), s.period.leg)


def cot(s: Sketch) -> None:
    """It stands along its wall."""
    w, _, h = s.size
    s.legs(h - 0.15, inset=0.01)
    s.box(s.across(), s.deep(), (h - 0.15, h - 0.1), s.period.leg)
    s.soft(s.across(0.02), s.deep(0.02), (h - 0.1, h - 0.01), "linen")
    s.soft((0.55, w - 0.01), s.deep(0.01), (h - 0.1, h), "fabric")
    s.soft((0.06, 0.42), s.deep(0.12), (h - 0.01, s.top), "linen", 0.05)


def crib(s: Sketch) -> None:
    _, d, h = s.size
    for xs in s.ends(0.04):
        s.box(xs, (0, d), (0, h), s.period.body)
    s.soft(s.across(0.04), s.deep(0.03), (0.3, 0.42), "linen")
    for ys in ((0, 0.025), (d - 0.025, d)):
        s.box(s.across(0.04), ys, (h - 0.1, h - 0.06), s.period.body)
        for xs in shares(s.across(0.12), 9, gap=0.1):
            s.box(xs, ys, (0.3, h - 0.1), s.period.body)


MODELS = (chair, office_chair, stool, bench, pew, seats, sofa, throne, lounger, bed, bunk, cot, crib)
