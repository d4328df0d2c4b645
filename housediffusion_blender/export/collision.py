"""Giving a staged mesh the collision that its engine asks for."""

import bpy
from mathutils import Matrix

from ..house.geometry.buffers import buffers
from ..house.geometry.shape import Shape
from ..house.parts import Part
from ..plan.reading import read_plan
from ..scene.design import built_units, design_of, plan_of
from ..scene.meshes import Arrays, write_mesh
from ..scene.records import record_of
from ..scene.tree import Object
from .engines.engine import Engine, no_collision
from .solids import Solid
from .stage import ExportScene
from .viewport import Shown


class Colliders:
    """One house's collision, for one engine."""

    def __init__(self, stage: ExportScene, root: Object, engine: Engine) -> None:
        self._stage = stage
        self._engine = engine
        self._units_per_metre = built_units(root)
        self._fixed: dict[str, Part] = {}
        if engine.collision is not no_collision:
            parts = design_of(root, read_plan(plan_of(root) or {})).parts
            self._fixed = {part.name: part for part in parts if part.shape and part.shape.hulls}

    def add(self, staged: Object, shown: Shown, to_export: Matrix) -> list[Object]:
        """Marks a staged mesh, if it is fixed structure or a copy of some. Returns the colliders put beside it."""
        record = record_of(shown.obj)
        part = self._fixed.get(record.part) if record else None
        if not (part and shown.base and shown.mesh):
            return []
        is_cut = any(modifier.type == "BOOLEAN" and modifier.show_viewport for modifier in shown.obj.modifiers)
        solid = Solid(staged.name, part, shown.base, shown.mesh, is_cut, self._units_per_metre, to_export)
        collision = self._engine.collision(solid)
        if collision.suffix:
            self._stage.name(staged, staged.name + collision.suffix)
        colliders = [self._collider(name, shape, staged) for name, shape in collision.colliders.items() if shape.sheets]
        for obj in (staged, *colliders):
            for key, value in collision.properties.items():
                obj[key] = value
        if collision.hide_colliders:
            for collider in colliders:
                self._stage.hide(collider)
        return colliders

    def _collider(self, name: str, shape: Shape, beside: Object) -> Object:
        mesh = bpy.data.meshes.new(name)
        write_mesh(mesh, Arrays.of(buffers(shape), origin=0j, units_per_metre=1.0))
        collider = self._stage.add(name, mesh)
        collider.parent = beside.parent
        collider.matrix_parent_inverse = beside.matrix_parent_inverse
        collider.matrix_basis = beside.matrix_basis
        return collider
