"""Diagrams of the corpus's kinds that no model has trained on, for measuring."""

from collections.abc import Callable, Iterator
from itertools import count
from random import Random

from model_server.data.programmes import Programme
from model_server.floorplan.check import checked
from model_server.floorplan.diagram import OUTSIDE_ID, Diagram, Door, Room
from model_server.floorplan.layout import Brief
from model_server.floorplan.reading import Refusal


def diagram_of(brief: Brief, name: str | None = None) -> Diagram:
    types = brief.types
    ids = [kind if types.count(kind) == 1 else f"{kind}_{types[: k + 1].count(kind)}" for k, kind in enumerate(types)]
    ends = [*ids, OUTSIDE_ID]
    rooms = [Room(id=room, type=kind) for room, kind in zip(ids, types, strict=True)]
    doors = [Door.model_validate({"between": (ends[a], ends[b]), "kind": kind}) for a, b, kind in brief.links]
    return Diagram(name=name, rooms=rooms, doors=doors)


def unseen_diagrams(*families: Callable[[Random], Programme], seed: int = 0) -> Iterator[Diagram]:
    """An endless series, taking the families by turns."""
    for number in count():
        family = families[number % len(families)]
        brief = family(Random(f"unseen {seed} {number}")).brief
        try:
            yield checked(diagram_of(brief, f"{family.__name__.replace('_', ' ')} {number + 1}"))
        except Refusal:
            continue
