"""Making a surveyed or traced outline one that walls can follow. True slants and curves stay."""

from itertools import product
from typing import NamedTuple

import numpy as np
import shapely
from shapely import LinearRing, LineString, Point, Polygon

from model_server.floorplan.geometry import (
    DECIMALS,
    TOLERANCE,
    area_within,
    as_complex,
    as_points,
    corners,
    largest_part,
    offset,
    turns,
    wall_lengths,
)
from model_server.floorplan.layout import following
from model_server.floorplan.validity import MIN_WALL, is_sound_outline, without_narrows, without_slits

REACH = 0.3  # metres; how far a tidied outline may lie from what was asked, narrow parts aside
STRAY_SHARE = 0.005  # of its area may lie farther off
SQUARE, NEARLY_SQUARE = 0.01, 5.0  # degrees off an axis
LEVEL_FACET = 1.0  # degrees; even on a curve, a wall this near an axis is squared
KINK = 8.0  # degrees; a lesser turn is a wobble, even on a curve
GENTLE = 40.0  # degrees; the greatest turn between two facets of a curve
FACET = 1.3  # metres; a facet this long takes a door or a window
SPECK = 0.01  # square metres
PASSES = 4
SWELLS = (0, 0.06, -0.06, 0.12, -0.12)  # metres; these settle parts and gaps that are just about a passage wide


class Licence(NamedTuple):
    """How far each kind of tidying may move a wall, in metres."""

    noise: float  # to drop the points that lie along a line
    wobble: float  # to straighten a wall
    facet: float  # to lengthen the facets of a curve
    squaring: float


ROUNDED = Licence(noise=0.01, wobble=0, facet=0, squaring=0.02)  # for coordinates that were only rounded
FINE_CURVE = Licence(noise=TOLERANCE, wobble=0, facet=0.045, squaring=0)
SURVEYED = [Licence(0.05, 0.2, 0.15, 0.24), Licence(0.05, 0.15, 0.1, 0.12), Licence(0.03, 0.05, 0.05, 0.05)]


def tidied(shape: Polygon) -> np.ndarray | None:
    """The corners of the outline to build on, or None if no outline near this one will do."""
    loop = corners(shape)
    if is_tidy(shapely.get_coordinates(shape)[:-1]) and is_sound_outline(loop):
        smoother = _redrawn(shape, FINE_CURVE) if _is_fine_curve(loop) else None
        return loop if smoother is None else smoother
    unrounded = _redrawn(shape, ROUNDED)
    if unrounded is not None and is_tidy(unrounded) and not _is_fine_curve(unrounded) and _follows(unrounded, shape):
        return unrounded
    for swell, licence in product(SWELLS, SURVEYED):
        swollen = largest_part(offset(shape, swell)) if swell else shape
        redrawn = _redrawn(swollen, licence) if swollen.area else None
        if redrawn is not None and _follows(redrawn, shape):
            return redrawn
    return None


def is_tidy(loop: np.ndarray) -> bool:
    """Whether every wall is square to the longest or plainly slanted, none is short, and no part or gap is narrow."""
    loop = loop[wall_lengths(loop) > TOLERANCE]
    loop = loop[np.abs(turns(loop)) > SQUARE]
    if len(loop) < 3 or wall_lengths(loop).min() < MIN_WALL:
        return False
    walls = as_complex(following(loop) - loop)
    skews = np.abs(_skews(walls / walls[np.abs(walls).argmax()]))
    if ((skews > SQUARE) & (skews <= NEARLY_SQUARE)).any():
        return False
    shape = Polygon(loop)
    return bool(without_slits(shape).area - without_narrows(shape).area < SPECK)


def _skews(walls: np.ndarray) -> np.ndarray:
    """The angle in degrees from the nearest axis to each wall."""
    return (np.angle(walls, deg=True) + 45) % 90 - 45


def _is_fine_curve(loop: np.ndarray) -> bool:
    """Whether most of an outline is facets too short for a door or a window."""
    lengths = wall_lengths(loop)
    return bool(lengths[_facets(loop) & (lengths < 0.75 * FACET)].sum() > lengths.sum() / 2)


