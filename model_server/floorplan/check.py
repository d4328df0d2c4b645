"""The rules that a well-formed diagram must also meet before it can be drawn."""

from collections import Counter
from collections.abc import Iterable, Iterator

import networkx as nx
from shapely import Polygon

from model_server.floorplan.diagram import OUTSIDE_ID, Diagram, unknown
from model_server.floorplan.reading import Problem, Refusal


def checked(diagram: Diagram) -> Diagram:
    """The diagram, or a Refusal. Each group of rules relies on the one before it."""
    for rules in ((_names, _controls), (_storeys,), (_reach, _planarity)):
        if problems := [problem for rule in rules for problem in rule(diagram)]:
            raise Refusal(problems)
    return diagram


def listed(names: Iterable[str]) -> str:
    *others, last = (f"'{name}'" for name in names)
    return f"{', '.join(others)} and {last}" if others else last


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


def _controls(diagram: Diagram) -> Iterator[Problem]:
    crossed = "crosses itself or has no area. List its corners in order."
    for room in diagram.rooms:
        if room.pinned and room.at is None:
            yield Problem(message=f"Room '{room.id}' is pinned but has no 'at'. Add one, or unpin it.", rooms=[room.id])
        if room.polygon and not Polygon(room.polygon).is_valid:
            yield Problem(message=f"The polygon of room '{room.id}' {crossed}", rooms=[room.id])
    if diagram.footprint and not Polygon(diagram.footprint).is_valid:
        yield Problem(message=f"The footprint {crossed}")


def _storeys(diagram: Diagram) -> Iterator[Problem]:
    if above := [room.id for room in diagram.rooms if room.storey]:
        yield Problem(message=f"Only the ground storey can be drawn. Move {listed(above)} to storey 0.", rooms=above)
        return
    for door in diagram.doors:
        if door.kind == "stairs":
            message = f"Stairs cannot join {listed(door.between)}, which are on one storey. Make it a door."
            yield Problem(message=message, doors=[door.between])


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
    graph: nx.Graph = nx.Graph([door.between for door in diagram.doors])
    planar, knot = nx.check_planarity(graph, counterexample=True)
    if planar:
        return
    doors = [door.between for door in diagram.doors if knot.has_edge(*door.between)]
    rooms = [room.id for room in diagram.rooms if room.id in knot]
    cures = (door for door in reversed(doors) if nx.is_planar(nx.restricted_view(graph, [], [door])))
    cure = next(cures, None)
    advice = f"Remove the door between {listed(cure)}." if cure else f"Remove several, first {listed(doors[-1])}'s."
    names = listed(rooms + [OUTSIDE_ID] * (OUTSIDE_ID in knot))
    message = f"No floor plan has all the doors among {names}: some would have to cross. {advice}"
    yield Problem(message=message, rooms=rooms, doors=doors)
