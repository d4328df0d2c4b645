"""Keeping an object out of the scene, with all that the designer gave it, until it is wanted again."""

import json
from typing import Any

import bpy
from mathutils import Matrix

from .records import PREFIX
from .tree import Object

_SHELVED = f"{PREFIX}_shelved"  # its name and collections in the scene, and whether its eye was shut


def shelve(obj: Object, root: Object) -> None:
    """The house's roster must hold on to the object, or Blender will not save it."""
    collections = obj.users_collection
    if _SHELVED not in obj:  # appending puts shelved objects into the scene
        names = [] if collections == root.users_collection else [collection.name for collection in collections]
        obj[_SHELVED] = json.dumps([obj.name, names, obj.hide_get()])
        obj.name = f".{obj.name}"  # which keeps it out of Blender's object pickers
    obj.parent = None
    obj.matrix_parent_inverse = Matrix()
    for collection in collections:
        collection.objects.unlink(obj)


def unshelve(obj: Object, root: Object) -> None:
    """Puts an object back in its collections, or in the root's if those are gone."""
    name, collection_names, was_hidden = json.loads(obj.pop(_SHELVED))
    obj.name = name
    collections: list[Any] = [bpy.data.collections.get((name, None)) for name in collection_names]
    for collection in [each for each in collections if each and each.users] or root.users_collection:
        collection.objects.link(obj)
    if was_hidden:
        shut_eye(obj)


def shut_eye(obj: Object) -> None:
    """Hides an object as the H key does."""
    view_layer: Any = bpy.context.view_layer
    if obj in view_layer.objects.values():
        obj.hide_set(True)
