"""The rules that a well-formed diagram must also meet before it can be drawn."""

from collections import Counter
from collections.abc import Callable, Iterator

import networkx as nx
from shapely import Polygon

from housediffusion_blender.catalog.room_types import STAIRS
from housediffusion_blender.plan.limits import STOREYS
from housediffusion_blender.plan.model import Kind
from housediffusion_blender.plan.stairs.stairwells import storey_faults
from model_server.floorplan.conflicts import contradictions, malformed
from model_server.floorplan.diagram import MAX_DOORS, MAX_ROOMS, OUTSIDE_ID, Diagram, unknown
from model_server.floorplan.footprints import used_footprint
from model_server.floorplan.reading import Problem, Refusal, listed

NOTICEABLE = 0.05  # metres by which tidying moves a footprint's wall
NAMED_DOORS = 4  # in one message


def checked(diagram: Diagram) -> Diagram:
    """The diagram, or a Refusal if no plan can be drawn for it."""
    return _passing(well_formed(diagram), _reach, _planarity, contradictions)


def well_formed(diagram: Diagram) -> Diagram:
    """The diagram, or a Refusal if its names, polygons or storeys make no sense."""
    return _passing(_passing(diagram, _names, malformed, _misplaced_keys), _storeys, _links_between_storeys)


def _passing(diagram: Diagram, *rules: Callable[[Diagram], Iterator[Problem]]) -> Diagram:
    if problems := [problem for rule in rules for problem in rule(diagram)]:
        raise Refusal(problems)
    return diagram


def notes(diagram: Diagram) -> list[Problem]:
    """What the designer should know of a checked diagram, though it is drawn all the same."""
    return [*doors_listed_both_ways(diagram), *_tidied_footprint(diagram)]


def doors_listed_both_ways(diagram: Diagram) -> Iterator[Problem]:
    """A door from a to b and another from b to a, as a table of neighbours gives them, are seldom meant as two."""
    seen = set()
    doubled = []
    for door in diagram.doors:
        a, b = door.between
        if (b, a, door.kind) in seen and (b, a) not in doubled:
            doubled.append((b, a))
        seen.add((a, b, door.kind))
    if not doubled:
        return
    pairs = [listed(pair) for pair in doubled[:NAMED_DOORS]]
    if len(doubled) > NAMED_DOORS:
        pairs.append(f"{len(doubled) - NAMED_DOORS} more")
    message = (
        f"A door is listed in both directions, and so is built twice, between {'; '.join(pairs)}. "
        "A door works both ways: list it once, or twice in the same order if you want two."
    )
    yield Problem(message=message, doors=doubled)


def _tidied_footprint(diagram: Diagram) -> Iterator[Problem]:
    if diagram.footprint and (used := used_footprint(diagram)):
        moved = Polygon(used).hausdorff_distance(Polygon(diagram.footprint))
        if moved > NOTICEABLE:
            yield Problem(message=f"The footprint was tidied to {len(used)} walls, up to {moved:.2f} m from yours.")


def _names(diagram: Diagram) -> Iterator[Problem]:
    ids = Counter(room.id for room in diagram.rooms)
    for name, count in ids.items():
        if name == OUTSIDE_ID:
            yield Problem(message="The id 'outside' stands for the open air. Rename that room.", rooms=[name])
        elif count > 1:
            yield Problem(message=f"{count} rooms have the id '{name}'. Give each its own.", rooms=[name])
    for door in diagram.doors:
        a, b = door.between
        rooms = [end for end in dict.fromkeys(door.between) if end in ids]
        causes = [unknown("room", end, [*ids, OUTSIDE_ID]) for end in (a, b) if end not in ids and end != OUTSIDE_ID]
        if causes or a == b:
            cause = causes[0] if causes else "it leads nowhere. Join two different rooms."
            yield Problem(message=f"Door '{a}' to '{b}': {cause}", rooms=rooms, doors=[door.between])


