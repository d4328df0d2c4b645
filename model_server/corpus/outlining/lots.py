"""Rectangles that know which side is their front. All lengths are in lattice cells."""

from typing import NamedTuple


class Box(NamedTuple):
    left: int
    bottom: int
    right: int
    top: int

    def overlaps(self, other: "Box", margin: int = 0) -> bool:
        """Whether the two share some area, once one has grown by the margin."""
        across = min(self.right, other.right) - max(self.left, other.left)
        up = min(self.top, other.top) - max(self.bottom, other.bottom)
        return min(across, up) > -margin


class Lot(NamedTuple):
    """A rectangle, measured along its front and inwards from it. Points and directions are complex: x + yj."""

    origin: complex
    along: complex
    inwards: complex
    width: int
    depth: int

    @classmethod
    def of(cls, box: Box) -> "Lot":
        """A box, with its front at the bottom."""
        return cls(complex(box.left, box.bottom), 1, 1j, box.right - box.left, box.top - box.bottom)

    @property
    def area(self) -> int:
        return self.width * self.depth

    @property
    def box(self) -> Box:
        far = self.point(self.width, self.depth)
        left, right = sorted((round(self.origin.real), round(far.real)))
        bottom, top = sorted((round(self.origin.imag), round(far.imag)))
        return Box(left, bottom, right, top)

    def point(self, along: int, inwards: int) -> complex:
        """The point so far along the front, and so far in from it."""
        return self.origin + along * self.along + inwards * self.inwards

    def columns(self, start: int, end: int) -> "Lot":
        """The part between two distances along the front."""
        return self._replace(origin=self.point(start, 0), width=end - start)

    def rows(self, start: int, end: int) -> "Lot":
        """The part between two distances from the front. It may reach beyond the lot."""
        return self._replace(origin=self.point(0, start), depth=end - start)

    def mirrored(self) -> "Lot":
        return self._replace(origin=self.point(self.width, 0), along=-self.along)

    def turned(self, quarters: int = 1) -> "Lot":
        """The same rectangle with another front. After one turn it is the side where `along` ended."""
        lot = self
        for _ in range(quarters % 4):
            lot = Lot(lot.point(lot.width, 0), lot.inwards, -lot.along, lot.depth, lot.width)
        return lot

    def facing(self, depth: int) -> "Lot":
        """The lot across the front, which shares it."""
        return self._replace(inwards=-self.inwards, depth=depth)

    def span_of(self, box: Box) -> tuple[int, int]:
        """From where to where along the front a box lies."""
        corners = complex(box.left, box.bottom), complex(box.right, box.top)
        start, end = sorted(round(((corner - self.origin) / self.along).real) for corner in corners)
        return start, end
