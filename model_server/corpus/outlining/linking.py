"""Doors, chosen once the walls stand: a spanning tree that favours halls and corridors, then loops and entrances."""

import networkx as nx

from model_server.corpus.doorways import door_wall
from model_server.corpus.outlining.site import Role, Site, Space
from model_server.floorplan.geometry import Tiling
from model_server.floorplan.layout import OUTSIDE, Link

# What a door costs the spanning tree.
WISHED, HUBS, OFF_A_HUB, THROUGH_A_ROOM, UNWANTED = 0, 1, 3, 6, 12
SIDE_DOOR_ODDS = 0.14  # that several rooms have an entrance of their own
MAZE_ODDS = 0.35  # that a level's doors make long chains
OPEN_ODDS = 0.25  # that two hubs have no door between them


def choose_links(site: Site, spaces: list[Space], tiling: Tiling) -> list[Link] | None:
    """None if some room cannot be reached."""
    number = {space: index for index, space in enumerate(spaces)}
    if any(end not in number for *ends, _ in site.links for end in ends if end):
        return None
    links = [_link(number[a], number[b] if b else OUTSIDE, kind) for a, b, kind in site.links]
    graph: nx.Graph = nx.empty_graph(len(spaces))
    for a, b in tiling.walls:
        if a > b >= 0 and not (spaces[a].settled and spaces[b].settled) and door_wall(tiling, a, b):
            graph.add_edge(a, b, weight=_cost(spaces[a], spaces[b]) + 2 * site.rng.random())
    settled = {(a, b) for a, b, _ in links if b != OUTSIDE}
    graph.add_edges_from(settled, weight=-1)
    if not nx.is_connected(graph):
        return None
    tree = {(max(edge), min(edge)) for edge in nx.minimum_spanning_edges(graph, data=False)}
    if site.use.name == "level" and site.chance(MAZE_ODDS):
        tree = _winding_tree(site, graph)
    if any(graph.edges[pair]["weight"] >= UNWANTED for pair in tree) and site.use.wishes:
        return None
    for a, b in [*sorted(tree - settled), *_loops(site, spaces, graph, tree | settled)]:
        opens = spaces[a].is_hub and spaces[b].is_hub and site.chance(OPEN_ODDS)
        links.append(Link(a, b, "open" if opens else "door"))
    return links if site.links else links + _entrances(site, spaces, tiling)


def _winding_tree(site: Site, graph: nx.Graph) -> set[tuple[int, int]]:
    """Long chains of rooms, as in a maze: mostly the next door leads on from the room that was reached last."""
    persistence = site.rng.uniform(0.5, 1)
    reached = [site.rng.randrange(len(graph))]
    tree = set()
    while ends := [room for room in reached if not set(graph[room]).issubset(reached)]:
        room = ends[-1] if site.chance(persistence) else site.rng.choice(ends)
        reached.append(site.rng.choice([other for other in graph[room] if other not in reached]))
        tree.add((max(room, reached[-1]), min(room, reached[-1])))
    return tree


def _link(a: int, b: int, kind: str) -> Link:
    return Link(max(a, b), min(a, b), kind)


def _cost(a: Space, b: Space) -> int:
    if a.parent is b or b.parent is a:
        return WISHED
    if a.is_hub and b.is_hub:
        return HUBS
    if any(space.settled and not space.is_hub for space in (a, b)):
        return UNWANTED
    if a.is_hub or b.is_hub:
        return THROUGH_A_ROOM if a.parent or b.parent else OFF_A_HUB
    private = any(space.role is Role.SMALL or space.wishes[:1] == ("bedroom",) for space in (a, b))
    return UNWANTED if private else THROUGH_A_ROOM


def _loops(site: Site, spaces: list[Space], graph: nx.Graph, made: set[tuple[int, int]]) -> list[tuple[int, int]]:
    """Corridors that meet are always joined. Of the other doors that could be, from none to nearly all are."""
    spare = [(max(edge), min(edge)) for edge in graph.edges if graph.edges[edge]["weight"] < UNWANTED]
    spare = [pair for pair in spare if pair not in made and not any(spaces[room].parent for room in pair)]
    if site.use.name == "level":
        odds = site.rng.choices((0, 0.08, 0.16, 0.3, 0.55, 0.95), (2, 3, 3, 2, 0.7, 0.4))[0]
    else:
        odds = site.rng.choices((0, 0.08, 0.25), (6, 3, 0.6 * (site.use.name == "mixed")))[0]
    return [pair for pair in spare if all(spaces[room].role is Role.PASSAGE for room in pair) or site.chance(odds)]


def _entrances(site: Site, spaces: list[Space], tiling: Tiling) -> list[Link]:
    if site.entered is not None:
        return [Link(spaces.index(space), OUTSIDE) for space in site.entered]
    appeal = {Role.HALL: 30, Role.PASSAGE: 20, Role.MAIN: 1.0, Role.YARD: 1.0, Role.SMALL: 0.1}
    rooms = [room for room in range(len(spaces)) if door_wall(tiling, room, OUTSIDE)]
    weights = [appeal[spaces[room].role] * (0.1 if "bedroom" in spaces[room].wishes else 1) for room in rooms]
    count = site.rng.choices(range(6), (1.5, 7, 3, 1, 0.4, 0.2))[0] if rooms else 0
    chosen = site.rng.choices(rooms, weights, k=count) if count else []
    if count and site.chance(SIDE_DOOR_ODDS):
        sided = [room for room in rooms if spaces[room].role is not Role.SMALL]
        chosen += site.rng.sample(sided, min(site.rng.randint(1, 5), len(sided)))
    garages = [room for room in rooms if spaces[room].wishes == ("garage",)]
    return [Link(room, OUTSIDE) for room in dict.fromkeys([*chosen, *garages])]
