"""Copying and removing whole houses, and making a house that Blender has duplicated independent of the first."""

from collections.abc import Iterable, Iterator
from typing import Any

import bpy

from .belongings import cutters_of
from .edits import discard
from .records import all_roots, record_of, root_above, unnumbered, was_renamed
from .roster import Roster, entries_of, members, parts_in
from .shelf import shut_eye
from .tree import Object, descendants, flat, hang, in_collections, place_in, remove, same_place


def references(obj: Object) -> Iterator[tuple[Any, str]]:
    """Each modifier or constraint that points at an object or a collection, with the name of that setting."""
    for holder in (*obj.modifiers, *obj.constraints):
        for setting in holder.bl_rna.properties:
            is_pointer = setting.type == "POINTER" and not setting.is_readonly
            if is_pointer and isinstance(getattr(holder, setting.identifier), bpy.types.Object | bpy.types.Collection):
                yield holder, setting.identifier


def copy_object(source: Object) -> Object:
    """With a mesh of its own, unless the source shares its mesh."""
    copy = source.copy()
    if copy.override_library:
        copy.make_local(clear_liboverride=True)
    if source.type == "MESH" and source.data.users == 2:
        copy.data = source.data.copy()
    return copy


def redirect(objects: Iterable[Object], replacements: dict[Any, Any]) -> None:
    """Points their parents, modifiers and constraints at the replacements of what they point at."""
    for obj in objects:
        if obj.parent in replacements:
            inverse = obj.matrix_parent_inverse.copy()
            obj.parent = replacements[obj.parent]
            obj.matrix_parent_inverse = inverse
        for holder, setting in references(obj):
            if replacement := replacements.get(getattr(holder, setting)):
                setattr(holder, setting, replacement)


def redirect_roster(root: Object, replacements: dict[Any, Any]) -> None:
    """Lists the replacements in place of the objects that a root lists."""
    for entry in entries_of(root):
        entry.object = replacements.get(entry.object, entry.object)
    for edit in root.housediffusion_house.set_aside:
        edit.parent = replacements.get(edit.parent, edit.parent)


def name_after(root: Object, obj: Object) -> None:
    """Names a part after its house, unless the designer has named it."""
    record = record_of(obj)
    if record and not was_renamed(obj, record):
        obj.name = f"{root.name}.{record.part}"
        record.given_name = obj.name
        record.save(obj)


def copy_house(root: Object, collections: Iterable[Any], with_belongings: bool) -> dict[Any, Any]:
    """A second house in the same place, with no parent. Returns the copy of the root and of everything else.

    The designer's own objects, and the cutters outside the house, are copied only with the belongings.
    """
    parts = parts_in(root).values()
    alive = in_collections()
    originals = [root, *parts, *(entry.object for entry in entries_of(root) if entry.object not in alive)]
    if with_belongings:
        originals += [obj for obj in descendants(root, *parts) if obj in alive]
        originals += cutters_of(originals)
    copies = {obj: copy_object(obj) for obj in dict.fromkeys(originals)}
    top = copies[root]
    top.constraints.clear()
    top.animation_data_clear()
    hang(top, None, place_in(None, root))
    objects = list(copies.values())
    for obj, copy in copies.items():
        for collection in collections if obj in alive else ():
            collection.objects.link(copy)
        if obj in alive and obj != root and obj.parent not in copies:
            hang(copy, top, place_in(root, obj))
    if with_belongings:
        copies |= _copy_operand_collections(objects, copies)
    redirect(objects, copies)
    redirect_roster(top, copies)
    if root.housediffusion_house.parts:  # a house of version 0.1 gets its roster when it is settled
        roster = Roster(top)
        roster.present |= {name: copies[obj] for name, obj in parts_in(root).items()}
        roster.save()
    return copies


