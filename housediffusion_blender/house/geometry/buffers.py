"""A shape as the arrays of a mesh, with shared vertices and both UV sets."""

import math
from dataclasses import dataclass

import numpy as np

from .shape import Face, Point3, Shape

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
    sheet_of = np.repeat(np.arange(len(sheet_starts)), np.diff([*sheet_starts, len(points)]))
    axes = np.array([_texture_axes(faces[0]) for _, faces in shape.sheets]).reshape(-1, 2, 3)
    uv = np.einsum("cij,cj->ci", axes[sheet_of], positions)

    low = np.minimum.reduceat(uv, sheet_starts)
    places, side = _shelved((np.maximum.reduceat(uv, sheet_starts) - low).tolist())
    lightmap = (uv + (places - low)[sheet_of]) / side

    # The odd shift keeps round numbers away from the edges of the rounding cells.
    cells = np.floor(positions * 2e4 + 0.5137).astype(np.int64).view("V24").ravel().tolist()
    number: dict[bytes, int] = {}
    corners = np.array([number.setdefault(cell, len(number)) for cell in cells], np.int32)
    vertices = np.empty((len(number), 3))
    vertices[corners] = positions
    starts, slots = np.array(face_starts, np.int32), np.array(face_surfaces, np.int32)
    return Buffers(vertices, corners, starts, slots, surfaces, uv, lightmap)


def _texture_axes(face: Face) -> tuple[float, ...]:
    """Two unit vectors in a triangle's or quad's plane: one level, one up its slope."""
    (ax, ay, az), (bx, by, bz), (cx, cy, cz), (dx, dy, dz) = face[0], face[1], face[2], face[-1]
    px, py, pz, qx, qy, qz = cx - ax, cy - ay, cz - az, dx - bx, dy - by, dz - bz
    x, y, z = py * qz - pz * qy, pz * qx - px * qz, px * qy - py * qx
    level, length = math.hypot(x, y), math.hypot(x, y, z)
    if level <= 1e-6 * length:
        return 1.0, 0.0, 0.0, 0.0, math.copysign(1.0, z), 0.0
    x, y, z = x / level, y / level, z / length
    return -y, x, 0.0, -z * x, -z * y, level / length


def _shelved(sizes: list[list[float]]) -> tuple[np.ndarray, float]:
    """Places for rectangles in rows, tallest first, and the side of the square that holds them."""
    widest = max(width for width, _ in sizes)
    margin = _LIGHTMAP_MARGIN * max(widest, math.sqrt(sum(width * height for width, height in sizes)))
    row_width = max(widest + margin, 1.1 * math.sqrt(sum((w + margin) * (h + margin) for w, h in sizes)))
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
