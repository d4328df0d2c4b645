"""Stores, and what gives cover."""

from ..sketch import CARDBOARD, STRAW, Sketch, Span, middle, pieces, shares

_BATTEN = 0.07


def _crate(s: Sketch, xs: Span, ys: Span, zs: Span) -> None:
    skin = 0.018
    s.box((xs[0] + skin, xs[1] - skin), (ys[0] + skin, ys[1] - skin), (zs[0], zs[1] - 0.005), "wood")
    for x in (xs[0], xs[1] - _BATTEN):
        for y in (ys[0], ys[1] - _BATTEN):
            s.box((x, x + _BATTEN), (y, y + _BATTEN), zs, "dark_wood")
    for low in (zs[0] + 0.001, zs[1] - _BATTEN - 0.01):
        s.box((xs[0] + 0.004, xs[1] - 0.004), (ys[0] + 0.004, ys[1] - 0.004), (low, low + _BATTEN), "dark_wood")
    for y in (ys[0] + 0.034, ys[1] - 0.034):
        s.rod((xs[0] + 0.06, y, zs[0] + 0.06), (xs[1] - 0.06, y, zs[1] - 0.06), 0.04, "dark_wood")


def crate(s: Sketch) -> None:
    _crate(s, s.across(), s.deep(), (0, s.height))


def crate_stack(s: Sketch) -> None:
    low, high = shares((0, s.height), 2)
    for xs in pieces(s.across(), 0.95, gap=0.02):
        _crate(s, xs, s.deep(), low)
    for xs in pieces(s.across(0.04), 0.95, gap=0.03):
        _crate(s, xs, s.deep(0.04), high)


def barrel(s: Sketch) -> None:
    w, d, h = s.size
    r, is_drum = w / 2 - 0.008, s.period.name in ("modern", "industrial")

    def girth(share: float) -> float:
        return r if is_drum else r * (1 - 0.7 * (share - 0.5) ** 2)

    staves = [(girth(share), share * h) for share in (0, 0.22, 0.5, 0.78, 1)]
    lid = [(girth(1) - 0.025, h), (girth(1) - 0.025, h - 0.025)]
    s.turned(w / 2, d / 2, [*staves, *lid], "accent" if is_drum else "wood", sides=10)
    for low, high in ((0.22, 0.28), (0.72, 0.78)):
        s.turned(w / 2, d / 2, [(girth(share) + 0.008, share * h) for share in (low, high)], "metal", sides=10)


def sacks(s: Sketch) -> None:
    w, d, h = s.size
    profile = ((0.8, 0), (1, 0.25), (0.9, 0.65), (0.25, 0.87), (0.42, 1))
    for x, y, share in ((0.26, 0.4, 1.0), (0.74, 0.6, 0.85)):
        s.turned(x * w, y * d, [(r * 0.255 * w, z * h * share) for r, z in profile], STRAW, sides=7)


def hay(s: Sketch) -> None:
    _, d, h = s.size
    for ys in shares((0, d), 2, gap=0.01):
        s.soft(s.across(), ys, (0, h / 2), STRAW, 0.05)
    s.soft(s.across(0.06), middle((0, d), d / 2), (h / 2, h - 0.005), STRAW, 0.05)
    for xs in s.ends(0.02, inset=0.28):
        s.soft(xs, middle((0, d), d / 2 + 0.01), (h / 2, h), "dark_wood", 0.005)


def pallet(s: Sketch) -> None:
    w, d, h = s.size
    for xs in shares((0, w), 3, gap=0.42 * w - 0.06):
        s.box(xs, (0, d), (0, 0.1), "wood")
    s.box((0, w), (0, d), (0.1, 0.13), "wood")
    for number, zs in enumerate(shares((0.13, h), 2)):
        for xs in shares(s.across(0.03), 2, gap=0.02):
            for ys in shares(s.deep(0.03), 2, gap=0.02):
                if not number or xs[0] < 0.1 or ys[0] < 0.1:
                    s.soft(xs, ys, zs, STRAW if s.is_rustic else CARDBOARD, 0.06 if s.is_rustic else 0.008)


def barrier(s: Sketch) -> None:
    """To crouch behind: a low wall, or a long planked chest."""
    w, d, h = s.size
    if s.period.name == "industrial":
        s.slab((0, w), [(0, 0.001), (d, 0.001), (0.68 * d, h), (0.32 * d, h)], "stone")
        return
    surface = "stone" if s.is_rustic else s.period.body
    s.tiers((0, w), (0, d), [(0, 0), (0, 0.12), (0.04, 0.15), (0.04, h - 0.06)], surface)
    s.soft((0, w), (0, d), (h - 0.06, h), surface if s.is_rustic else s.period.top, 0.02)


def pillar(s: Sketch) -> None:
    w, d, h = s.size
    if s.period.name == "industrial":
        s.box((0, w), (0, d), (0, 0.3), "stone")
        s.box(middle((0, w), 0.05), s.deep(0.08), (0.3, h), "metal")
        for ys in ((0.04, 0.08), (d - 0.08, d - 0.04)):
            s.box(s.across(0.06), ys, (0.3, h), "metal")
    elif s.period.name == "modern":
        s.turned(w / 2, d / 2, [(w / 2, 0), (w / 2, h)], "painted", sides=14)
    else:
        s.box((0, w), (0, d), (0, 0.18), "stone")
        shaft = ((0.5, 0.18), (0.41, 0.3), (0.36, h - 0.36), (0.5, h - 0.16))
        s.turned(w / 2, d / 2, [(r * w, z) for r, z in shaft], "stone", sides=10)
        s.box((0, w), (0, d), (h - 0.16, h), "stone")


def cage(s: Sketch) -> None:
    w, d, h = s.size
    for zs in ((0, 0.08), (h - 0.06, h)):
        s.box((0, w), (0, d), zs, "metal")
    s.patch(s.across(0.1), s.deep(0.1), 0.085, STRAW)
    for i in range(7):
        for j in range(7) if i in (0, 6) else (0, 6):
            x, y = 0.03 + i * (w - 0.06) / 6, 0.03 + j * (d - 0.06) / 6
            s.box((x - 0.013, x + 0.013), (y - 0.013, y + 0.013), (0.08, h - 0.06), "metal")


def sarcophagus(s: Sketch) -> None:
    w, d, h = s.size
    profile = [(0, 0), (0, 0.12), (0.06, 0.17), (0.06, h - 0.16), (0, h - 0.14), (0, h - 0.05), (0.08, h)]
    s.tiers((0, w), (0, d), profile, "stone")
    s.soft(s.across(0.25), (0.52, d - 0.22), (h, s.top), "stone", 0.09)
    s.turned(w / 2, 0.37, [(0.11, h), (0.12, h + 0.08), (0.06, s.top)], "stone")


MODELS = (crate, crate_stack, barrel, sacks, hay, pallet, barrier, pillar, cage, sarcophagus)
