"""A house's parts as one mesh, and the places of its props."""

import cmath
from typing import NamedTuple

import numpy as np

from ..house.geometry.buffers import Buffers
from ..house.parts import Model, Part


class Place(NamedTuple):
    point: complex = 0j
    height: float = 0.0
    turn: float = 0.0

    def of_child(self, part: Part) -> "Place":
        x, y, z = part.location
        return Place(self.point + cmath.rect(1, self.turn) * complex(x, y), self.height + z, self.turn + part.turn)


class Merged:
    """Takes parts in the builder's order. Its mesh ends with one loose vertex for each prop."""

    def __init__(self) -> None:
        self.props: list[tuple[Model | str, Place]] = []  # with a model, or the name of the designer's asset
        self._places: dict[str | None, Place] = {None: Place()}
        self._pieces: list[tuple[Buffers, np.ndarray]] = []  # each with its vertices in the house's frame

    def add(self, part: Part) -> None:
        place = self._places[part.name] = self._places[part.parent].of_child(part)
        if not part.shape:
            return
        turn = cmath.rect(1, place.turn)
        place = place._replace(point=place.point - turn * part.origin)
        if part.model and part.properties.get("marker") == "prop":
            self.props.append((part.asset or part.model, place))
            return
        x, y, z = part.mesh.vertices.T
        from_above = place.point + turn * (x + 1j * y)
        self._pieces.append((part.mesh, np.stack([from_above.real, from_above.imag, z + place.height], 1)))

    def buffers(self) -> Buffers:
        meshes = [mesh for mesh, _ in self._pieces]
        surfaces = list(dict.fromkeys(surface for mesh in meshes for surface in mesh.surfaces))
        numbers = {surface: number for number, surface in enumerate(surfaces)}
        corners, face_starts, face_surfaces = [], [], []
        vertices_before = corners_before = 0
        for mesh in meshes:
            corners.append(mesh.corners + vertices_before)
            face_starts.append(mesh.face_starts + corners_before)
            face_surfaces.append(np.array([numbers[name] for name in mesh.surfaces], np.int32)[mesh.face_surfaces])
            vertices_before += len(mesh.vertices)
            corners_before += len(mesh.corners)
        spots = np.reshape([(place.point.real, place.point.imag, place.height) for _, place in self.props], (-1, 3))
        return Buffers(
            vertices=np.concatenate([*(vertices for _, vertices in self._pieces), spots]),
            corners=np.concatenate(corners),
            face_starts=np.concatenate(face_starts),
            face_surfaces=np.concatenate(face_surfaces),
            surfaces=surfaces,
            uv=np.concatenate([mesh.uv for mesh in meshes]),
            lightmap=np.concatenate([mesh.lightmap for mesh in meshes]),
        )
