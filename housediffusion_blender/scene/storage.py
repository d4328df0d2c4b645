"""The lists in which a root keeps its parts and the edits that are set aside."""

import bpy
from bpy.props import BoolProperty, CollectionProperty, PointerProperty, StringProperty


class HouseDiffusionListedObject(bpy.types.PropertyGroup):
    """Its `name` is a part's. Blender keeps the pointer right through renaming, duplicating and appending."""

    object: PointerProperty(type=bpy.types.Object)
    shelved: BoolProperty(description="Kept out of the scene until the part is built again", options=set())
    deleted: BoolProperty(description="Not built until the designer restores it", options=set())


class HouseDiffusionSetAsideEdit(bpy.types.PropertyGroup):
    """Its `name` is the part's."""

    mesh: PointerProperty(type=bpy.types.Mesh)
    parent: PointerProperty(type=bpy.types.Object)
    pieces: CollectionProperty(type=HouseDiffusionListedObject)
    plan: StringProperty(description="The key of the plan that was on show when it was set aside")
    details: StringProperty(description="The rest, in JSON")
