"""A shape as the arrays of a mesh, with shared vertices and both UV sets."""

import math
from dataclasses import dataclass
from itertools import count

import numpy as np

from .shape import Face, Grained, Point3, Shape

_WELD_CELLS_PER_METRE = 2e4  # corners in one cell share a vertex
_ODD_SHIFT = 0.5137  # keeps round numbers away from the edges of the cells
_LEVEL = 1e-6  # the sine of the steepest slope that counts as level
_SCRAMBLED = np.random.default_rng(0).integers(
    2**62, size=2**16, dtype=np.uint64
)  # their sums tell sets of vertices apart
_AS_LONG = 1e-6
_ROW_SLACK = 1.1  # rows are this much wider than a square of their rectangles' area
_LIGHTMAP_MARGIN = 1 / 64  # between sheets, as a share of the side of the square that they would fill


@dataclass(frozen=True)
class Buffers:
    vertices: np.ndarray  # [vertex, 3]
    corners: np.ndarray  # [corner]: vertex numbers
    face_starts: np.ndarray  # [face]: corner numbers
    face_surfaces: np.ndarray  # [face]: places in `surfaces`
    surfaces: list[str]
    uv: np.ndarray  # [corner, 2]: one unit to the metre
    lightmap: np.ndarray  # [corner, 2]: within 0 to 1, without overlaps


def buffers(shape: Shape) -> Buffers:
    """Needs a shape with at least one face."""
    surfaces = list(dict.fromkeys(surface for surface, _ in shape.sheets))
    points: list[Point3] = []
    face_starts, face_surfaces, sheet_starts = [], [], []
    for surface, faces in shape.sheets:
        sheet_starts.append(len(points))
        face_surfaces += [surfaces.index(surface)] * len(faces)
        for face in faces:
            face_starts.append(len(points))
            points += face
    positions = np.array(points)
    vertices, corners = _shared_vertices(positions)
    if repeats := _repeated_faces(corners, face_starts):
        return buffers(_without(shape, repeats))
    sheet_of = np.repeat(np.arange(len(sheet_starts)), np.diff([*sheet_starts, len(points)]))
    axes = np.array([_AXES[type(faces)](faces[0]) for _, faces in shape.sheets]).reshape(-1, 2, 3)
    uv = np.einsum("cij,cj->ci", axes[sheet_of], positions)

    low, high = np.minimum.reduceat(uv, sheet_starts), np.maximum.reduceat(uv, sheet_starts)
    places, side = packed_in_rows((high - low).tolist())
    lightmap = (uv + (places - low)[sheet_of]) / side

    starts, slots = np.array(face_starts, np.int32), np.array(face_surfaces, np.int32)
    return Buffers(vertices, corners, starts, slots, surfaces, uv, lightmap)


def _shared_vertices(positions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct positions in the order that they come, and each corner's number among them."""
    cells = np.floor(positions * _WELD_CELLS_PER_METRE + _ODD_SHIFT).astype(np.int64)
    keys = cells.view("V24").ravel().tolist()  # each row's bytes
    numbers: dict[bytes, int] = {}
    corners = np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int32)
    vertices = np.empty((len(numbers), 3))
    vertices[corners] = positions
    return vertices, corners


def _repeated_faces(corners: np.ndarray, face_starts: list[int]) -> set[int]:
    """Those with the same vertices as an earlier one, as where two blocks touch. Blender holds such a mesh invalid."""
    keys = np.add.reduceat(
        _SCRAMBLED[corners % len(_SCRAMBLED)] * (corners.astype(np.uint64) + 1), face_starts
    ).tolist()
    if len(set(keys)) == len(keys):
        return set()
    firsts: dict[int, int] = {}
    return {number for number, key in enumerate(keys) if firsts.setdefault(key, number) != number}


def _without(shape: Shape, dropped: set[int]) -> Shape:
    numbers = count()
    sheets = [
        (name, type(faces)(face for face in faces if next(numbers) not in dropped)) for name, faces in shape.sheets
    ]
    return Shape([(name, faces) for name, faces in sheets if faces])


def _texture_axes(face: Face) -> tuple[float, ...]:
    """Two unit vectors in a triangle's or quad's plane: one level, one up its slope."""
    (ax, ay, az), (bx, by, bz), (cx, cy, cz), (dx, dy, dz) = face[0], face[1], face[2], face[-1]
    px, py, pz = cx - ax, cy - ay, cz - az  # the diagonals
    qx, qy, qz = dx - bx, dy - by, dz - bz
    x, y, z = py * qz - pz * qy, pz * qx - px * qz, px * qy - py * qx  # the normal
    level, length = math.hypot(x, y), math.hypot(x, y, z)
    if level <= _LEVEL * length:
        return 1.0, 0.0, 0.0, 0.0, math.copysign(1.0, z), 0.0
    x, y, z = x / level, y / level, z / length
    return -y, x, 0.0, -z * x, -z * y, level / length


def _grain_axes(face: Face) -> tuple[float, ...]:
    """Two unit vectors in a face's plane: one along the longer of its first two edges, and one across."""
    (ax, ay, az), (bx, by, bz), (cx, cy, cz) = face[0], face[1], face[2]
    px, py, pz, qx, qy, qz = bx - ax, by - ay, bz - az, cx - bx, cy - by, cz - bz
    first, second = math.hypot(px, py, pz), math.hypot(qx, qy, qz)
    if second > first + _AS_LONG:
        px, py, pz, qx, qy, qz, first = qx, qy, qz, -px, -py, -pz, second
    px, py, pz = px / first, py / first, pz / first
    along = px * qx + py * qy + pz * qz
    qx, qy, qz = qx - along * px, qy - along * py, qz - along * pz
    across = math.hypot(qx, qy, qz) or 1.0
    return px, py, pz, qx / across, qy / across, qz / across


_AXES = {list: _texture_axes, Grained: _grain_axes}


def packed_in_rows(sizes: list[list[float]]) -> tuple[np.ndarray, float]:
    """Places for rectangles in rows, tallest first, and the side of the square that holds them."""
    widest = max(width for width, _ in sizes)
    margin = _LIGHTMAP_MARGIN * max(widest, math.sqrt(sum(width * height for width, height in sizes)))
    area_with_margins = sum((width + margin) * (height + margin) for width, height in sizes)
    row_width = max(widest + margin, _ROW_SLACK * math.sqrt(area_with_margins))
    places = [(0.0, 0.0)] * len(sizes)
    x = y = top = right = 0.0
    for index in sorted(range(len(sizes)), key=lambda k: -sizes[k][1]):
        width, height = sizes[index]
        if x + width + margin > row_width:
            x, y = 0.0, top
        places[index] = x + margin / 2, y + margin / 2
        x += width + margin
        top, right = max(top, y + height + margin), max(right, x)
    return np.array(places), max(top, right)
