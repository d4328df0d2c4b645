"""The cutaway and the top storey, which hide parts so that the designer can see in."""

from .built import Built, built_parts, is_storey
from .roster import Roster
from .tree import Object


def update_visibility(root: Object) -> None:
    """Follows a change to the cutaway or the top storey, without a rebuild."""
    cut_away(root, list(built_parts(Roster(root)).values()))


def cut_away(root: Object, parts: list[Built]) -> None:
    """Hides the storeys above the top one and, in a cutaway, what covers that. What the designer hid stays hidden."""
    settings = root.housediffusion_house
    storeys = {part.record.storey for part in parts}
    top = max((storey for storey in storeys if storey <= settings.top_storey), default=min(storeys, default=0))
    for part in parts:
        obj, record = part.obj, part.record
        hidden = record.storey > top or (settings.cutaway and record.overhead and record.storey == top)
        if hidden == record.hidden or is_storey(obj) or (hidden and obj.hide_viewport):
            continue
        if hidden:
            record.never_rendered = obj.hide_render
        obj.hide_viewport = record.hidden = hidden
        obj.hide_render = hidden or record.never_rendered
        record.save(obj)