def _follows(loop: np.ndarray, asked: Polygon) -> bool:
    """Whether an outline lies within reach of the one that was asked for, whose narrow parts it may drop or fill."""
    shape = Polygon(loop)
    lost = largest_part(without_narrows(asked)).intersection(asked).difference(shape.buffer(REACH))
    gained = shape.difference(without_slits(asked).union(asked).buffer(REACH))
    return bool(lost.area + gained.area < STRAY_SHARE * asked.area)


def _redrawn(shape: Polygon, licence: Licence) -> np.ndarray | None:
    """An outline without faults, in the frame that it was given in."""
    asked = shape.exterior
    loop = corners(shape.simplify(licence.noise))
    if licence.wobble:
        loop = _without_wobbles(loop, licence.wobble)
    if licence.facet:
        loop = _with_long_facets(loop, asked, licence.facet)
    if len(loop) < 3:
        return None

    origin = as_complex(loop[0])
    east = _main_direction(loop)
    loop = as_points((as_complex(loop) - origin) / east)
    for _ in range(PASSES):
        if licence.squaring:
            loop = _squared(loop, licence.squaring)
        loop = _without_short_walls(_cleaned(loop))
        if len(loop) < 3:
            return None
        shape = area_within(loop)
        wide = largest_part(without_narrows(without_slits(shape)))
        if wide.is_empty:
            return None
        if wide.symmetric_difference(shape).area < SPECK and is_sound_outline(loop):
            return as_points(as_complex(loop) * east + origin).round(DECIMALS)
        loop = corners(wide.simplify(TOLERANCE))
    return None


def _cleaned(loop: np.ndarray) -> np.ndarray:
    """Without the points that lie on another, or along a wall."""
    return corners(area_within(loop).simplify(TOLERANCE)) if len(loop) >= 3 else loop


def _without_wobbles(loop: np.ndarray, reach: float) -> np.ndarray:
    """Without the corners that a straight wall would pass near, unless they are part of a curve."""
    kept = np.arange(len(loop))

    def error(corner: int) -> float:
        """How far the dropped points would lie from the wall that skips a corner."""
        start, end = kept[corner - 1], kept[(corner + 1) % len(kept)]
        skipped = loop[(start + np.arange((end - start) % len(loop))) % len(loop)]
        return float(shapely.distance(shapely.points(skipped), LineString(loop[[start, end]])).max())

    errors = np.array([error(corner) for corner in range(len(kept))])
    while len(kept) > 4:
        angles = turns(loop[kept])
        gentle = np.abs(angles) < GENTLE
        curving = (angles * np.roll(angles, 1) > 0) & gentle & np.roll(gentle, 1)  # this corner and the one before
        on_curve = (curving | np.roll(curving, -1)) & (np.abs(angles) > KINK)
        costs = np.where(on_curve, np.inf, errors)
        corner = int(costs.argmin())
        if costs[corner] > reach:
            break
        kept = np.delete(kept, corner)
        errors = np.delete(errors, corner)
        for neighbour in (corner - 1, corner % len(kept)):
            errors[neighbour] = error(neighbour)
    return loop[kept]


def _facets(loop: np.ndarray) -> np.ndarray:
    """Whether each wall is part of a curve: it meets a wall of like length at a gentle angle."""
    lengths = wall_lengths(loop)
    before = np.roll(lengths, 1)
    joins = np.abs(turns(loop)) < GENTLE  # at each wall's start
    return (joins & (lengths < 2 * before)) | np.roll(joins & (before < 2 * lengths), -1)


def _with_long_facets(loop: np.ndarray, asked: LinearRing, reach: float) -> np.ndarray:
    """Each run of short facets divided again, into fewer of even length."""
    short = wall_lengths(loop) < FACET
    inside_run = short & np.roll(short, 1) & (np.abs(turns(loop)) < GENTLE)
    ends = np.flatnonzero(~inside_run).tolist() or [0]
    pieces = []
    for start, end in zip(ends, [*ends[1:], ends[0] + len(loop)], strict=True):
        run = loop[np.arange(start, end + 1) % len(loop)]
        pieces.append(_divided(run, asked, reach)[:-1])
    return np.concatenate(pieces)


