"""What the designer can ask for about their edits: to have them back, or to be rid of them."""

from ..plan.errors import HouseError
from . import edits
from .built import built_parts, is_storey
from .leaving import deleted_parts
from .roots import make_ready, rebuild
from .roster import Roster, parts_in
from .tree import Object, remove


def restore_parts(root: Object, names: list[str] | None = None) -> None:
    """Builds deleted parts again, with the edits that they had: those named, or all."""
    make_ready(root)
    roster = Roster(root)
    if unknown := set(names or ()) - roster.deleted:
        raise HouseError(f"'{min(unknown)}' is not a deleted part of this house.")
    roster.deleted -= set(roster.deleted if names is None else names)
    roster.save()
    rebuild(root)


def why_not_bring_back(root: Object, index: int) -> str:
    """Why an edit that is set aside has no part to go on; "" if it has one."""
    entries = root.housediffusion_house.set_aside
    if not 0 <= index < len(entries):
        return f"There is no edit {index}: {len(entries)} are set aside, counted from 0"
    name = entries[index].name
    if name in parts_in(root):
        return ""
    if name in deleted_parts(root):
        return f"Restore {name} first"
    return f"The house has no {name} now. Show a variant or a look that has one"


def made_in_this_plan(root: Object) -> list[int]:
    """The numbers of the edits that a change of settings set aside, and that can be brought back."""
    settings = root.housediffusion_house
    key = edits.plan_key(settings.plan)
    return [n for n, entry in enumerate(settings.set_aside) if entry.plan == key and not why_not_bring_back(root, n)]


def bring_back(root: Object, indices: list[int]) -> None:
    """Puts edits on their parts as those are now, stretched to their sizes. Any edit that was there is set aside."""
    make_ready(root)
    if reason := next(filter(None, (why_not_bring_back(root, index) for index in indices)), ""):
        raise HouseError(f"{reason}.")
    entries, roster = root.housediffusion_house.set_aside, Roster(root)
    built = built_parts(roster)
    asked_forms = [edits.Details.of(entries[index]).forms for index in indices]
    # Edits that rely on each other come back together. Of several edits to one part, the last one does.
    companions = [n for n, entry in enumerate(entries) if edits.Details.of(entry).forms in asked_forms]
    chosen = {entries[n].name: n for n in (*companions, *indices) if entries[n].name in built}
    needs = edits.needed_forms(built)
    for name in {name for forms in asked_forms for name in forms} & needs.keys():
        if built[name].edited:
            edits.set_aside(built[name], needs[name], roster, edits.pieces_of(built[name], root))
    for entry in entries:
        if entry.name in chosen and edits.Details.of(entry).forms[entry.name] == built[entry.name].record.form:
            edits.supersede(entry)
    for number in chosen.values():
        edits.refit(entries[number], built)
    rebuild(root)


def discard_set_aside(root: Object, index: int | None = None) -> None:
    """Deletes an edit that is set aside, or all of them."""
    make_ready(root)
    count = len(root.housediffusion_house.set_aside)
    if index is not None and not 0 <= index < count:
        raise HouseError(f"{why_not_bring_back(root, index)}.")
    edits.discard(root, list(range(count)) if index is None else [index])


def discard_edits(root: Object) -> None:
    """Builds the moved, reshaped and deleted parts afresh. Edits that are set aside stay so."""
    make_ready(root)
    roster = Roster(root)
    edited = [part for part in built_parts(roster).values() if part.edited]
    for part in edited:
        remove(edits.pieces_of(part, root) if part.reshaped else [])
        edits.reset(part, root)
    for entry in root.housediffusion_house.set_aside:
        if entry.name in roster.deleted:
            edits.supersede(entry)
    restore_parts(root)


def plans_with_edits(root: Object) -> set[str]:
    """The keys of the plans that edits were made in. Their variants must be kept for those edits to return to."""
    settings = root.housediffusion_house
    keys = {entry.plan for entry in settings.set_aside}
    if any(part.edited and not is_storey(part.obj) for part in built_parts(Roster(root)).values()):
        keys.add(edits.plan_key(settings.plan))
    return keys
