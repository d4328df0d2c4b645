"""Tables, desks and counters to stand at."""

from ..sketch import BAIZE, BLUE, BRASS, CLAY, DISPLAY, MIRROR, WHITE, Sketch, middle, pieces
from .details import FACE, books, bottle, bowl, candle, doors, drawers_in, monitor, vase


def table(s: Sketch) -> None:
    h = s.height
    thickness = 0.06 if s.is_rustic else 0.035
    s.legs(h - thickness)
    s.box(s.across(0.05), s.deep(0.05), (h - thickness - 0.06, h - thickness), s.period.leg)
    s.soft(s.across(), s.deep(), (h - thickness, h), s.period.top, 0.01)


def laid_table(s: Sketch) -> None:
    w, d, h = s.size
    table(s)
    s.patch(s.across(0.02), middle((0, d), 0.3), h + 0.003, "linen")
    bowl(s, w / 2, d / 2, h, s.top - h)
    for xs in pieces(s.across(), 0.58) if w > 1 else ():
        for y in s.deep(0.14):
            s.turned(sum(xs) / 2, y, [(0.07, h), (0.11, h + 0.018)], CLAY if s.is_rustic else WHITE)


def coffee_table(s: Sketch) -> None:
    w, d, h = s.size
    table(s)
    s.box((0.14, 0.36), middle((0, d), 0.28), (h, h + 0.025), BLUE)
    s.box((0.16, 0.34), middle((0, d), 0.24), (h + 0.025, h + 0.045), "linen")
    bowl(s, w - 0.24, d / 2, h, s.top - h)


def round_table(s: Sketch) -> None:
    w, d, h = s.size
    stem = 0.035 + s.period.thickness / 3
    s.turned(w / 2, d / 2, [(0.3 * w, 0), (0.3 * w, 0.025), (stem, 0.08), (stem, h - 0.04)], s.period.leg)
    s.turned(w / 2, d / 2, [(w / 2 - 0.015, h - 0.04), (w / 2, h - 0.025), (w / 2, h)], s.period.top, sides=14)


def console(s: Sketch) -> None:
    w, d, h = s.size
    table(s)
    vase(s, 0.22, d / 2, h, s.top - h)
    s.box((w - 0.4, w - 0.15), s.deep(0.07), (h, h + 0.04), "leather")


def desk(s: Sketch) -> None:
    w, d, h = s.size
    s.box((0, w), (0, d), (h - 0.035, h), s.period.top)
    s.box((0.02, 0.06), (0.02, d - FACE), (0, h - 0.035), s.period.body)
    s.box((0.06, w - 0.1), (0.03, 0.05), (0.3, h - 0.035), s.period.body)
    pedestal = w - 0.02 - min(0.36, w / 4.5), w - 0.02
    s.box(pedestal, (0.02, d - FACE), (0, h - 0.035), s.period.body)
    drawers_in(s, pedestal, (0.06, h - 0.05), 3)
    s.patch((0.08, 0.28), (d - 0.36, d - 0.07), h + 0.003, WHITE)
    if s.is_rustic:
        books(s, (w - 0.42, w - 0.08), (0.04, 0.22), h, 0.24)
        candle(s, 0.2, 0.12, h, 0.24)
    else:
        monitor(s, middle((0, w), 0.54), 0.1, (h, s.top))
        s.box(middle((0, w), 0.36), (d - 0.22, d - 0.09), (h, h + 0.018), "dark")


def bar(s: Sketch) -> None:
    w, d, h = s.size
    s.box(s.across(0.03), (0.03, d - 0.16), (0, h - 0.05), "dark_wood")
    for xs in pieces(s.across(0.08), 0.55, gap=0.08):
        s.box(xs, (d - 0.16, d - 0.145), (0.2, h - 0.14), "wood")
    s.soft((0, w), (0, d), (h - 0.05, h), "wood", 0.015)
    s.rod((0.05, d - 0.07, 0.16), (w - 0.05, d - 0.07, 0.16), 0.02, s.period.handle, sides=6)
    for x in (0.2 * w, 0.2 * w + 0.14, 0.7 * w):
        s.turned(x, d / 2, [(0.04, h), (0.045, h + 0.7 * (s.top - h))], CLAY if s.is_rustic else WHITE, sides=6)


def control_desk(s: Sketch) -> None:
    w, d, h = s.size
    s.slab((0, w), [(0, 0), (d - 0.35, 0), (d, h - 0.06), (d, h - 0.02), (0.25, h + 0.06), (0, h + 0.06)], "steel")
    for xs in pieces(s.across(0.05), 0.56, gap=0.04):
        monitor(s, xs, 0.08, (h + 0.06, s.top))
        s.box(middle(xs, 0.36), (d - 0.3, d - 0.1), (h - 0.02, h + 0.055), "dark")


def workbench(s: Sketch) -> None:
    w, d, h = s.size
    s.legs(h - 0.07, thickness=0.08)
    s.box((0, w), (0, d), (h - 0.07, h), "wood")
    s.box(s.across(0.05), s.deep(0.05), (0.2, 0.23), "wood")
    s.box((0.2, 0.62), s.deep(0.14), (0.23, 0.45), "accent")
    s.box((w - 0.3, w - 0.14), (d - 0.2, d - 0.02), (h, s.top), "metal")
    s.box((0.2, 0.7), (0.15, 0.27), (h, h + 0.04), "dark_wood")


