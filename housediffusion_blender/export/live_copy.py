"""Copying a house onto a stage as it is, for a .blend: it opens as a live house, with its modifiers and its edits."""

from mathutils import Matrix

from ..plan.limits import STOREYS
from ..scene.copies import copy_house
from ..scene.records import Record, record_of
from ..scene.roster import Roster
from ..scene.tree import Object, hang
from .collision import Colliders
from .stage import ExportScene
from .viewport import Shown


def stage_live_copy(
    stage: ExportScene, root: Object, objects: list[Shown], stretch: Matrix, colliders: Colliders
) -> None:
    """Cutters, and what the designer hid, go along hidden."""
    copies = copy_house(root, [stage.scene.collection], with_belongings=True)
    top = copies[root]
    stage.name(top, "house")
    hang(top, None, stretch)
    top.housediffusion_house.cutaway = False
    top.housediffusion_house.top_storey = STOREYS[-1]

    roster = Roster(top)
    drawn = {copies[shown.obj] for shown in objects if shown.is_drawn}
    for obj in set(stage.scene.objects) - drawn - {top}:
        obj.hide_viewport = obj.hide_render = True
    for shown in objects:
        copy = copies[shown.obj]
        stage.name(copy, shown.name)
        for collider in colliders.add(copy, shown, Matrix()):
            collider.display_type = "WIRE"
            Record(collider.name, collider.name, is_collider=True).save(collider)
            roster.present[collider.name] = collider
        if record := record_of(copy):
            record.given_name = copy.name
            record.save(copy)
    roster.save()
