"""A part's form: a key that stays the same while the builder makes the same surface in the same place.

It rests on the surface's moments, so it does not change with the order of the corners, or where a neighbour's corner
splits a face.
"""

import hashlib
import math

import numpy as np

from ..house.parts import Part

_STEP = 1e-4  # numbers that round to the same multiple of this are equal
_ODD_SHIFT = 0.5137  # keeps round numbers away from the edges of the rounding steps
_PAIRS = np.triu_indices(3)


def forms_of(parts: list[Part], units_per_metre: float) -> dict[str, tuple[str, list[float]]]:
    """By name, each part's form, and the lowest and highest corner of its mesh in metres."""
    shaped = {_mesh_key(part): part for part in parts if part.shape}
    measures = dict(zip(shaped, _measure(list(shaped.values())), strict=True))
    places = _rounded([(*part.location, math.cos(part.turn), math.sin(part.turn)) for part in parts])
    paths: dict[str | None, bytes] = {None: repr(units_per_metre).encode()}
    forms = {}
    for part, place in zip(parts, places, strict=True):
        paths[part.name] = paths[part.parent] + place.tobytes()
        moments, bounds = measures.get(_mesh_key(part)) or (_rounded(part.slot or ()).tobytes(), [])
        if part.properties.get("marker") == "prop":  # it is the same prop as a box, in any style, or as an asset
            moments = b""
        forms[part.name] = hashlib.blake2b(paths[part.name] + moments, digest_size=8).hexdigest(), bounds
    return forms


def _mesh_key(part: Part) -> object:
    """The same for the instances of one model."""
    return (part.model, part.origin) if part.model else part.name


def _rounded(numbers: object) -> np.ndarray:
    return np.floor(np.asarray(numbers) / _STEP + _ODD_SHIFT).astype(np.int64)


def _measure(parts: list[Part]) -> list[tuple[bytes, list[float]]]:
    """The moments and bounds of many meshes at once."""
    if not parts:
        return []
    meshes = [part.mesh for part in parts]
    counts = [len(mesh.corners) for mesh in meshes]
    starts = np.cumsum([0, *counts[:-1]])
    origins = np.repeat([(part.origin.real, part.origin.imag, 0.0) for part in parts], counts, axis=0)
    points = np.concatenate([mesh.vertices[mesh.corners] for mesh in meshes]) - origins  # [corner, 3]
    face_starts = np.concatenate([mesh.face_starts + start for mesh, start in zip(meshes, starts, strict=True)])
    bounds = np.hstack([np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts)])

    # Every corner but a face's first two ends one triangle of a fan.
    firsts = np.repeat(face_starts, np.diff(face_starts, append=len(points)))
    lasts = np.flatnonzero(np.arange(len(points)) >= firsts + 2)
    moments = _triangle_moments(points[firsts[lasts]], points[lasts - 1], points[lasts])
    totals = _rounded(np.add.reduceat(moments, np.searchsorted(lasts, starts)))
    return [(total.tobytes(), box) for total, box in zip(totals, bounds.round(4).tolist(), strict=True)]


def _triangle_moments(a: np.ndarray, b: np.ndarray, c: np.ndarray) -> np.ndarray:
    """[triangle, 10]: the integrals of 1, of x, y and z, and of their products."""
    areas = np.linalg.norm(np.cross(b - a, c - a), axis=1, keepdims=True) / 2
    total = a + b + c
    products = sum(point[:, _PAIRS[0]] * point[:, _PAIRS[1]] for point in (a, b, c, total))
    return areas * np.hstack([np.ones_like(areas), total / 3, products / 12])
