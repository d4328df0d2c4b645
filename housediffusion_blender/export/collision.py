"""Giving a staged mesh the collision that its engine asks for."""

from functools import cached_property
from typing import Any

from mathutils import Matrix

from ..house.geometry.shape import Shape
from ..house.parts import Part
from ..plan.reading import read_plan
from ..scene.design import built_units, design_of, plan_of
from ..scene.records import record_of
from ..scene.tree import Object
from .engines.engine import Engine, no_collision
from .solids import PartSolid, Solid
from .stage import ExportScene
from .viewport import Shown


class Colliders:
    """One house's collision, for one engine."""

    def __init__(self, stage: ExportScene, root: Object, engine: Engine) -> None:
        self._stage = stage
        self._root = root
        self._engine = engine
        self._meshes: dict[str, Any] = {}  # by their faces, so that instances share them

    def add(self, staged: Object, shown: Shown, to_export: Matrix) -> list[Object]:
        """Marks a staged mesh, if it is solid or a copy of something solid. Returns the colliders put beside it."""
        solid = self.solid_of(shown, staged.name, to_export)
        return self.attach(staged, solid) if solid else []

    def solid_of(self, shown: Shown, name: str, to_export: Matrix) -> PartSolid | None:
        """None for what nobody bumps into."""
        record = record_of(shown.obj)
        part = self._solid_parts.get(record.part) if record else None
        if not (part and shown.base and shown.mesh):
            return None
        is_cut = any(modifier.type == "BOOLEAN" and modifier.show_viewport for modifier in shown.obj.modifiers)
        return PartSolid(name, part, shown.base, shown.mesh, is_cut, built_units(self._root), to_export)

    def attach(self, staged: Object, solid: Solid) -> list[Object]:
        """Does to a staged mesh what the engine asks for. Returns the colliders put beside it."""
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

    @cached_property
    def _solid_parts(self) -> dict[str, Part]:
        if self._engine.collision is no_collision:
            return {}
        parts = design_of(self._root, read_plan(plan_of(self._root) or {})).parts
        return {part.name: part for part in parts if part.shape and part.shape.hulls}

    def _collider(self, name: str, shape: Shape, beside: Object) -> Object:
        key = repr(shape.sheets)
        if key not in self._meshes:
            self._meshes[key] = self._stage.mesh_of(shape)
        collider = self._stage.add(name, self._meshes[key])
        collider.parent = beside.parent
        collider.matrix_parent_inverse = beside.matrix_parent_inverse
        collider.matrix_basis = beside.matrix_basis
        return collider