def _divided(run: np.ndarray, asked: LinearRing, reach: float) -> np.ndarray:
    """The fewest points along the asked outline that keep near a run, with facets no longer than they need be."""
    line = LineString(run)
    for facets in range(max(int(line.length / FACET), 1), len(run) - 1):
        spots = shapely.line_interpolate_point(line, np.linspace(0, 1, facets + 1), normalized=True)
        points = shapely.get_coordinates(asked.interpolate(shapely.line_locate_point(asked, spots)))
        if LineString(points).hausdorff_distance(line) <= reach:
            return points
    return run


def _main_direction(loop: np.ndarray) -> complex:
    """The axis that the greatest length of wall nearly follows."""
    walls = as_complex(following(loop) - loop)
    lengths = np.abs(walls)
    skews = _skews(walls / walls[:, None])
    near = np.abs(skews) <= NEARLY_SQUARE
    main = int(np.lexsort([lengths, (near @ lengths).round(DECIMALS)])[-1])
    correction = np.average(skews[main], weights=near[main] * lengths**3)  # a long wall's ends would move most
    return complex(np.exp(1j * np.radians(_skews(walls[main]) + correction)))


def _squared(loop: np.ndarray, reach: float) -> np.ndarray:
    """Walls that nearly follow an axis put on it, and those that are nearly in line put in line."""
    loop = loop.copy()
    runs = following(loop) - loop
    skews = np.abs(_skews(as_complex(runs)))
    lengths = wall_lengths(loop)
    nearly = skews <= np.where(_facets(loop), LEVEL_FACET, NEARLY_SQUARE)
    nearly |= ~_facets(loop) & (np.abs(runs).min(1) < reach / 2)  # a short wall's angle says little
    for axis in (0, 1):
        values = loop[:, axis].copy()
        walls = np.flatnonzero(nearly & (np.abs(runs).argmin(1) == axis))
        lines: list[tuple[float, set[int]]] = []  # each line's place, and the corners on it
        for wall in walls[np.argsort(-lengths[walls], kind="stable")].tolist():
            _put_on_line(lines, {wall, (wall + 1) % len(loop)}, values, reach)
        for place, members in lines:
            loop[list(members), axis] = place
    return loop


def _put_on_line(lines: list[tuple[float, set[int]]], ends: set[int], values: np.ndarray, reach: float) -> None:
    """Add a wall to the line that it continues or lies near, or give it its own, if no corner moves beyond reach."""
    middle = float(values[list(ends)].mean())
    continued = [number for number, (_, members) in enumerate(lines) if members & ends]
    near = [number for number, (place, _) in enumerate(lines) if abs(place - middle) < MIN_WALL]
    for number in continued or near:
        place, members = lines[number]
        spread = values[list(members | ends)]
        if np.ptp(spread) <= 2 * reach:
            lines[number] = float(np.clip(place, spread.max() - reach, spread.min() + reach)), members | ends
            return
    if not continued and np.ptp(values[list(ends)]) <= 2 * reach:
        lines.append((middle, ends))


def _without_short_walls(loop: np.ndarray) -> np.ndarray:
    while len(loop) > 3 and wall_lengths(loop).min() < MIN_WALL:
        loop = _cleaned(_without_first_wall(np.roll(loop, -int(wall_lengths(loop).argmin()), 0)))
    return loop


def _without_first_wall(loop: np.ndarray) -> np.ndarray:
    """The walls on either side of a short one meet, or come into line if they are parallel."""
    before, start, end, after = as_complex(loop[[-1, 0, 1, 2]])
    incoming, outgoing = start - before, after - end
    crossing = (incoming.conjugate() * outgoing).imag
    if abs(crossing) > TOLERANCE:
        meeting = start + incoming * ((end - start).conjugate() * outgoing).imag / crossing
        if LineString(loop[:2]).distance(Point(as_points(meeting))) < MIN_WALL:
            return np.array([as_points(meeting), *loop[2:]])
    elif (incoming.conjugate() * outgoing).real > 0 and len(loop) > 4:
        across = 1j * incoming / abs(incoming)
        step = across * ((end - start) * across.conjugate()).real
        share = abs(outgoing) / (abs(incoming) + abs(outgoing))  # the shorter wall moves more
        return np.array([as_points(after - (1 - share) * step), *loop[3:-1], as_points(before + share * step)])
    kept = 0 if abs(incoming) > abs(outgoing) else 1
    return np.array([loop[kept], *loop[2:]])
