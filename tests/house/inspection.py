"""Measurements of a built house, taken without the builder's own geometry code."""

import random
from collections import defaultdict
from typing import Any

import bpy
import numpy as np
import shapely
from mathutils import Matrix, Vector
from mathutils.bvhtree import BVHTree

from housediffusion_blender.catalog.settings import Settings
from housediffusion_blender.house.assemble import house_parts
from housediffusion_blender.house.parts import Part
from housediffusion_blender.plan.reading import read_plan
from housediffusion_blender.scene.roster import parts_in


class Model:
    """A plan's faces in the house's frame, by part."""

    def __init__(self, plan: dict[str, Any], style: Settings) -> None:
        self.parts: dict[str, Part] = {part.name: part for part in house_parts(read_plan(plan), style)}
        self.frames: dict[str | None, np.ndarray] = {None: np.eye(4)}
        self.faces: dict[str, list[np.ndarray]] = {}
        for name, part in self.parts.items():
            local = np.array(Matrix.Rotation(part.turn, 4, "Z"), float)
            local[:3, 3] = part.location
            self.frames[name] = frame = self.frames[part.parent] @ local
            if part.shape:
                origin = (part.origin.real, part.origin.imag, 0)
                self.faces[name] = [
                    (np.array(face) - origin) @ frame[:3, :3].T + frame[:3, 3]
                    for _, faces in part.shape.sheets
                    for face in faces
                ]

    def markers(self, kind: str) -> list[Part]:
        return [part for part in self.parts.values() if part.properties.get("marker") == kind]

    def place(self, part: Part) -> Vector:
        return Vector(self.frames[part.name][:3, 3])

    def all_faces(self, without: tuple[str, ...] = ()) -> list[np.ndarray]:
        return [face for name, faces in self.faces.items() if not any(w in name for w in without) for face in faces]

    def tree(self, without: tuple[str, ...] = ()) -> BVHTree:
        faces = self.all_faces(without)
        ends = np.cumsum([len(face) for face in faces])
        polygons = [list(range(end - len(face), end)) for face, end in zip(faces, ends, strict=True)]
        return BVHTree.FromPolygons(np.concatenate(faces).tolist(), polygons)

    def rays(self, count: int) -> list[tuple[Vector, Vector]]:
        """From the rooms in every direction, and at the house from all around it."""
        chance, rays = random.Random(0), []
        points = np.concatenate(self.all_faces())
        eyes = [self.place(room) + Vector((0, 0, 1.4)) for room in self.markers("room")]
        for _ in range(count):
            way = Vector([chance.gauss(0, 1) for _ in range(3)]).normalized()
            target = Vector([chance.uniform(*span) for span in zip(points.min(0), points.max(0), strict=True)])
            rays += [(chance.choice(eyes), way), (target - 200 * way, way)]
        return rays


def backs_seen(tree: BVHTree, rays: list[tuple[Vector, Vector]]) -> list[Vector]:
    """Where rays first meet the back of a face, as they do through a gap or at a flipped normal."""
    hits = [(tree.ray_cast(start, way), way) for start, way in rays]
    return [place for (place, normal, *_), way in hits if place and normal.dot(way) > 0.01]


def area_vector(face: np.ndarray) -> np.ndarray:
    return np.cross(face[2] - face[0], face[-1] - face[1]) / 2


def area_vectors(faces: list[np.ndarray]) -> np.ndarray:
    corners = np.array([face[[0, 1, 2, -1]] for face in faces])
    return np.cross(corners[:, 2] - corners[:, 0], corners[:, 3] - corners[:, 1]) / 2


def doubled_area(faces: list[np.ndarray]) -> float:
    """The area that faces in one plane, looking the same way, cover more than once."""
    planes = defaultdict(list)
    normals = area_vectors(faces)
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    keys = np.column_stack([normals, (normals * [face[0] for face in faces]).sum(1)]).round(3)
    for face, key, dropped in zip(faces, keys.tolist(), np.abs(keys[:, :3]).argmax(1), strict=True):
        planes[tuple(key)].append(face[:, [dropped - 2, dropped - 1]])
    return sum(overlap_area(outlines) for outlines in planes.values() if len(outlines) > 1)


def overlap_area(outlines: list[np.ndarray]) -> float:
    owners = np.repeat(np.arange(len(outlines)), [len(outline) for outline in outlines])
    polygons = shapely.polygons(shapely.linearrings(np.concatenate(outlines), indices=owners))
    return float(shapely.area(polygons).sum() - shapely.union_all(polygons, grid_size=1e-7).area)


def assert_clean(model: Model) -> None:
    faces = model.all_faces()
    assert np.linalg.norm(area_vectors(faces), axis=1).min() > 1e-8
    assert doubled_area(faces) < 0.005
    assert backs_seen(model.tree(), model.rays(400)) == []


def objects_of(root: Any) -> dict[str, Any]:
    return parts_in(root)


def extent(obj: Any) -> np.ndarray:
    """The lowest and highest corner of a mesh in the world."""
    bpy.context.view_layer.update()
    points = np.array([obj.matrix_world @ vertex.co for vertex in obj.data.vertices])
    return np.array([points.min(0), points.max(0)])


def add_box(name: str, size: tuple[float, float, float] = (1, 1, 1), parent: Any = None) -> Any:
    bpy.ops.mesh.primitive_cube_add(size=1)
    box = bpy.context.object
    box.name, box.scale, box.parent = name, size, parent
    return box
