"""Reading a plan document. What is read can be built; `check.py` says whether it can also be walked."""

import math
from collections import Counter
from collections.abc import Collection
from typing import Any

from ..catalog.definitions import CatalogError, keyword
from ..catalog.room_types import BASES, STAIRS, RoomType, RoomTypes, find_type, own_type, room_types
from .errors import HouseError, OffTheWall
from .geometry.loops import Segment, area, bounds, distance, in_box, is_simple, sides, simplified
from .limits import FARTHEST, MAX_CORNERS, MAX_OPENINGS, OFF_THE_WALL, STOREYS, TOLERANCE, VERSION
from .model import FRONTS, OUTSIDE, Kind, Opening, Plan, Room
from .stairs.forms import FORMS
from .stairs.stairwells import storey_faults
from .tall_rooms import check_tall_rooms

Json = dict[str, Any]

_DOOR_KINDS = (Kind.DOOR, Kind.OPEN, Kind.STAIRS, Kind.OVERLOOK)


def read_plan(document: Json) -> Plan:
    """The plan in a document, or a HouseError that names what is wrong with it."""
    try:
        _check_document(document)
        diagram = document.get("diagram") or {}
        types = room_types(diagram.get("types"))
        front = _choice(document.get("front") or diagram.get("front"), FRONTS, "The plan's front")
        party_walls = [_segment(ends) for ends in document.get("party_walls") or diagram.get("party_walls") or []]
        widths = {_id(room["id"]): room.get("min_width") for room in diagram.get("rooms") or []}
        rooms = [_room(room, types, widths.get(_id(room["id"]))) for room in document["rooms"]]
        doors = [_door(door) for door in document.get("doors") or []]
        windows = [_window(window) for window in document.get("windows") or []]
    except HouseError:
        raise
    except CatalogError as error:
        raise HouseError(str(error)) from error
    except KeyError as error:
        raise HouseError(f"This is not a plan: the key {error} is missing.") from error
    except (TypeError, ValueError, AttributeError, OverflowError) as error:
        raise HouseError(f"This is not a plan: {error}.") from error
    plan = Plan(rooms, doors + windows, front, party_walls)
    _check_ids(plan)
    check_tall_rooms(plan)
    _check_storeys(plan)
    for storey in plan.storeys().values():
        _check_walls(storey)
    return plan


def _check_document(document: Json) -> None:
    """What can be refused before any geometry is read."""
    if (version := document.get("version") or VERSION) > VERSION:
        raise HouseError(f"The plan's version {version} is newer than this HouseDiffusion reads. Upgrade it.")
    if (document.get("source") or {}).get("raw"):
        raise HouseError("This is an unrepaired sample. Generate without --raw to get a plan that can be built.")
    corners: Counter[int] = Counter()
    for room in document["rooms"]:
        corners[room.get("storey", 0)] += len(room["polygon"])
    if not corners:
        raise HouseError("The plan has no rooms.")
    storey, most = corners.most_common(1)[0]
    if most > MAX_CORNERS:
        raise HouseError(f"The rooms of storey {storey} have {most:,} corners. A storey may have {MAX_CORNERS:,}.")
    openings = len(document.get("doors") or []) + len(document.get("windows") or [])
    if openings > MAX_OPENINGS:
        raise HouseError(f"The plan has {openings:,} doors and windows. It may have {MAX_OPENINGS:,}.")


def _check_ids(plan: Plan) -> None:
    known = {OUTSIDE}
    for room in plan.rooms:
        if room.id in known:
            raise HouseError(f"The id '{room.id}' is taken; give each room its own.")
        known.add(room.id)
    for opening in plan.openings:
        first, second = opening.between
        if not known.issuperset(opening.between) or first == second:
            raise HouseError(f"The {opening.kind} between '{first}' and '{second}' does not join rooms of the plan.")


def _check_storeys(plan: Plan) -> None:
    doors = [(door.between, door.kind) for door in plan.doors]
    bases = {room.id: room.type.base for room in plan.rooms}
    for _, message in storey_faults(doors, plan.storey_numbers(), bases):
        raise HouseError(message)