def lab_bench(s: Sketch) -> None:
    w, d, h = s.size
    s.box(s.across(0.02), (0.02, d - FACE), (0, h - 0.04), s.period.body)
    doors(s, s.across(0.03), (0.1, h - 0.06))
    s.box((0, w), (0, d), (h - 0.04, h), "worktop")
    for xs in pieces(s.across(0.1), 0.45):
        s.turned(xs[0] + 0.1, 0.3, [(0.07, h), (0.015, h + 0.14), (0.015, h + 0.2)], MIRROR, sides=6)
        bottle(s, xs[1] - 0.1, 0.14, h, s.top - h)


def pool_table(s: Sketch) -> None:
    w, d, h = s.size
    s.legs(h - 0.2, inset=0.12, thickness=0.16)
    s.tiers((0, w), (0, d), [(0.06, h - 0.22), (0, h - 0.06), (0, h), (0.1, h), (0.1, h - 0.035)], "dark_wood")
    s.patch(s.across(0.1), s.deep(0.1), h - 0.03, BAIZE)
    for x, y, surface in ((0.25, 0.5, WHITE), (0.7, 0.45, "accent"), (0.74, 0.55, BLUE), (0.6, 0.3, BRASS)):
        s.turned(x * w, y * d, [(0.015, h - 0.03), (0.03, h), (0.015, h + 0.03)], surface, sides=6)


def operating_table(s: Sketch) -> None:
    w, d, h = s.size
    if s.is_rustic:
        table(s)
        for x in s.across(0.15):
            s.rod((x, 0.03, h + 0.04), (x, d - 0.03, h + 0.04), 0.055, "dark_wood", sides=6)
        return
    s.tiers(s.across(0.5), s.deep(0.08), [(0, 0), (0, 0.08), (0.15, 0.14), (0.15, h - 0.12)], "steel")
    s.box((0, w), (0, d), (h - 0.12, h - 0.07), "steel")
    s.soft(s.across(0.02), s.deep(0.02), (h - 0.07, h), BLUE)
    s.soft((0.06, 0.36), s.deep(0.14), (h, s.top), "linen", 0.05)


def altar(s: Sketch) -> None:
    w, d, h = s.size
    s.tiers((0, w), (0, d - 0.01), [(0, 0), (0, 0.1), (0.08, 0.16), (0.08, h - 0.14), (0, h - 0.09), (0, h)], "stone")
    s.box(middle((0, w), w / 2.5), (0.02, d), (h - 0.3, h + 0.005), "accent")
    s.box(middle((0, w), 0.3), middle((0, d), 0.22), (h, h + 0.05), "linen")
    for x in s.across(0.16):
        candle(s, x, d / 2, h, s.top - h)


def piano(s: Sketch) -> None:
    w, d, h = s.size
    s.soft((0, w), (0, d - 0.25), (0, h), "dark", 0.015)
    s.box((0, w), (d - 0.26, d), (0.62, 0.72), "dark")
    s.box(s.across(0.08), (d - 0.2, d - 0.02), (0.72, 0.735), WHITE)
    for xs in pieces(s.across(0.1), 0.08, gap=0.05):
        s.patch(xs, (d - 0.2, d - 0.09), 0.74, "dark")
    for xs in s.ends(0.06):
        s.box(xs, (d - 0.09, d - 0.03), (0, 0.62), "dark")
    s.front(middle((0, w), 0.42), d - 0.245, (0.82, 1.1), WHITE)


def easel(s: Sketch) -> None:
    w, d, h = s.size
    for foot in ((0.05, d - 0.04), (w - 0.05, d - 0.04), (w / 2, 0.04)):
        s.rod((*foot, 0.01), (w / 2, d / 2, h - 0.01), 0.025, "wood")
    s.slab(s.across(0.02), [(0.78 * d, 0.8), (0.82 * d, 0.81), (0.62 * d, 1.45), (0.58 * d, 1.44)], WHITE)


def display_case(s: Sketch) -> None:
    w, d, h = s.size
    s.tiers((0, w), (0, d), [(0.04, 0), (0.04, h - 0.05), (0, h - 0.05), (0, h)], s.period.body)
    s.patch(s.across(0.03), s.deep(0.03), h + 0.003, "accent")
    vase(s, 0.3 * w, d / 2, h, 0.75 * (s.top - h))
    s.tiers(middle((w / 2, w), 0.2), middle((0, d), 0.16), [(0, h), (0.03, h + 0.1)], BRASS)
    if not s.is_rustic:
        s.box(s.across(0.02), s.deep(0.02), (h + 0.005, s.top), "glass")


def tv(s: Sketch) -> None:
    w, d, h = s.size
    s.legs(0.1)
    s.box((0, w), (0, d - FACE), (0.1, h), s.period.top)
    for xs in pieces(s.across(0.02), 0.5, gap=0.014):
        drawers_in(s, xs, (0.12, h - 0.03), 1)
    monitor(s, s.across(0.17), 0.15, (h, s.top))
    s.front(s.across(0.2), 0.179, (h + 0.11, s.top - 0.03), DISPLAY)


def stage(s: Sketch) -> None:
    w, d, h = s.size
    s.box((0, w), (0, d - 0.3), (0, h - 0.05), "dark_wood")
    s.box((0, w), (0, d - 0.27), (h - 0.05, h), "wood")
    for xs in s.ends(0.9, inset=0.2):
        s.box(xs, (d - 0.3, d), (0, h / 2), "wood")


MODELS = (
    *(table, laid_table, coffee_table, round_table, console, desk, bar, control_desk, workbench, lab_bench),
    *(pool_table, operating_table, altar, piano, easel, display_case, tv, stage),
)
