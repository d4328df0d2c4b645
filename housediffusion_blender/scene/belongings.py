"""The designer's own objects in a house. They are never removed, whatever becomes of the parts that they hang from."""

import json
from collections.abc import Iterable
from typing import Any

from mathutils import Matrix, Vector

from .records import PREFIX
from .tree import Object, flat, lineage, place_in, reparent, unflat

_HUNG_FROM = f"{PREFIX}_hung_from"  # while that part is away: its name, and the parent inverse under it


def follows_plan(part: Object) -> bool:
    """Whether what hangs from a part goes with it to another plan. A room's origin is no place in particular."""
    return any(obj.get("marker") in {"door", "window"} for obj in lineage(part))


def let_go(obj: Object, part: str, root: Object) -> None:
    """Hangs an object from the root, where it stands, until its part is back."""
    inverse = flat(obj.matrix_parent_inverse) if follows_plan(obj.parent) else None
    obj[_HUNG_FROM] = json.dumps([part, inverse])
    reparent(obj, root)


def take_back(objects: Iterable[Object], parts: dict[str, Object], root: Object) -> None:
    """Hangs objects from their parts again, where those are back."""
    for obj in objects:
        if _HUNG_FROM not in obj:
            continue
        name, inverse = json.loads(obj[_HUNG_FROM])
        if obj.parent != root:  # the designer has found it another parent
            del obj[_HUNG_FROM]
        elif name in parts and obj not in lineage(parts[name]):
            del obj[_HUNG_FROM]
            reparent(obj, parts[name])
            if inverse:
                obj.matrix_parent_inverse = unflat(inverse)


def frame_of(obj: Object, root: Object) -> Matrix:
    """The frame, in the house's, from which an object's own location counts."""
    return place_in(root, obj.parent) @ obj.matrix_parent_inverse


def keep_frame(obj: Object, frame: Matrix, root: Object) -> None:
    """Puts an object back where it stood, though its parent has moved."""
    obj.matrix_parent_inverse = place_in(obj.parent, root) @ frame


def cutters_of(objects: Iterable[Object]) -> set[Object]:
    """The objects that their Boolean modifiers use."""
    cutters = set()
    for modifier in (modifier for obj in objects for modifier in obj.modifiers if modifier.type == "BOOLEAN"):
        if modifier.operand_type == "OBJECT":
            cutters.add(modifier.object)
        elif modifier.collection:
            cutters.update(modifier.collection.all_objects)
    return cutters - {None}


def centre_of(obj: Object, root: Object) -> Vector:
    """The middle of an object's bounds, in the house's frame."""
    corners: Any = obj.bound_box
    return place_in(root, obj) @ ((Vector(corners[0]) + Vector(corners[6])) / 2)


def slide(obj: Object, to: Vector, root: Object) -> None:
    """Moves an object's middle to a point's x and y in the house's frame."""
    step = to - centre_of(obj, root)
    step.z = 0
    frame = frame_of(obj, root) if obj.parent else place_in(root, None)
    obj.location += frame.inverted_safe().to_3x3() @ step
