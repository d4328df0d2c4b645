"""Keeping each house's roster true while the designer duplicates, deletes, joins and appends.

Handlers run after Blender has recorded an undo step, and undoing does not take back what they do to data that the step
left alone. So they change only houses that are new or gone. A deleted part is booked with the next change to its house.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import bpy

from .built import is_storey
from .copies import separate
from .leaving import JUST_DELETED, note_deletions, put_away_again
from .migration import migrate
from .records import RECORD, all_roots, is_root, record_of, root_above
from .roster import Roster, entries_of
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
    if _adopt(root):
        note_deletions(root)


def _adopt(root: Object) -> bool:
    """Takes on a house that has just been opened, duplicated or appended. False if it cannot be changed."""
    if why_read_only(root) or not root.users_collection:
        return False
    if root.session_uid not in _watch.roots:
        migrate(root)
        separate(root)
        put_away_again(root)
        _watch.roots.add(root.session_uid)
    return True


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
    new_roots = [root for root in filter(is_root, scene.objects) if root.session_uid not in _watch.roots]
    with unwatched():
        for root in sorted(new_roots, key=lambda root: -root.session_uid):  # a duplicate before its original
            _adopt(root)
        if before is not None and count < before:
            _clear_up_after_deleted_houses()
    _watch.counts[scene.session_uid] = len(scene.objects)


@bpy.app.handlers.persistent
def _after_loading(*_: Any) -> None:
    _watch.counts.clear()
    _watch.roots.clear()
    for scene in bpy.data.scenes:
        _after_change(scene)


@bpy.app.handlers.persistent
def _before_saving(*_: Any) -> None:
    """Appending from the file would put a part that was just deleted back into the scene."""
    for root in all_roots():
        if not why_read_only(root) and (names := Roster(root).just_deleted()):
            root[JUST_DELETED] = names


@bpy.app.handlers.persistent
def _after_saving(*_: Any) -> None:
    for root in all_roots():
        if not why_read_only(root):
            root.pop(JUST_DELETED, None)


def _clear_up_after_deleted_houses() -> None:
    """What the add-on hid goes with the rest of a deleted house. If only the root was deleted, it is shown instead."""
    roots = all_roots()
    alive = {root.session_uid for root in roots}
    if _watch.roots <= alive:
        return
    _watch.roots &= alive
    listed = {entry.object for root in roots for entry in entries_of(root)}
    unlisted: list[Object] = [obj for obj in bpy.data.objects if obj not in listed and not obj.library]
    left = [obj for obj in unlisted if RECORD in obj and not root_above(obj)]
    storeys = [obj for obj in left if is_storey(obj) and obj.hide_viewport and not obj.parent]
    hidden = [obj for obj in left if obj.hide_viewport and (record := record_of(obj)) and record.hidden]
    unwanted = {obj for obj in left if not obj.users}
    if set(descendants(*storeys)) <= unwanted.union(hidden):
        remove(unwanted.union(hidden, storeys))
        return
    remove(unwanted)
    for obj in {*hidden, *storeys} - unwanted:
        obj.hide_viewport = obj.hide_render = False


HANDLERS = {
    "depsgraph_update_post": _after_change,
    "load_post": _after_loading,
    "save_pre": _before_saving,
    "save_post": _after_saving,
    "save_post_fail": _after_saving,
    "undo_post": _after_loading,
    "redo_post": _after_loading,
}
