"""Moving or reshaping a part is an edit to one form of it. While the part has another form, the edit is set aside."""

import hashlib
import json
from dataclasses import dataclass, field
from typing import Any

import bpy
from mathutils import Matrix, Vector

from .built import Built, is_storey
from .meshes import checksum
from .paint import FLAT, Palette, read_paint, smooth
from .records import record_of
from .roster import Roster, members
from .shelf import shelve, unshelve
from .tree import Object, flat, hang, lineage, local_matrix, place_in, remove, reparent, unflat

_THIN = 1e-3  # a mesh is not stretched along an axis on which it measures less


@dataclass
class Details:
    """What an edit that is set aside keeps beside its mesh."""

    forms: dict[str, str]  # it fits while each of these parts has this form
    bounds: list[float]  # of the built mesh that it stood in for
    roles: list[str]
    joined: list[str]  # the parts that were joined into its mesh
    move: list[float] = field(default_factory=list)  # from the built place; in the house's frame if reparented
    reparented: bool = False
    stretch: list[float] = field(default_factory=list)  # that fits it to another form, once it is brought back
    superseded: bool = False  # by an edit that was brought back, so that it does not return unasked

    @classmethod
    def of(cls, entry: Any) -> "Details":
        """Reads those of an entry in a root's `set_aside`."""
        return cls(**json.loads(entry.details))

    def save(self, entry: Any) -> None:
        entry.details = json.dumps(vars(self))


def plan_key(plan_text: str) -> str:
    """What an edit remembers of the plan that it was made in."""
    return hashlib.blake2b(plan_text.encode(), digest_size=8).hexdigest()


def needed_forms(built: dict[str, Built]) -> dict[str, dict[str, str]]:
    """For each part but the storeys, whose moves always carry over: the forms that an edit to it relies on."""
    needs = {name: {name: part.record.form} | part.record.joined for name, part in built.items()}
    for name, part in built.items():
        # Applying transforms moves a marker and shifts its meshes back. Neither edit is right without the other.
        marker = built.get(part.record.parent)
        if marker and not is_storey(marker.obj) and marker.moved and part.edited:
            needs[marker.record.part] |= needs[name]
            needs[name] = needs[marker.record.part]
    return {name: forms for name, forms in needs.items() if not is_storey(built[name].obj)}


def pieces_of(part: Built, root: Object) -> list[Object]:
    """The objects that the designer separated from a reshaped part."""
    pieces = []
    for obj in members(root):
        record = record_of(obj) if obj.type == "MESH" and obj != part.obj else None
        is_copy = record and (record.part, record.form) == (part.record.part, part.record.form)
        if record and is_copy and checksum(obj.data) != record.checksum:
            pieces.append(obj)
    return pieces


def set_aside(part: Built, forms: dict[str, str], roster: Roster, pieces: list[Object]) -> Any:
    """Takes the edit off a part, whose object stays and is ready to be built afresh. Returns the edit's entry."""
    obj, record, root = part.obj, part.record, roster.root
    entry = root.housediffusion_house.set_aside.add()
    entry.name = record.part
    entry.plan = plan_key(root.housediffusion_house.plan)
    details = Details(forms, record.bounds, record.roles, list(record.joined))
    if part.moved and part.reparented:
        details.reparented = True
        details.move = flat(place_in(root, obj))
        entry.parent = obj.parent
    elif part.moved:
        details.move = flat(unflat(record.placement).inverted_safe() @ local_matrix(obj))
    if part.reshaped:
        entry.mesh = obj.data
        for piece in pieces:
            entry.pieces.add().object = piece
            _shelve_piece(piece, obj, root)
    details.save(entry)
    reset(part, root)
    return entry


def reset(part: Built, root: Object) -> None:
    """Drops a part's edit. Its materials and smoothing pass to an empty mesh."""
    obj, record = part.obj, part.record
    if part.reshaped:
        edited = obj.data
        materials = [slot.material for slot in obj.material_slots]
        if not record.source:
            Palette(root).note_choices(obj, record, part.paint)
            materials = [*Palette(root).materials(record.part, record.roles), *part.spare_materials()]
        obj.data = _stub(edited.name, materials, part.paint.smoothing or FLAT)
        if not edited.users:
            bpy.data.meshes.remove(edited)
        record.checksum = None
        del part.paint
    record.placement = []
    record.joined = {}
    part.moved = part.reshaped = False
    record.save(obj)


