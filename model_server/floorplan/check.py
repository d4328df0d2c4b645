"""The rules that a well-formed diagram must also meet before it can be drawn."""

from collections import Counter
from collections.abc import Callable, Iterator

import networkx as nx
from shapely import Polygon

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
    return _passing(_passing(diagram, _names, malformed), _storeys, _links_between_storeys)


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


def _storeys(diagram: Diagram) -> Iterator[Problem]:
    storeys = diagram.storeys()
    if 0 not in storeys:
        first_rooms = listed(room.id for room in diagram.rooms[:3])
        yield Problem(message=f"No room is on the ground. Move {first_rooms} and the rest to storey 0.")
    for level, part in storeys.items():
        for things, count, limit in (("rooms", len(part.rooms), MAX_ROOMS), ("doors", len(part.doors), MAX_DOORS)):
            if count > limit:
                yield Problem(message=f"Storey {level} has {count} {things}. A storey may have at most {limit}.")


def _links_between_storeys(diagram: Diagram) -> Iterator[Problem]:
    storeys = {room.id: room.storey for room in diagram.rooms}
    bases = {name: room_type.base for name, room_type in diagram.room_types().items()}
    for ends, message in storey_faults([(door.between, door.kind) for door in diagram.doors], storeys, bases):
        yield Problem(message=message, rooms=[end for end in ends if end in storeys], doors=[ends])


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
    names = listed([*rooms, OUTSIDE_ID] if OUTSIDE_ID in knot else rooms)
    message = f"No floor plan has all the doors among {names}: some would have to cross. {advice}"
    return Problem(message=message, rooms=rooms, doors=doors)
