"""Keeping each house's roster true while the designer duplicates, deletes, joins and appends."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import bpy

from .built import is_storey
from .copies import separate
from .leaving import note_deletions, put_away_again
from .migration import migrate
from .records import RECORD, is_root, record_of, root_above
from .roster import entries_of
from .tree import Object, descendants, remove


@dataclass
class _Watch:
    counts: dict[int, int] = field(default_factory=dict)  # of each scene's objects, when it was last looked at
    roots: set[int] = field(default_factory=set)  # those that have been settled
    pauses: int = 0


_watch = _Watch()


def why_read_only(root: Object) -> str:
    """Why a house cannot be changed, in words for a greyed button; "" if it can be."""
    if root.library:
        return "This house is linked from another file. Change it there, or append it"
    if root.override_library:
        return "This house is a library override. Change it in its own file, or append it"
    entries = root.housediffusion_house.parts
    if len(bpy.data.libraries) and any(entry.object and entry.object.library for entry in entries):
        return "This house's parts are linked from another file. Make them all local"
    return ""


def settle(root: Object) -> None:
    """Brings a house's roster up to date with what has happened in Blender. Nothing that can be seen changes."""
    if why_read_only(root) or not root.users_collection:
        return
    if root.session_uid not in _watch.roots:  # it has just been opened, duplicated or appended
        migrate(root)
        separate(root)
        put_away_again(root)
        _watch.roots.add(root.session_uid)
    note_deletions(root)


@contextmanager
def unwatched() -> Iterator[None]:
    """For work that leaves houses half made for a moment."""
    _watch.pauses += 1
    try:
        yield
    finally:
        _watch.pauses -= 1


@bpy.app.handlers.persistent
def _after_change(scene: Any, *_: Any) -> None:
    """Blender calls this between duplicating objects and moving them, so a copy is whole before it is dragged."""
    if _watch.pauses:
        return
    before, count = _watch.counts.get(scene.session_uid), len(scene.objects)
    if count == before:
        return
    in_scene = set(scene.objects)
    roots = list(filter(is_root, in_scene))
    has_fewer = before is not None and count < before
    with unwatched():
        for root in sorted(roots, key=lambda root: -root.session_uid):  # a duplicate before its original
            if root.session_uid not in _watch.roots or (has_fewer and _lacks_a_part(root, in_scene)):
                settle(root)
        if has_fewer:
            _clear_up_after_deleted_houses()
    _watch.counts[scene.session_uid] = len(scene.objects)


@bpy.app.handlers.persistent
def _after_loading(*_: Any) -> None:
    _watch.counts.clear()
    _watch.roots.clear()
    for scene in bpy.data.scenes:
        _after_change(scene)


def _lacks_a_part(root: Object, in_scene: set[Object]) -> bool:
    return any(entry.object not in in_scene and not entry.shelved for entry in root.housediffusion_house.parts)


def _clear_up_after_deleted_houses() -> None:
    """What the add-on hid goes with the rest of a deleted house. If only the root was deleted, it is shown instead."""
    roots = list(filter(is_root, bpy.data.objects))
    alive = {root.session_uid for root in roots}
    if _watch.roots <= alive:
        return
    _watch.roots &= alive
    listed = {entry.object for root in roots for entry in entries_of(root)}
    left = [obj for obj in bpy.data.objects if RECORD in obj and obj not in listed and not obj.library]
    left = [obj for obj in left if not root_above(obj)]
    storeys = [obj for obj in left if is_storey(obj) and not obj.parent]
    hidden = [obj for obj in left if (record := record_of(obj)) and record.hidden]
    unwanted = {obj for obj in left if not obj.users}
    if set(descendants(*storeys)) <= unwanted.union(hidden):
        remove(unwanted.union(hidden, storeys))
        return
    remove(unwanted)
    for obj in {*hidden, *storeys} - unwanted:
        obj.hide_viewport = obj.hide_render = False
        del obj[RECORD]


HANDLERS = {
    "depsgraph_update_post": _after_change,
    "load_post": _after_loading,
    "undo_post": _after_loading,
    "redo_post": _after_loading,
}
