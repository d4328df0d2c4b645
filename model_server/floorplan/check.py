"""The rules that a well-formed diagram must also meet before it can be drawn."""

from collections import Counter
from collections.abc import Iterator

import networkx as nx

from model_server.floorplan.conflicts import contradictions, malformed
from model_server.floorplan.diagram import MAX_DOORS, MAX_ROOMS, OUTSIDE_ID, Diagram, unknown
from model_server.floorplan.reading import Problem, Refusal, listed


def checked(diagram: Diagram) -> Diagram:
    """The diagram, or a Refusal. Each group of rules relies on the one before it."""
    for rules in ((_names, malformed), (_storeys,), (_reach, _planarity, contradictions)):
        if problems := [problem for rule in rules for problem in rule(diagram)]:
            raise Refusal(problems)
    return diagram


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


def _storeys(diagram: Diagram) -> Iterator[Problem]:
    storeys, rooms = diagram.storeys(), {room.id: room for room in diagram.rooms}
    if 0 not in storeys:
        yield Problem(message=f"No room is on the ground. Move {listed(list(rooms)[:3])} and the rest to storey 0.")
    for level, part in storeys.items():
        for things, count, limit in (("rooms", len(part.rooms), MAX_ROOMS), ("doors", len(part.doors), MAX_DOORS)):
            if count > limit:
                yield Problem(message=f"Storey {level} has {count} {things}. A storey may have at most {limit}.")
    flights: set[tuple[str, int]] = set()
    for door in diagram.doors:
        ends = [rooms[end] for end in door.between if end in rooms]
        rise, cause = ends[-1].storey - ends[0].storey, None
        if door.kind != "stairs":
            cause = "they are on different storeys. Join two 'stairs' rooms with kind 'stairs'." if rise else None
        elif abs(rise) != 1 or {end.type for end in ends} != {"stairs"}:
            cause = (
                "kind 'stairs' joins two 'stairs' rooms on consecutive storeys. Change the rooms, or make it a door."
            )
        elif flights & (own := {(ends[0].id, rise), (ends[1].id, -rise)}):
            cause = "a stairs room has one flight up and one down. Remove this one."
        else:
            flights |= own
        if cause:
            message = f"Door '{door.between[0]}' to '{door.between[1]}': {cause}"
            yield Problem(message=message, rooms=[end.id for end in ends], doors=[door.between])


def _reach(diagram: Diagram) -> Iterator[Problem]:
    ids = [room.id for room in diagram.rooms]
    graph = nx.empty_graph(ids)
    graph.add_edges_from(door.between for door in diagram.doors if OUTSIDE_ID not in door.between)
    entered = {end for door in diagram.doors if OUTSIDE_ID in door.between for end in door.between}
    main = max(nx.connected_components(graph), key=lambda part: (len(part), bool(part & entered)))
    if lost := [name for name in ids if name not in main]:
        start = next(name for name in ids if name in main)
        message = f"{listed(lost)} cannot be reached from '{start}' without going outside. Add a door that joins them."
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
    names = listed(rooms + [OUTSIDE_ID] * (OUTSIDE_ID in knot))
    message = f"No floor plan has all the doors among {names}: some would have to cross. {advice}"
    return Problem(message=message, rooms=rooms, doors=doors)
