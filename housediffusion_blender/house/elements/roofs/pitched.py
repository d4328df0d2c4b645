"""The faces of a roof that rises from its eaves: its slopes, soffit, fascia and gables."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from ....catalog.settings import GABLED, GAMBREL
from ....plan.geometry.loops import Loop, Segment, all_sides, distance, midpoint, unit
from ...geometry.elevation import in_quads
from ...geometry.fill import fill
from ...geometry.network import chains, outline
from ...geometry.regions import clipped
from ...geometry.shape import Face, Point3, Shape, lifted
from ...geometry.skeleton import SkeletonFace
from .gables import Gable, turn_hips_into_gables
from .profiles import Profile
from .slopes import FASCIA, FLUSH, WELD, Regions, Slopes

_INSIDE = 0.02


@dataclass(frozen=True)
class PitchedRoof:
    slopes: Slopes  # as they were before any became gables
    regions: Regions
    outline: list[Loop]
    gables: list[Gable]
    soffit: float  # the height of its underside
    profile: Profile

    @classmethod
    def of(cls, slopes: Slopes, soffit: float, pitch: float, form: str) -> "PitchedRoof":
        """Its pitch is in degrees."""
        regions = {slope: list(loops) for slope, loops in slopes.regions.items()}
        eaves = outline(list(slopes.edges), WELD)
        gables = turn_hips_into_gables(eaves, regions, slopes.overhang) if form in (GABLED, GAMBREL) else []
        return cls(slopes, regions, eaves, gables, soffit, Profile.of(form, pitch, slopes.deepest))

    def height(self, depth: float) -> float:
        return self.soffit + FASCIA + self.profile.height(depth)

    def on_slope(self, slope: SkeletonFace, point: complex) -> Point3:
        return point.real, point.imag, self.height(slope.depth(point))

    def bent(self, slope: SkeletonFace, start: complex, end: complex) -> Loop:
        """The points of a line on a slope: its ends, and where it crosses the knee."""
        return [start + (end - start) * share for share in self.profile.shares(slope.depth(start), slope.depth(end))]

    @cached_property
    def edges(self) -> dict[Segment, SkeletonFace]:
        """Where it ends, but for its gables."""

        def is_verge(edge: Segment) -> bool:
            return any(distance(midpoint(*edge), gable.verge[0], gable.verge[-1]) <= WELD for gable in self.gables)

        return {edge: slope for edge, slope in self.slopes.edges.items() if not is_verge(edge)}

    @cached_property
    def eaves(self) -> dict[Segment, SkeletonFace]:
        """The edges that water runs off."""
        return {edge: slope for edge, slope in self.edges.items() if max(map(slope.depth, edge)) <= FLUSH}

    @cached_property
    def ridges(self) -> dict[Segment, SkeletonFace]:
        """And hips: where two slopes meet and both fall away."""
        lines = [(side, slope) for slope, loops in self.regions.items() for side in all_sides(loops)]
        split = chains([side for side, _ in lines], WELD)
        owner = {edge: slope for chain, (_, slope) in zip(split, lines, strict=True) for edge in pairwise(chain)}
        ridges = {}
        for (start, end), slope in owner.items():
            other = owner.get((end, start))
            inside = midpoint(start, end) + 1j * _INSIDE * unit(end - start)
            if other and (end, start) not in ridges and slope.depth(inside) < other.depth(inside) - WELD:
                ridges[start, end] = slope
        return ridges

    def section(self, gable: Gable, line: Loop, lift: float = 0.0) -> Face:
        """The roof's underside over a gable's verge or wall, from its first corner to its second."""
        shares = self.profile.shares(0.0, gable.depth)
        up, down = ([(end + (line[1] - end) * share, share) for share in shares] for end in (line[0], line[2]))
        return [
            (point.real, point.imag, self.soffit + lift + self.profile.height(share * gable.depth))
            for point, share in (*up, *down[-2::-1])
        ]


def add_pitched_roof(shape: Shape, roof: PitchedRoof, wall: str, underside: str) -> None:
    """With the surfaces of its gables and its soffit."""
    for slope, region in roof.regions.items():
        for level in _levels(slope, fill(region), roof.profile.knee):
            faces = [quad for face in level for quad in in_quads([roof.on_slope(slope, point) for point in face])]
            shape.sheet(faces, "roof")
            shape.hulls += [(face, [(x, y, z - FASCIA) for x, y, z in face]) for face in faces]

    set_back = {gable.verge[corner]: gable.wall[corner] for gable in roof.gables for corner in (0, -1)}
    soffit = [[set_back.get(point, point) for point in loop] for loop in roof.outline]
    shape.level(fill(soffit), roof.soffit, underside, up=False)
    for edge, slope in roof.edges.items():
        for start, end in pairwise(roof.bent(slope, *edge)):
            face = [*lifted([start, end], roof.soffit), roof.on_slope(slope, end), roof.on_slope(slope, start)]
            shape.sheet([face], "trim" if edge in roof.eaves else wall)
    for gable in roof.gables:
        _add_gable(shape, roof, gable, wall, underside)


def _levels(slope: SkeletonFace, faces: list[Loop], knee: float) -> list[list[Loop]]:
    """A slope's faces below its knee, and those above."""
    if not knee:
        return [faces]
    on_knee = slope.origin + 1j * knee * slope.direction
    return [[piece for face in faces if (piece := clipped(face, on_knee, way * slope.direction))] for way in (-1, 1)]


def _add_gable(shape: Shape, roof: PitchedRoof, gable: Gable, surface: str, underside: str) -> None:
    """Its wall, and on each side of the peak a barge board and the underside of the overhang."""
    top, bottom = roof.section(gable, gable.verge, FASCIA), roof.section(gable, gable.verge)
    wall = roof.section(gable, gable.wall)
    overhangs = abs(gable.wall[0] - gable.verge[0]) > WELD
    shape.sheet(in_quads(wall[::-1]), surface)
    for first, second in pairwise(range(len(wall))):
        shape.sheet([[bottom[first], bottom[second], top[second], top[first]]], "trim")
        if overhangs:
            shape.sheet([[wall[first], wall[second], bottom[second], bottom[first]]], underside)