def _check_walls(storey: Plan) -> None:
    """Each opening lies in a wall of its rooms, and one to the outside has no indoor room behind it."""
    rooms = {room.id: room for room in storey.rooms}
    walls = {room.id: sides(room.polygon) for room in storey.rooms}
    boxes = {room.id: bounds(room.polygon) for room in storey.rooms if not room.open_air}
    for opening in storey.openings:
        if opening.kind == Kind.WINDOW and not rooms[opening.between[0]].has_windows:
            continue  # it is not built
        middle = opening.middle
        in_place = all(_touches(middle, walls[side]) for side in opening.between if side != OUTSIDE)
        if in_place and OUTSIDE in opening.between:
            near = [room for room, box in boxes.items() if in_box(middle, box, OFF_THE_WALL)]
            in_place = not any(_touches(middle, walls[room]) for room in near if room not in opening.between)
        if not in_place:
            raise OffTheWall(opening.kind, opening.between)


def _touches(point: complex, walls: list[Segment]) -> bool:
    return any(distance(point, start, end) < OFF_THE_WALL for start, end in walls)


def _point(pair: list[float]) -> complex:
    x, y = pair
    if not (abs(x) <= FARTHEST and abs(y) <= FARTHEST):
        raise HouseError(f"The point {pair} is not within {FARTHEST:,.0f} m of the plan's origin.")
    return complex(x, y)


def _segment(ends: list[list[float]]) -> Segment:
    start, end = map(_point, ends)
    return start, end


def _choice(value: Any, choices: Collection[str], what: str) -> str | None:
    if value and keyword(value) not in choices:
        raise HouseError(f"{what} is '{value}'; choose one of {', '.join(choices)}.")
    return keyword(value) if value else None


def _tags(item: Json) -> list[str]:
    return [str(tag) for tag in item.get("tags") or []]


def _id(value: Any) -> str:
    name = str(value).strip()
    return OUTSIDE if name.lower() == OUTSIDE else name


def _door(door: Json) -> Opening:
    first, second = map(_id, door["between"])
    kind = keyword(door.get("kind", Kind.DOOR))
    if kind not in _DOOR_KINDS:
        raise HouseError(f"The door between '{first}' and '{second}' has the unknown kind '{kind}'.")
    if kind != Kind.STAIRS and not door.get("segment"):
        raise HouseError(f"The door between '{first}' and '{second}' has no segment.")
    return Opening(
        kind=Kind(kind),
        between=(first, second),
        segment=None if kind == Kind.STAIRS else _segment(door["segment"]),
        tags=_tags(door),
        key=str(door.get("key") or "").strip(),
        one_way=bool(door.get("one_way")),
        secret=bool(door.get("secret")),
    )


def _window(window: Json) -> Opening:
    return Opening(Kind.WINDOW, (_id(window["room"]), OUTSIDE), _segment(window["segment"]), [], window.get("storey"))


def _room_type(room: Json, types: RoomTypes) -> RoomType:
    """A room's `base` is enough to build it, where the plan has lost its type's definition."""
    name = keyword(room["type"])
    base = keyword(room.get("base") or "")
    is_known = name in BASES or (name in types and types[name].base == base)
    if base and not is_known:
        return own_type(name, {"base": base})
    try:
        return find_type(name, types)
    except CatalogError as error:
        raise HouseError(f"Room '{room['id']}' has the {error}") from error


def _room(room: Json, types: RoomTypes, min_width: float | None) -> Room:
    name = _id(room["id"])
    room_type = _room_type(room, types)
    ceiling = room.get("ceiling_height")
    if ceiling is not None and not 0 < ceiling < math.inf:
        raise HouseError(f"Room '{name}' has a ceiling height of {ceiling}; it must be above 0.")
    storey = room.get("storey", 0)
    if storey not in STOREYS:
        raise HouseError(f"Room '{name}' is on storey {storey}; storeys run from {STOREYS[0]} to {STOREYS[-1]}.")
    storeys = room.get("storeys") or 1
    if storeys < 1 or storey + storeys - 1 not in STOREYS:
        raise HouseError(f"Room '{name}' cannot rise through {storeys} storeys; the highest is {STOREYS[-1]}.")
    stair = _choice(room.get("stair"), FORMS, f"The stair of room '{name}'")
    polygon = simplified([_point(pair) for pair in room["polygon"]], TOLERANCE)
    if len(polygon) < 3 or not is_simple([polygon]):
        raise HouseError(f"The polygon of room '{name}' crosses itself or has no area.")
    return Room(
        id=name,
        type=room_type,
        storey=int(storey),
        polygon=polygon if area(polygon) > 0 else polygon[::-1],
        label=str(room.get("label") or room_type.label),
        tags=_tags(room),
        ceiling_height=ceiling,
        windows=room.get("windows") is not False,
        storeys=int(storeys),
        stair=stair if room_type.base == STAIRS else None,
        min_width=float(min_width) if min_width else None,
        keys=tuple(str(key).strip() for key in room.get("keys") or []),
    )
