"""A mesh under construction: flat sheets of faces, and the convex solids that stand in for it in collisions."""

from collections.abc import Callable
from dataclasses import dataclass, field

from ...plan.geometry.loops import Loop, all_sides, sides

Point3 = tuple[float, float, float]
Face = list[Point3]

SMALLEST = 1e-4  # an edge shorter than this is no edge


class Grained(list[Face]):
    """A sheet whose texture runs along its first face's length, as the grain of a board does."""


def lifted(loop: Loop, height: float) -> Face:
    """A loop as a horizontal face."""
    return [(point.real, point.imag, height) for point in loop]


def upright(start: complex, end: complex, low: float, high: float) -> Face:
    """A vertical quad that looks to the left of its line."""
    return [
        (end.real, end.imag, low),
        (start.real, start.imag, low),
        (start.real, start.imag, high),
        (end.real, end.imag, high),
    ]


def rectangle(corner: complex, opposite: complex) -> Loop:
    """Counter-clockwise, along the axes."""
    left, right = sorted((corner.real, opposite.real))
    near, far = sorted((corner.imag, opposite.imag))
    return [complex(left, near), complex(right, near), complex(right, far), complex(left, far)]


def _distinct(loop: Loop) -> Loop:
    return [point for point, following in sides(loop) if abs(following - point) > SMALLEST]


def _with_area(loops: list[Loop]) -> list[Loop]:
    """Without edges that have no length, and without the loops that this leaves no face of."""
    return [loop for loop in map(_distinct, loops) if len(loop) > 2]


@dataclass
class Shape:
    sheets: list[tuple[str, list[Face]]] = field(default_factory=list)  # surface name, faces in one plane
    hulls: list[tuple[Face, Face]] = field(default_factory=list)  # a convex top, and the points below its corners

    def sheet(self, faces: list[Face], surface: str) -> None:
        """Faces in one plane, which share a patch of the lightmap. Each is counter-clockwise from its front."""
        if faces:
            self.sheets.append((surface, faces))

    def level(self, faces: list[Loop], height: float, surface: str, up: bool = True) -> None:
        """Horizontal faces, given counter-clockwise."""
        self.sheet([lifted(loop if up else loop[::-1], height) for loop in _with_area(faces)], surface)

    def wall(self, start: complex, end: complex, low: float, high: float, surface: str) -> None:
        """A vertical face that looks to the left of its line."""
        if abs(end - start) > SMALLEST:
            self.sheets.append((surface, [upright(start, end, low, high)]))

    def walls(self, loops: list[Loop], low: float, high: float, surface: str) -> None:
        """Vertical faces that look to the left of the loops."""
        for loop in loops:
            for start, end in sides(loop):
                self.wall(start, end, low, high, surface)

    def band(self, right: list[Loop], left: list[Loop], height: float, surface: str) -> list[Loop]:
        """The top of the strip between loops and their offsets. Returns its faces."""
        pairs = zip(all_sides(right), all_sides(left), strict=True)
        faces = [[start, end, left_end, left_start] for (start, end), (left_start, left_end) in pairs]
        for face in faces:
            self.level([face], height, surface)
        return faces

    def box(self, base: Loop, low: float, high: float, surface: str) -> None:
        """All the faces of a prism over a convex, counter-clockwise base."""
        self.walls([base[::-1]], low, high, surface)
        self.level([base], high, surface)
        self.level([base], low, surface, up=False)

    def board(self, face: Face, surface: str) -> None:
        """One face, with the grain along it."""
        self.sheets.append((surface, Grained([face])))

    def solid(self, bases: list[Loop], low: float, high: float) -> None:
        """Collision over convex bases."""
        self.hulls += [(lifted(base, high), lifted(base, low)) for base in _with_area(bases)]

    def add(self, other: "Shape", lift: Callable[[complex], float] = lambda _: 0.0) -> None:
        """Another shape, raised by a height that is linear in x and y."""

        def raised(face: Face) -> Face:
            return [(x, y, z + lift(complex(x, y))) for x, y, z in face]

        self.sheets += [(surface, type(faces)(map(raised, faces))) for surface, faces in other.sheets]
        self.hulls += [(raised(top), raised(bottom)) for top, bottom in other.hulls]

    def hull_shapes(self) -> list["Shape"]:
        """Each hull as a closed mesh."""
        shapes = []
        for top, bottom in self.hulls:
            flanks = [[top[k], top[k - 1], bottom[k - 1], bottom[k]] for k in range(len(top))]
            shapes.append(Shape([("collision", [face]) for face in (top, bottom[::-1], *flanks)]))
        return shapes
