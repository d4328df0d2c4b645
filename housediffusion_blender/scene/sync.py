"""Bringing the objects under a root up to date with its parts, without undoing anything that the user did."""

import json
from typing import Any

import bpy
from mathutils import Matrix, Vector

from ..house.assemble import Part, Properties
from ..house.geometry.buffers import Buffers
from .kit import Kit
from .materials import Library, role_of
from .meshes import fingerprint, write_mesh
from .records import CHOSEN_MATERIALS, Record, flat, forget, has_additions, is_root, record_of, was_moved, was_reshaped
from .tree import Object, descendants, move_up, remove

_MARKER_DISPLAY = {"player_start": ("ARROWS", 0.6), "room": ("PLAIN_AXES", 0.2)}


def _members(root: Object) -> list[Object]:
    """What hangs from a root, less any other house that does."""
    found = {root: None}
    for obj in descendants(root):
        if obj.parent in found and not is_root(obj):
            found[obj] = None
    return list(found)[1:]


def built_objects(root: Object) -> dict[str, tuple[Object, Record]]:
    """The objects that the builder owns, by part. A duplicate of one is the user's."""
    found: dict[str, tuple[Object, Record]] = {}
    for obj in _members(root):
        if (record := record_of(obj)) and (record.part not in found or obj.name == record.given_name):
            found[record.part] = obj, record
    return found


def discard_edits(root: Object) -> None:
    """Lets the next rebuild overwrite the parts that the user has moved or reshaped."""
    for obj, record in built_objects(root).values():
        record.placement = []
        if record.fingerprint and obj.type == "MESH":
            obj.vertex_groups.clear()
            obj.shape_key_clear()
            record.fingerprint = ""
        record.save(obj)


def update_visibility(root: Object) -> None:
    _show(root, list(built_objects(root).values()))


def _show(root: Object, built: list[tuple[Object, Record]]) -> None:
    """Hides the storeys above the top one and, in a cutaway, what covers that."""
    settings, storeys = root.housediffusion_house, {record.storey for _, record in built}
    top = max((storey for storey in storeys if storey <= settings.top_storey), default=min(storeys, default=0))
    for obj, record in built:
        hidden = record.storey > top or (settings.cutaway and record.overhead and record.storey == top)
        if hidden != record.hidden and obj.get("marker") != "storey":
            obj.hide_viewport = obj.hide_render = record.hidden = hidden
            record.save(obj)


def _placement(part: Part, units_per_metre: float) -> Matrix:
    return Matrix.Translation(Vector(part.location) * units_per_metre) @ Matrix.Rotation(part.turn, 4, "Z")