def _misplaced_keys(diagram: Diagram) -> Iterator[Problem]:
    """Keys of the format on a room or a door that they mean nothing for."""
    types = diagram.room_types()
    for room in diagram.rooms:
        is_stairs = types[room.id].base == STAIRS
        cause = None
        if room.stair and not is_stairs:
            cause = "has a 'stair', but is no 'stairs' room. Drop it, or change the room's type."
        elif room.upper_storeys and is_stairs:
            cause = "is stairs, which have no 'storeys'. Put a 'stairs' room on each storey, and join them."
        elif room.upper_storeys and types[room.id].open_air:
            cause = "has no roof, and so no 'storeys'. Drop them."
        elif room.upper_storeys and room.upper_storeys[-1] > STOREYS[-1]:
            cause = f"rises above storey {STOREYS[-1]}, the highest. Lower its 'storeys'."
        if cause:
            yield Problem(message=f"Room '{room.id}' {cause}", rooms=[room.id])
    for door in diagram.doors:
        if door.kind != Kind.DOOR and (keys := [key for key in ("key", "one_way", "secret") if getattr(door, key)]):
            a, b = door.between
            message = f"Door '{a}' to '{b}': kind '{door.kind}' has no leaf for {listed(keys)}. Put that on a 'door'."
            yield Problem(message=message, rooms=[end for end in (a, b) if end in types], doors=[door.between])


def _storeys(diagram: Diagram) -> Iterator[Problem]:
    storeys = diagram.storeys()
    if 0 not in storeys:
        first_rooms = listed(room.id for room in diagram.rooms[:3])
        yield Problem(message=f"No room is on the ground. Move {first_rooms} and the rest to storey 0.")
    for level, part in storeys.items():
        if 0 in storeys and level > 0 and level - 1 not in storeys:
            message = f"Storey {level} stands on nothing. Give storey {level - 1} a room, or move this one down."
            yield Problem(message=message, rooms=[room.id for room in part.rooms])
        for things, count, limit in (("rooms", len(part.rooms), MAX_ROOMS), ("doors", len(part.doors), MAX_DOORS)):
            if count > limit:
                yield Problem(message=f"Storey {level} has {count} {things}. A storey may have at most {limit}.")


def _links_between_storeys(diagram: Diagram) -> Iterator[Problem]:
    storeys = {room.id: room.storey for room in diagram.rooms}
    bases = {name: room_type.base for name, room_type in diagram.room_types().items()}
    doors = [(door.between, door.kind) for door in diagram.doors]
    for ends, message in (*storey_faults(doors, storeys, bases), *_overlook_faults(diagram)):
        yield Problem(message=message, rooms=[end for end in ends if end in storeys], doors=[ends])


def _overlook_faults(diagram: Diagram) -> Iterator[tuple[tuple[str, str], str]]:
    rooms = {room.id: room for room in diagram.rooms}
    for a, b in (door.between for door in diagram.doors if door.kind == Kind.OVERLOOK):
        lower, *upper = sorted((rooms[end] for end in (a, b) if end in rooms), key=lambda room: room.storey)
        if not upper or upper[0].storey not in lower.upper_storeys:
            cause = "an overlook joins a tall room to a room on an upper storey that it reaches"
            yield (a, b), f"Door '{a}' to '{b}': {cause}. Raise the lower room's 'storeys', or change the kind."


def _reach(diagram: Diagram) -> Iterator[Problem]:
    """Separate units each need an entrance. A basement's door to the outside leads nowhere."""
    ids = [room.id for room in diagram.rooms]
    graph = nx.empty_graph(ids)
    for door, level in zip(diagram.doors, diagram.door_storeys(), strict=True):
        is_buried = OUTSIDE_ID in door.between and (level or 0) < 0
        if door.kind != Kind.OVERLOOK and not is_buried:
            graph.add_edge(*door.between)
    main = max(nx.connected_components(graph), key=lambda part: (OUTSIDE_ID in part, len(part)))
    if lost := [name for name in ids if name not in main]:
        start = next(name for name in ids if name in main)
        message = f"{listed(lost)} cannot be reached from '{start}'. Add a door that joins them."
        yield Problem(message=message, rooms=lost)


def _planarity(diagram: Diagram) -> Iterator[Problem]:
    for part in diagram.storeys().values():
        graph: nx.Graph = nx.Graph([door.between for door in part.doors])
        if not nx.is_planar(graph):
            yield _crossing(part, graph)
            return


def _crossing(diagram: Diagram, graph: nx.Graph) -> Problem:
    knot = nx.check_planarity(graph, counterexample=True)[1]
    doors = [door.between for door in diagram.doors if knot.has_edge(*door.between)]
    rooms = [room.id for room in diagram.rooms if room.id in knot]
    cures = (door for door in reversed(doors) if nx.is_planar(nx.restricted_view(graph, [], [door])))
    cure = next(cures, None)
    advice = f"Remove the door between {listed(cure or doors[-1])}" + ("." if cure else "; others must go too.")
    names = listed([*rooms, OUTSIDE_ID] if OUTSIDE_ID in knot else rooms)
    message = f"No floor plan has all the doors among {names}: some would have to cross. {advice}"
    return Problem(message=message, rooms=rooms, doors=doors)
