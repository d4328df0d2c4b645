"""What a plan's tall rooms must be: clear of the rooms above, with overlooks and windows within their height."""

from .errors import HouseError
from .geometry.loops import share_area
from .limits import OFF_THE_WALL
from .model import Kind, Opening, Plan, Room


def check_tall_rooms(plan: Plan) -> None:
    """Raises a HouseError that names the first fault."""
    rooms = {room.id: room for room in plan.rooms}
    for room in plan.rooms:
        if room.storeys > 1:
            _check_tall_room(plan, room)
    for opening in plan.openings:
        if opening.kind == Kind.OVERLOOK:
            _check_overlook(opening, rooms)
        elif opening.storey is not None:
            room = rooms[opening.between[0]]
            if opening.storey not in range(room.storey, room.top_storey + 1):
                raise HouseError(f"A window of '{room.id}' is on storey {opening.storey}, which it does not reach.")


def room_over(plan: Plan, room: Room, storey: int) -> Room | None:
    """Another room that takes some of a room's polygon on a storey, if one does."""
    there = (other for other in plan.rooms if other.storey <= storey <= other.top_storey and other.id != room.id)
    return next((other for other in there if share_area(room.polygon, other.polygon, OFF_THE_WALL)), None)


def _check_tall_room(plan: Plan, room: Room) -> None:
    has_stairs = any(door.kind == Kind.STAIRS and room.id in door.between for door in plan.doors)
    if room.open_air or has_stairs:
        cause = "it has no roof" if room.open_air else "stairs need a room on each storey"
        raise HouseError(f"Room '{room.id}' cannot rise through {room.storeys} storeys: {cause}.")
    for void in room.voids():
        if other := room_over(plan, room, void.storey):
            raise HouseError(f"Room '{other.id}' lies in the tall room '{room.id}', on storey {void.storey}.")


def _check_overlook(overlook: Opening, rooms: dict[str, Room]) -> None:
    ends = sorted((rooms[side] for side in overlook.between if side in rooms), key=lambda room: room.storey)
    if not ends[0].storey < ends[-1].storey <= ends[0].top_storey:
        first, second = overlook.between
        raise HouseError(f"The overlook between '{first}' and '{second}' does not lead from above into a tall room.")