class Sync:
    """One rebuild. An edited part stands in for the built one until the plan changes; then it is set aside."""

    def __init__(self, root: Object, look: str, units_per_metre: float, kits: dict[str, Kit]) -> None:
        self.root, self.look, self.units_per_metre, self.kits = root, look, units_per_metre, kits
        self.library, self.collections = Library(), root.users_collection
        self.waiting = built_objects(root)
        self.done: dict[str | None, Object] = {None: root}
        self.placed: list[tuple[Object, Record]] = []
        self.unwanted: list[Object] = []
        self.swept = False  # whether every reshaped part has been set aside already
        owned = {obj for obj, _ in self.waiting.values()}
        self.users_objects = [obj for obj in _members(root) if obj not in owned]

    def run(self, parts: list[Part], plan_changed: bool) -> None:
        for obj in self.users_objects:
            forget(obj)
        if plan_changed:
            self._leave_the_old_plan()
        for part in parts:
            if part.slot:
                self._place_kit(part, self.kits[str(part.properties["kit"])])
            else:
                self._place(part, part.name, _placement(part, self.units_per_metre))
        self._clear_away()
        _show(self.root, self.placed)

    def _leave_the_old_plan(self) -> None:
        """What the user made for the old plan stays where it stands, while the markers around it move."""
        for obj in self.users_objects:
            if record_of(obj.parent):
                move_up(obj, self.root)
        displaced: set[Object] = set()
        for name, (obj, record) in list(self.waiting.items()):
            follows_plan = obj.get("marker") not in {"storey", "player_start"}
            if obj.parent in displaced or was_reshaped(obj, record) or (follows_plan and was_moved(obj, record)):
                displaced.add(obj)
                del self.waiting[name]
                self._set_aside(obj, record, lift=obj.parent not in displaced)
        self.swept = True

    def _place_kit(self, part: Part, kit: Kit) -> None:
        for number, (source, matrix) in enumerate(kit.pieces, 1):
            fit = kit.fit(part.slot or (1.0, 0.0, 1.0), self.units_per_metre)
            self._place(part, f"{part.name}_{number}", fit @ matrix, source)

    def _place(self, part: Part, name: str, matrix: Matrix, source: Object | None = None) -> None:
        obj, record = self.waiting.pop(name, (None, None))
        if obj and record and source and (record.source != source.name or obj.data != source.data):
            self._retire(obj, record)
            obj = None
        if not (obj and record):
            obj, record = self._create(part, name, source)
        if record.storey != part.storey:  # the room has gone to another storey
            obj.parent, record.storey = self.done[part.parent], part.storey
        if not was_moved(obj, record):
            obj.matrix_basis = matrix
            record.placement = flat(obj.matrix_basis)
        if part.shape and (self.swept or not was_reshaped(obj, record)):
            self._write(obj, record, part.mesh, part.origin)
        _write_properties(obj, record, part.properties)
        record.save(obj)
        self.done[name] = obj
        self.placed.append((obj, record))

    def _create(self, part: Part, name: str, source: Object | None) -> tuple[Object, Record]:
        title = f"{self.root.name}.{name}"
        if source:
            obj = source.copy()
            obj.name, obj.hide_viewport, obj.hide_render = title, False, False
        else:
            obj = bpy.data.objects.new(title, bpy.data.meshes.new(title) if part.shape else None)
        if obj.type == "EMPTY":
            obj.empty_display_type, size = _MARKER_DISPLAY.get(str(part.properties["marker"]), ("PLAIN_AXES", 0.05))
            obj.empty_display_size = size * self.units_per_metre
        if part.properties.get("marker") == "storey":
            obj.hide_viewport = True  # or the viewport would draw a dashed line from it to every room and door
        obj.parent = self.done[part.parent]
        obj.matrix_parent_inverse = Matrix()
        for collection in self.collections:
            collection.objects.link(obj)
        return obj, Record(name, obj.name, part.storey, part.overhead, source=source.name if source else "")

    def _write(self, obj: Object, record: Record, data: Buffers, origin: complex) -> None:
        chosen = self._chosen_materials(obj, record)
        if obj.data.users > 1:  # the user's linked duplicate keeps the old mesh
            obj.data = obj.data.copy()
        mesh = obj.data
        record.roles = [role_of(self.look, surface) for surface in data.surfaces]
        materials = [chosen.get(role) or self.library[role] for role in record.roles]
        if list(mesh.materials) != materials:
            mesh.materials.clear()
            for material in materials:
                mesh.materials.append(material)
        write_mesh(mesh, data, origin, self.units_per_metre)
        record.fingerprint = fingerprint(mesh)

    def _chosen_materials(self, obj: Object, record: Record) -> dict[str, Any]:
        """The materials that the user put in place of the shared ones. The root keeps them for parts that return."""
        kept = self.root.get(CHOSEN_MATERIALS, {})
        before = dict(kept.get(record.part, {}))
        chosen = dict(before)
        for role, material in zip(record.roles, obj.data.materials, strict=False):
            chosen.pop(role, None)
            if material and material != self.library[role]:
                chosen[role] = material
        if chosen != before:
            if CHOSEN_MATERIALS not in self.root:
                self.root[CHOSEN_MATERIALS] = {}
            self.root[CHOSEN_MATERIALS][record.part] = chosen
        return chosen

    def _set_aside(self, obj: Object, record: Record, lift: bool = True) -> None:
        if lift:
            move_up(obj, self.root)
        forget(obj)
        obj.pop("marker", None)
        obj.name = f"{obj.name}_edited"
        if record.hidden:
            obj.hide_viewport = obj.hide_render = False

    def _retire(self, obj: Object, record: Record) -> None:
        if was_reshaped(obj, record) or was_moved(obj, record) or has_additions(obj, record):
            self._set_aside(obj, record)
            return
        if record.roles:
            self._chosen_materials(obj, record)
        self.unwanted.append(obj)

    def _clear_away(self) -> None:
        for obj, record in self.waiting.values():
            self._retire(obj, record)
        unwanted = set(self.unwanted)
        for obj in descendants(self.root) if unwanted else []:
            if obj.parent in unwanted and obj not in unwanted:
                move_up(obj, self.root)
        remove(self.unwanted)


def _write_properties(obj: Object, record: Record, properties: Properties) -> None:
    """Writes the values that have changed since the last build, so a value that the user typed stays."""
    text = json.dumps(properties, ensure_ascii=False).encode(errors="replace").decode()
    if text != record.properties:
        before = json.loads(record.properties)
        for key, value in json.loads(text).items():
            if before.get(key) != value:
                obj[key] = value
        record.properties = text
