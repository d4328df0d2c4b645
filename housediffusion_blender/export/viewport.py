"""What the viewport shows of a house, once the cutaway is closed: which objects, where, and with what meshes."""

from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any

import bpy
from mathutils import Matrix

from ..scene.belongings import cutters_of
from ..scene.records import record_of
from ..scene.roster import entries_of, parts_in
from ..scene.tree import Object, descendants, in_collections, lineage, place_in

_MADE_OF_FACES = {"MESH", "CURVE", "SURFACE", "FONT", "META"}


@dataclass
class Shown:
    """One object of a house."""

    obj: Object
    name: str  # in an export
    place: Matrix  # in the root's frame
    is_hidden: bool  # by the designer
    is_cutter: bool
    base: Any = None  # its mesh without modifiers
    mesh: Any = None  # and with them
    instances: list[tuple[str, Any, Matrix]] = field(default_factory=list)  # name, mesh, place in the object's frame

    @property
    def is_drawn(self) -> bool:
        return not (self.is_hidden or self.is_cutter)


def objects_of(root: Object, view_layer: Any) -> list[Shown]:
    """A house's parts and all that hangs from them or from the root. Their meshes are left to `read_meshes`."""
    names = {obj: name for name, obj in parts_in(root).items()}
    alive = in_collections()
    objects = [obj for obj in (*names, *descendants(root, *names)) if obj in alive]
    cutters = cutters_of([*objects, *(entry.object for entry in entries_of(root))]) - names.keys()
    is_hidden = _Hiding(root, view_layer).hides
    return [
        Shown(obj, names.get(obj, obj.name), place_in(root, obj), is_hidden(obj), obj in cutters) for obj in objects
    ]


class _Hiding:
    """The designer's ways to hide an object: its eye, its screen, and those of its collections."""

    def __init__(self, root: Object, view_layer: Any) -> None:
        self._view_layer = view_layer
        layers = [view_layer.layer_collection]
        for layer in layers:
            layers += [child for child in layer.children if not (child.hide_viewport or child.collection.hide_viewport)]
        self._in_view = {obj for layer in layers if not layer.exclude for obj in layer.collection.objects}
        # A house that is shown only through instances of its collection, or that is in another scene.
        self._is_elsewhere = root not in self._in_view

    def hides(self, obj: Object) -> bool:
        if obj.type == "EMPTY" and obj.instance_type == "NONE":  # a marker has nothing to hide
            return False
        if obj.hide_viewport and not ((record := record_of(obj)) and record.hidden):
            return True
        if self._is_elsewhere:
            return False
        return obj not in self._in_view or obj.hide_get(view_layer=self._view_layer)


def read_meshes(objects: list[Shown], root: Object, frame: int) -> None:
    """Fills in the meshes and instances of the objects that are drawn, at a frame of the scene's animation.

    It makes meshes and objects, so a stage must stand.
    """
    to_evaluate = []
    for shown in objects:
        obj = shown.obj
        if shown.is_drawn and obj.type == "MESH":
            shown.base = shown.mesh = _mesh_of(obj)
        if shown.is_drawn and (_needs_evaluating(obj) or _is_steered(obj, root)):
            to_evaluate.append(shown)
    if to_evaluate:
        _evaluate(to_evaluate, root, frame)


def _mesh_of(obj: Object) -> Any:
    """With what is being done to it in Edit Mode, and with the materials that are linked to the object."""
    on_object = any(slot.link == "OBJECT" for slot in obj.material_slots)
    if not (obj.data.is_editmode or on_object):
        return obj.data
    if obj.mode == "EDIT":
        obj.update_from_editmode()
    mesh = obj.data.copy()
    for number, slot in enumerate(obj.material_slots):
        mesh.materials[number] = slot.material
    return mesh


def _needs_evaluating(obj: Object) -> bool:
    if obj.modifiers or obj.instance_type != "NONE":
        return True
    return bool(obj.data.shape_keys) if obj.type == "MESH" else obj.type in _MADE_OF_FACES


def _is_steered(obj: Object, root: Object) -> bool:
    """Whether its place in the house depends on more than its own transform and its parents'."""
    below_root = takewhile(lambda each: each != root, lineage(obj))
    return any(each.constraints or each.parent_type != "OBJECT" for each in below_root)


def _evaluate(objects: list[Shown], root: Object, frame: int) -> None:
    """Blender skips what the cutaway hides. A twin of each object, in the same place in another scene, stands in."""
    scene: Any = bpy.data.scenes.new("twins")
    scene.frame_current = frame
    twins = {}
    for shown in objects:
        twin = shown.obj.copy()
        twin.hide_viewport = False
        if shown.base:
            twin.data = shown.base
        scene.collection.objects.link(twin)
        twins[twin] = shown
    scene.view_layers[0].update()
    depsgraph = scene.view_layers[0].depsgraph
    into_house = root.evaluated_get(depsgraph).matrix_world.inverted_safe()

    meshes: dict[int, Any] = {}
    for instance in depsgraph.object_instances:
        source = instance.object
        twin = (instance.parent if instance.is_instance else source).original
        if twin not in twins or source.type != "MESH":  # a curve's or a text's faces come as an instance of a mesh
            continue
        shown = twins[twin]
        key = source.data.as_pointer()
        if key not in meshes:
            meshes[key] = bpy.data.meshes.new_from_object(source)
        if not instance.is_instance:
            shown.mesh = meshes[key]
            continue
        place = instance.parent.matrix_world.inverted_safe() @ instance.matrix_world
        name = shown.name if source.original in twins else source.original.name
        shown.instances.append((name, meshes[key], place))
    for twin, shown in twins.items():
        if _is_steered(shown.obj, root):
            shown.place = into_house @ twin.evaluated_get(depsgraph).matrix_world
