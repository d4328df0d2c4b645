"""Small blocks in a row: dentils, corbels and the ends of joists."""

from ....plan.geometry.loops import Segment, unit
from ...geometry.elevation import TOP, Elevation
from ...geometry.shape import Shape

_MOST_BLOCKS = 400  # a large building has them further apart


def add_blocks(
    shape: Shape, runs: list[Segment], spacing: float, size: tuple[float, float, float], top: float, surface: str
) -> None:
    """Of this width, height and depth, under something whose underside is at `top`."""
    width, height, depth = size
    spacing = max(spacing, sum(abs(end - start) for start, end in runs) / _MOST_BLOCKS)
    for start, end in runs:
        length = abs(end - start)
        count = int(length / spacing)
        for number in range(count):
            middle = length * (number + 0.5) / count
            wall = Elevation(shape, start, unit(end - start))
            wall.board(middle - width / 2, middle + width / 2, top - height, top, depth, surface, hidden=(TOP,))