def _copy_operand_collections(objects: list[Object], copies: dict[Any, Any]) -> dict[Any, Any]:
    """For each collection of cutters that their modifiers use, one of the cutters' copies."""
    replacements = {}
    for operands in {getattr(*reference) for obj in objects for reference in references(obj)}:
        if isinstance(operands, bpy.types.Collection) and copies.keys() >= set(operands.all_objects):
            replacement = replacements[operands] = bpy.data.collections.new(operands.name)
            for obj in operands.all_objects:
                replacement.objects.link(copies[obj])
    return replacements


def remove_house(root: Object) -> None:
    """Deletes a house with all that hangs from it, and all that it keeps out of the scene."""
    discard(root, list(range(len(root.housediffusion_house.set_aside))))
    listed = [entry.object for entry in entries_of(root)]
    remove([root, *listed, *descendants(root, *listed)])


def separate(root: Object) -> None:
    """Gives a duplicated house all of its parts.

    Blender duplicates only what is selected. The new root lists the duplicates, and the first house's objects for the
    rest, such as a roof that the cutaway hid. Duplicates whose parents were hidden hang from the first house.
    """
    strays = [entry.object for entry in entries_of(root) if root_above(entry.object) != root]
    if not strays:
        return
    others = [other for other in all_roots() if other != root and not other.library]
    owners = {entry.object: other for other in others for entry in entries_of(other)}
    shared = [obj for obj in strays if obj in owners]
    if not shared:
        return
    first = next(filter(None, map(root_above, shared)), owners[shared[0]])
    parts, first_parts = parts_in(root), parts_in(first)
    listed = {*parts.values(), *first_parts.values()}
    first_own = [obj for obj in members(first) if obj not in listed]

    duplicates = [obj for obj in parts.values() if obj not in owners]
    if root.select_get() and not first.select_get():
        duplicates += [obj for obj in first_own if obj.select_get()]
    pointed_at = {getattr(*reference) for obj in (*shared, *duplicates) for reference in references(obj)}
    twins = _duplicated_with(root, first, pointed_at - listed)
    left_behind = [obj for obj in first_own if obj not in duplicates and (obj in pointed_at or _is_hidden(obj))]
    copies = {obj: _copy_beside(obj, first, root) for obj in (*shared, *left_behind) if obj not in twins}
    replacements = {obj: parts[name] for name, obj in first_parts.items() if name in parts}
    replacements |= copies | twins | {first: root}

    has_moved = not same_place(flat(place_in(None, root)), flat(place_in(None, first)))
    places = {obj: place_in(None, obj) for obj in duplicates if has_moved and obj.parent in replacements}
    redirect([*copies.values(), *duplicates, *members(root)], replacements)
    for obj, place in places.items():
        hang(obj, obj.parent, place_in(obj.parent, None) @ place)
    redirect_roster(root, replacements)
    for obj in parts_in(root).values():
        name_after(root, obj)


def _duplicated_with(root: Object, first: Object, originals: set[Any]) -> dict[Object, Object]:
    """The duplicates that Blender has just made of some objects, such as the cutter of a part that was hidden."""
    selected = [obj for obj in bpy.data.objects if obj.select_get()]
    return {
        obj: twin
        for obj in originals
        if isinstance(obj, bpy.types.Object) and not obj.select_get()
        for twin in selected
        if unnumbered(twin.name) == unnumbered(obj.name) and stands_alike(twin, root, obj, first)
    }


def stands_alike(obj: Object, root: Object, original: Object, first: Object) -> bool:
    """Whether an object stands to one root as another object does to another."""
    return same_place(flat(place_in(root, obj)), flat(place_in(first, original)))


def _is_hidden(obj: Object) -> bool:
    """Whether Select All passes it by."""
    return bool(obj.users_collection) and (obj.hide_select or not obj.visible_get())


def _copy_beside(obj: Object, first: Object, root: Object) -> Object:
    copy = copy_object(obj)
    collections = obj.users_collection
    for collection in root.users_collection if collections == first.users_collection else collections:
        collection.objects.link(copy)
    if obj.hide_get():
        shut_eye(copy)
    return copy
