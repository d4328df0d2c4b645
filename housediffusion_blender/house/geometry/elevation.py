"""Drawing on an upright plane, as on a wall. A point of it is a complex number: along it, and up."""

from dataclasses import dataclass, replace

from ...plan.geometry.loops import Loop, unit
from .shape import Face, Grained, Point3, Shape, rectangle

THINNEST = 2e-3  # nothing is drawn that is narrower
BOTTOM, END, TOP, START = range(4)  # a rectangle's edges


@dataclass(frozen=True)
class Elevation:
    """It looks to the left of its direction, and depths are measured that way. Outlines are convex and run
    counter-clockwise in (along, up)."""

    shape: Shape
    origin: complex
    direction: complex
    grained: bool = True  # or else its textures lie level, as a wall's courses do

    def moved(self, depth: float, along: float = 0.0) -> "Elevation":
        return replace(self, origin=self.in_plan(along, depth))

    def from_behind(self) -> "Elevation":
        """The other side of the same plane, on which lengths run the other way."""
        return replace(self, direction=-self.direction)

    def turned(self, along: float, to_start: bool) -> "Elevation":
        """A plane that stands out of this one. It looks to the start and runs outwards, or else the reverse."""
        return replace(self, origin=self.in_plan(along), direction=self.direction * (1j if to_start else -1j))

    def coursed(self) -> "Elevation":
        return replace(self, grained=False)

    def in_plan(self, along: float, depth: float = 0.0) -> complex:
        return self.origin + self.direction * complex(along, depth)

    def base(self, start: float, end: float, back: float, front: float) -> Loop:
        """A rectangle in plan, counter-clockwise."""
        return [
            self.origin + self.direction * corner for corner in rectangle(complex(start, back), complex(end, front))
        ]

    def point(self, along: float, depth: float, height: float) -> Point3:
        place = self.origin + self.direction * complex(along, depth)
        return place.real, place.imag, height

    def face(self, outline: Loop, depth: float, surface: str) -> None:
        """A flat shape that looks outwards."""
        self._sheet(in_quads(self._placed(outline, depth)[::-1]), surface)

    def panel(self, start: float, end: float, low: float, high: float, depth: float, surface: str) -> None:
        """A flat rectangle."""
        if end - start > THINNEST < high - low:
            self.face(_box(start, end, low, high), depth, surface)

    def flanks(self, line: Loop, back: float, front: float, surface: str) -> None:
        """The faces that a line sweeps as it comes forward. They look to its right."""
        rear, fore = self._placed(line, back), self._placed(line, front)
        for index in range(len(line) - 1):
            self._sheet([[rear[index], fore[index], fore[index + 1], rear[index + 1]]], surface)

    def slab(self, outline: Loop, depth: float, surface: str, back: float = 0.0, hidden: tuple[int, ...] = ()) -> None:
        """A shape that stands out from something. It has no back, and no flanks on the edges that are `hidden`."""
        rear, fore = self._placed(outline, back), self._placed(outline, depth)
        self._sheet(in_quads(fore[::-1]), surface)
        for index in range(len(outline)):
            if index not in hidden:
                following = index + 1 - len(outline)
                self._sheet([[rear[index], fore[index], fore[following], rear[following]]], surface)

    def block(self, outline: Loop, back: float, front: float, surface: str, hidden: tuple[int, ...] = ()) -> None:
        """A shape that stands free."""
        self.slab(outline, front, surface, back, hidden)
        self._sheet(in_quads(self._placed(outline, back)), surface)

    def board(
        self,
        start: float,
        end: float,
        low: float,
        high: float,
        depth: float,
        surface: str,
        back: float = 0.0,
        hidden: tuple[int, ...] = (),
    ) -> None:
        """A rectangular slab."""
        if end - start > THINNEST < high - low:
            self.slab(_box(start, end, low, high), depth, surface, back, hidden)

    def box(
        self,
        start: float,
        end: float,
        low: float,
        high: float,
        back: float,
        front: float,
        surface: str,
        hidden: tuple[int, ...] = (),
    ) -> None:
        """A rectangular block."""
        if end - start > THINNEST < high - low:
            self.block(_box(start, end, low, high), back, front, surface, hidden)

    def sunk(self, outline: Loop, inner: Loop, depth: float, inner_depth: float, surface: str) -> None:
        """The bevels from an outline down to a smaller one."""
        rim, floor = self._placed(outline, depth), self._placed(inner, inner_depth)
        for index in range(len(outline)):
            self._sheet([[rim[index], rim[index - 1], floor[index - 1], floor[index]]], surface)

    def _placed(self, points: Loop, depth: float) -> Face:
        origin, direction = self.origin + 1j * depth * self.direction, self.direction
        x, y, run_x, run_y = origin.real, origin.imag, direction.real, direction.imag
        return [(x + run_x * point.real, y + run_y * point.real, point.imag) for point in points]

    def _sheet(self, faces: list[Face], surface: str) -> None:
        self.shape.sheets.append((surface, Grained(faces) if self.grained else faces))


def mirrored(outline: Loop) -> Loop:
    """An outline as it is seen from behind."""
    return [-point.conjugate() for point in reversed(outline)]


def strut(start: complex, end: complex, width: float) -> Loop:
    """The outline of a straight bar. Its ends are its edges END and START."""
    side = 0.5j * width * unit(end - start)
    return [start - side, end - side, end + side, start + side]


def _box(start: float, end: float, low: float, high: float) -> Loop:
    return [complex(start, low), complex(end, low), complex(end, high), complex(start, high)]


def in_quads(face: Face) -> list[Face]:
    """A convex face as a fan of quads, of which the last may be a triangle."""
    if len(face) <= 4:
        return [face]
    return [[face[0], *face[index : index + 3]] for index in range(1, len(face) - 1, 2)]
