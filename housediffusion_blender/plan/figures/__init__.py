"""The figures by which level designers compare layouts. Lengths are the plan's metres."""

from dataclasses import dataclass

from ..access import neighbours
from ..model import OUTSIDE, Opening, Plan
from .sight import Sightline, longest_sightline
from .walk import Walk, longest_walk


@dataclass(frozen=True)
class Figures:
    walk: Walk
    sightline: Sightline
    loops: int  # how many doors could be walled up, with every room still joined to the others
    loop_doors: list[Opening]  # those that lie on a loop
    dead_ends: list[str]  # the rooms with one way in and out


def figures_of(plan: Plan) -> Figures:
    """A way round the outside of the building is no loop, and nor are two doors between the same two rooms."""
    inner = [door for door in plan.doors if OUTSIDE not in door.between]
    loops = _loops(neighbours(inner))
    on_a_loop = set().union(*loops)
    next_to = neighbours(plan.doors)
    return Figures(
        longest_walk(plan),
        longest_sightline(plan),
        len(loops),
        [door for door in inner if frozenset(door.between) in on_a_loop],
        [room.id for room in plan.rooms if len(next_to[room.id]) == 1],
    )


def _loops(next_to: dict[str, list[str]]) -> list[set[frozenset[str]]]:
    """For each pair of rooms that a spanning tree leaves out, the pairs of the loop that it closes."""
    from_the_top: dict[str, set[frozenset[str]]] = {}
    loops = {}
    for top in next_to:
        waiting = [] if top in from_the_top else [top]
        from_the_top.setdefault(top, set())
        for room in waiting:
            for beyond in next_to[room]:
                pair = frozenset((room, beyond))
                if beyond not in from_the_top:
                    from_the_top[beyond] = from_the_top[room] | {pair}
                    waiting.append(beyond)
                elif pair not in from_the_top[room]:
                    loops[pair] = (from_the_top[room] ^ from_the_top[beyond]) | {pair}
    return list(loops.values())
