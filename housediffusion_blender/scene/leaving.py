"""Taking parts out of the scene: those that the plan or the look has no more, and those that the designer deleted."""

from collections.abc import Iterable

import bpy

from .belongings import let_go
from .built import Built, built_parts
from .edits import needed_forms, set_aside
from .meshes import part_stamp, read_stamps, stamp_of
from .paint import Palette
from .records import PREFIX, RECORD
from .roster import Roster
from .shelf import shelve
from .tree import Object, flat, in_collections, lineage, place_in, remove, reparent, unflat

JUST_DELETED = f"{PREFIX}_just_deleted"  # on a root, only in a saved file: the names of such parts


def retire(leaving: dict[str, Built], roster: Roster) -> None:
    """Removes parts that have no edits on them. One that the designer has dressed, or uses, is shelved instead."""
    if not leaving:
        return
    root, palette = roster.root, Palette(roster.root)
    names = {part.obj: name for name, part in leaving.items()}
    users = bpy.data.user_map(subset=list(names))
    for obj in {user for each in users.values() for user in each if isinstance(user, bpy.types.Object)}:
        if obj.parent in names and obj not in names:
            let_go(obj, names[obj.parent], root)
    usual_users = {root, *root.users_collection, *root.users_scene}
    unwanted = []
    for name, part in leaving.items():
        obj = part.obj
        if obj.type == "MESH" and not part.record.source:
            palette.note_choices(obj, part.record, part.paint)
        roster.present.pop(name, None)
        is_used = any(getattr(user, "parent", None) not in names for user in users[obj] - usual_users)
        if (is_used or part.is_dressed()) and not part.record.is_collider:
            roster.shelved[name] = obj
        else:
            unwanted.append(obj)
    for name in leaving.keys() & roster.shelved.keys():
        shelve(roster.shelved[name], root)
    roster.save()
    remove(unwanted)


def put_away_again(root: Object) -> None:
    """Appending a house puts all that it holds into the scene, and makes an object for each mesh that is set aside."""
    edits = root.housediffusion_house.set_aside
    pieces = [piece.object for edit in edits for piece in edit.pieces]
    roster = Roster(root)
    for obj in in_collections().intersection([*roster.shelved.values(), *pieces]):
        shelve(obj, root)
    for obj in filter(None, map(roster.present.get, root.pop(JUST_DELETED, []))):
        for collection in obj.users_collection:
            collection.objects.unlink(obj)
    if meshes := {edit.mesh for edit in edits if edit.mesh and edit.mesh.users > 1}:
        remove(obj for obj in in_collections() if obj.data in meshes and _was_made_for_its_mesh(obj))


def _was_made_for_its_mesh(obj: Object) -> bool:
    return RECORD not in obj and not obj.parent and obj.name.startswith(obj.data.name)


def note_deletions(root: Object) -> None:
    """Books the parts that have left the scene as deleted, or as joined to another. Their edits are set aside."""
    roster = Roster(root)
    missing = roster.just_deleted()
    if not missing:
        return
    built = built_parts(roster)
    needs = needed_forms(built)
    leaving = {name: built.pop(name) for name in missing if name in built}
    joins = _joins(missing, built)
    for name, whole in joins.items():
        if name in leaving:
            whole.record.joined |= {name: leaving[name].record.form} | leaving[name].record.joined
            whole.record.save(whole.obj)
    roster.deleted |= set(missing) - (joins.keys() & leaving.keys())
    for name in missing:
        del roster.present[name]
    _close_ranks(built, roster, {part.obj for part in leaving.values()})
    for name, part in leaving.items():
        if part.edited and name in needs:
            set_aside(part, needs[name], roster, pieces=[])
    retire(leaving, roster)
    roster.save()


def deleted_parts(root: Object) -> list[str]:
    """The names of the parts that the designer has deleted, whether or not that has been booked yet."""
    roster = Roster(root)
    missing = set(roster.just_deleted())
    if missing:
        staying = {name: part for name, part in built_parts(roster).items() if name not in missing}
        missing -= _joins(missing, staying).keys()
    return sorted(roster.deleted | missing)


def _joins(missing: Iterable[str], staying: dict[str, Built]) -> dict[str, Built]:
    """For each missing part whose faces are now in another part's mesh, that other part."""
    names = {stamp_of(name): name for name in missing}
    joins: dict[str, Built] = {}
    for part in staying.values():
        mesh = part.obj.data
        if part.obj.type == "MESH" and len(mesh.edges) != part.record.edges and not mesh.is_editmode:
            stamps = set(map(part_stamp, read_stamps(mesh)))
            joins |= {names[stamp]: part for stamp in stamps & names.keys()}
    return joins


def _close_ranks(staying: dict[str, Built], roster: Roster, gone: set[Object]) -> None:
    """Hangs the parts of a deleted marker from what is left above it. That is no move of the designer's."""
    names = {obj: name for name, obj in roster.present.items()}
    for part in staying.values():
        obj, record = part.obj, part.record
        if obj.parent in gone and not part.reparented and record.placement:
            parent = next((each for each in lineage(obj.parent) if each in names), roster.root)
            record.placement = flat(place_in(parent, obj.parent) @ unflat(record.placement))
            record.parent = names.get(parent, "")
            record.save(obj)
            reparent(obj, parent)
