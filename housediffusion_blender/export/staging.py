"""Putting one house on a stage in the form that was asked for: part by part, merged, or as a shell."""

from dataclasses import replace

import bpy
from mathutils import Matrix

from ..house.geometry.shape import Shape
from ..house.naming import words
from ..plan.reading import read_plan
from ..scene.design import built_units, plan_of
from ..scene.records import record_of
from ..scene.tree import Object, lineage
from .collision import Colliders
from .engines import ENGINES
from .engines.engine import Engine
from .exterior import Exterior
from .formats import Format
from .mesh_data import MeshData, joined
from .options import NO_INTERIOR, ExportOptions
from .snapshot import Snapshot
from .solids import Hulls, placed_hulls
from .stage import ExportScene
from .viewport import Shown

_LOOSE = {"leaf", "furniture"}


def stage_house(
    stage: ExportScene,
    root: Object,
    objects: list[Shown],
    stretch: Matrix,
    engine: Engine,
    file_format: Format,
    options: ExportOptions,
) -> None:
    """The objects' meshes must have been read."""
    engine = engine if file_format.has_collision else ENGINES["none"]
    house = _StagedHouse(stage, root, stretch, engine, file_format)
    merges = needs_one_body(engine, file_format) if options.merge is None else options.merge
    if not options.interiors or root.get(NO_INTERIOR):
        house.add_shell(objects, "shell", collides=True)
        return
    near, far = engine.distance_suffixes if options.distance_version else ("", "")
    if merges or options.distance_version:
        house.add_merged(objects, f"structure{near}")
    else:
        house.snapshot.take(objects, house.colliders)
    if options.distance_version:
        house.add_shell(objects, f"structure{far}", collides=False)["marker"] = "distant"


def needs_one_body(engine: Engine, file_format: Format) -> bool:
    """Whether only one mesh of such a file is sure to get its collision."""
    return engine.one_body_a_file and file_format.in_engines_units and file_format.has_collision


class _StagedHouse:
    def __init__(self, stage: ExportScene, root: Object, stretch: Matrix, engine: Engine, file_format: Format) -> None:
        self.snapshot = Snapshot(stage, root, stretch, file_format.has_lists)
        self.colliders = Colliders(stage, root, engine)
        self._stage = stage
        self._root = root
        self._engine = engine
        self._to_export = Matrix.Scale(stage.units_per_metre / built_units(root), 4) @ stretch

    def add_merged(self, objects: list[Shown], name: str) -> None:
        """Markers, leaves, props, lamps and the designer's own objects stay apart, and the glass is a second mesh."""
        drawn = [shown for shown in objects if shown.is_drawn]
        fixed = [shown for shown in drawn if _is_fixed(shown)]
        loose = [shown for shown in drawn if not _is_fixed(shown)]
        glass = [shown for shown in fixed if _is_glass(shown)]
        structure = self._add_mesh(name, self._meshes([shown for shown in fixed if not _is_glass(shown)]))
        is_one_body = self._engine.one_body_a_file
        self.colliders.attach(structure, self._hulls(structure.name, drawn if is_one_body else fixed))
        if glass:
            self._add_mesh("glass", self._meshes(glass))
        self.snapshot.take(loose, None if is_one_body else self.colliders)

    def add_shell(self, objects: list[Shown], name: str, collides: bool) -> Object:
        """All that is seen from outside, as one opaque mesh."""
        exterior = Exterior(read_plan(plan_of(self._root) or {}))
        outside = exterior.of(objects)
        meshes, blinds = self._meshes([shown for shown in outside if not _is_glass(shown)]), Shape()
        for blind, place in exterior.blinds(outside):
            matrix = self._to_export @ place @ Matrix.Scale(built_units(self._root), 4)
            mesh = self._stage.mesh_of(blind)
            mesh.materials.append(self._stage.material(blind.sheets[0][0]))
            meshes.append(MeshData.of(mesh).moved(matrix))
            blinds.add(placed_hulls(blind, matrix))
        shell = self._add_mesh(name, meshes)
        if collides:
            hulls = self._hulls(shell.name, outside)
            self.colliders.attach(shell, replace(hulls, shape=Shape(hulls=hulls.shape.hulls + blinds.hulls)))
        return shell

    def _meshes(self, objects: list[Shown]) -> list[MeshData]:
        placed = [(shown.mesh, shown.place) for shown in objects if shown.mesh]
        placed += [(mesh, shown.place @ place) for shown in objects for _, mesh, place in shown.instances]
        read = {mesh: MeshData.of(mesh) for mesh in {mesh for mesh, _ in placed} if mesh.polygons}
        return [read[mesh].moved(self._to_export @ place) for mesh, place in placed if mesh in read]

    def _add_mesh(self, name: str, meshes: list[MeshData]) -> Object:
        obj = self._stage.add(name, joined(meshes).write(bpy.data.meshes.new(name)) if meshes else None)
        obj.parent = self.snapshot.top
        return obj

    def _hulls(self, name: str, objects: list[Shown]) -> Hulls:
        solids = (self.colliders.solid_of(shown, name, self._to_export @ shown.place) for shown in objects)
        return Hulls.around(name, [solid for solid in solids if solid])


def _is_fixed(shown: Shown) -> bool:
    """A mesh that was built, and neither moves nor hangs from something that does."""
    if not (shown.mesh and record_of(shown.obj)) or "marker" in shown.obj:
        return False
    records = filter(None, map(record_of, lineage(shown.obj)))
    return all(_LOOSE.isdisjoint(words(record.part)) for record in records)


def _is_glass(shown: Shown) -> bool:
    record = record_of(shown.obj)
    return bool(record and "glass" in words(record.part))