def _stub(name: str, materials: list[Any], smoothing: float) -> Any:
    """A mesh that holds nothing but paint: two faces at a right angle."""
    mesh: Any = bpy.data.meshes.new(name)
    mesh.from_pydata([(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)], [], [(0, 1, 2), (1, 0, 3)])
    for material in materials:
        mesh.materials.append(material)
    smooth(mesh, smoothing)
    return mesh


def _shelve_piece(piece: Object, whole: Object, root: Object) -> None:
    for child in piece.children:
        reparent(child, root)
    place = place_in(whole, piece)
    shelve(piece, root)
    piece.matrix_basis = place


def put_back(entry: Any, part: Built, root: Object, palette: Palette) -> None:
    """Puts an edit on a part that has just been built. The caller removes the entry."""
    obj, record, details = part.obj, part.record, Details.of(entry)
    stretch = unflat(details.stretch) if details.stretch else Matrix()
    if details.reparented:
        parent = entry.parent
        if parent and (obj in lineage(parent) or not parent.users_collection):
            parent = root
        hang(obj, parent, place_in(parent, root) @ unflat(details.move))
    elif details.move:
        hang(obj, obj.parent, unflat(record.placement) @ unflat(details.move))
    if entry.mesh:
        stays_shared = record.model and not details.stretch  # the instances that it was edited on all get it back
        mesh = entry.mesh.copy() if entry.mesh.users > 1 and not stays_shared else entry.mesh
        if details.stretch:
            mesh.transform(stretch, shape_keys=True)
        _swap_mesh(part, mesh, details.roles, palette)
    record.joined = {name: details.forms[name] for name in details.joined}
    record.save(obj)
    for piece in filter(None, (piece.object for piece in entry.pieces)):
        unshelve(piece, root)
        hang(piece, obj.parent, local_matrix(obj) @ stretch @ piece.matrix_basis)
        record.save(piece)


def _swap_mesh(part: Built, mesh: Any, roles: list[str], palette: Palette) -> None:
    """The edited mesh takes the materials and smoothing that the part has come to have meanwhile."""
    obj, record, built = part.obj, part.record, part.obj.data
    paint, smoothing = read_paint(mesh, record.stamp), read_paint(built, record.stamp).smoothing
    if not record.source:
        palette.note_choices(obj, record, read_paint(built, record.stamp))
    obj.data = mesh
    if not built.users:
        name = built.name
        bpy.data.meshes.remove(built)
        mesh.name = name
    if len(roles) == len(record.roles):
        repaint(obj, paint.slots, palette.materials(record.part, record.roles))
    if None not in (paint.smoothing, smoothing) and paint.smoothing != smoothing and not record.source:
        smooth(mesh, smoothing or FLAT)


def repaint(obj: Object, slots: dict[int, int], materials: list[Any]) -> None:
    """Gives each surface of an edited mesh its material, in whichever slot its faces use."""
    for surface, slot in slots.items():
        if surface < len(materials) and slot < len(obj.material_slots):
            obj.material_slots[slot].material = materials[surface]


def supersede(entry: Any) -> None:
    """Keeps an edit from returning unasked."""
    details = Details.of(entry)
    details.superseded = True
    details.save(entry)


def refit(entry: Any, built: dict[str, Built]) -> None:
    """Makes an edit fit the forms that its parts have now, so that the next rebuild puts it back."""
    details, bounds = Details.of(entry), built[entry.name].record.bounds
    details.forms = {name: built[name].record.form for name in details.forms if name in built}
    details.joined = [name for name in details.joined if name in built]
    details.superseded = False
    if details.bounds and bounds and details.bounds != bounds:
        details.stretch = flat(_stretch(details.bounds, bounds))
    details.save(entry)


def _stretch(old: list[float], new: list[float]) -> Matrix:
    """Takes one box to another."""
    (old_low, old_high), (new_low, new_high) = ((Vector(box[:3]), Vector(box[3:])) for box in (old, new))
    sizes = zip((old_high - old_low)[:], (new_high - new_low)[:], strict=True)
    scale = Matrix.Diagonal([after / before if min(before, after) > _THIN else 1.0 for before, after in sizes])
    return Matrix.Translation(new_low) @ scale.to_4x4() @ Matrix.Translation(-old_low)


def discard(root: Object, indices: list[int]) -> None:
    """Deletes edits that are set aside, with whatever only they hold."""
    entries = root.housediffusion_house.set_aside
    for index in sorted(indices, reverse=True):
        mesh = entries[index].mesh
        pieces = [piece.object for piece in entries[index].pieces if piece.object]
        entries.remove(index)
        remove(piece for piece in pieces if not piece.users)
        if mesh and not mesh.users:
            bpy.data.meshes.remove(mesh)
