"""The benchmark's diagrams, by feature. They are of the corpus's kinds, from seeds of their own."""

from collections.abc import Callable
from functools import partial
from itertools import islice
from math import ceil
from random import Random

from housediffusion_blender.catalog.kinds.inventing import invent
from model_server.corpus import programmes
from model_server.corpus.diagrams import random_diagrams, two_storeys, with_controls_of
from model_server.corpus.programmes import Programme
from model_server.evaluation.percentiles import MEDIAN, cases_needed
from model_server.floorplan.diagram import Diagram
from model_server.floorplan.layout import Massing
from model_server.floorplan.plan import Plan
from model_server.pipeline.generate import Generator
from model_server.pipeline.requests import Request

SEED = 1
CONTROLS = ("area", "corners", "width", "footprint", "pinned", "follow_sketch", "polygon")
LARGE_ROOMS = 30
HOUSE_ROOMS = 10
DRAG = (0.5, 0.3)  # metres
# Slower features get a share of the repeats.
SHARE_OF_SLOW = 1 / 2
SHARE_OF_SLOWEST = 1 / 7


def flat_plans(generator: Generator, repeats: int) -> list[Plan]:
    """A plan for each of that many flats. Its diagram has a bubble on every room."""
    flats = _first(repeats, programmes.open_flat, programmes.hall_flat)
    plans = [generator.generate(Request(diagram=flat, count=1, seed=SEED)).plans[0] for flat in flats]
    return [plan.model_copy(update={"diagram": with_controls_of(plan, [], Random(SEED))}) for plan in plans]


def diagrams_by_feature(flats: list[Plan]) -> dict[str, list[Diagram]]:
    """Controls are taken from the flats' plans, so each request can be met."""
    rng = Random(SEED)
    some = _share(len(flats), SHARE_OF_SLOW)
    few = _share(len(flats), SHARE_OF_SLOWEST)
    return {
        "flats": [plan.bare_diagram() for plan in flats],
        **{kind: [with_controls_of(plan, [kind], rng) for plan in flats[:some]] for kind in CONTROLS},
        "angled_walls": [plan.bare_diagram().model_copy(update={"angled_walls": True}) for plan in flats[:some]],
        "houses_and_levels": _first(some, programmes.house, programmes.level),
        "storeys": [two_storeys(rng) for _ in range(some)],
        "box_massing": [plan.bare_diagram().model_copy(update={"massing": Massing.BOX}) for plan in flats[:some]],
        "taverns": _invented(some, "tavern"),
        "2_like_storeys": _invented(few, "apartment_block", storeys=2),
        "12_like_storeys": _invented(few, "apartment_block", storeys=12),
        "large": _first(few, programmes.manor, programmes.keep, least_rooms=LARGE_ROOMS),
        "6_rooms": _first(some, partial(programmes.level, rooms=6)),
        "60_rooms": _first(few, partial(programmes.level, rooms=60)),
    }


def house_plan(generator: Generator) -> Plan:
    """The house that is built and exported."""
    diagram = next(diagram for diagram in random_diagrams(programmes.house) if len(diagram.rooms) == HOUSE_ROOMS)
    return generator.generate(Request(diagram=diagram)).plans[0]


def dragged(plan: Plan) -> Request:
    """A live update, after the last room's bubble has moved a little."""
    assert plan.diagram
    *others, room = plan.diagram.rooms
    assert room.at
    moved = room.model_copy(update={"at": (room.at[0] + DRAG[0], room.at[1] + DRAG[1])})
    return Request(diagram=plan.diagram.model_copy(update={"rooms": [*others, moved]}), count=1, like=plan, live=True)


def wall_edit(plan: Plan) -> dict[str, object]:
    """A hand edit that drags a wall of the first room."""
    x, y = plan.rooms[0].polygon[0]
    return {"plan": plan.as_json(), "what": "wall", "grab": (x, y), "to": (x + DRAG[0], y + DRAG[1])}


def _share(repeats: int, share: float) -> int:
    """Never too few for a median, unless the repeats themselves are."""
    return max(ceil(repeats * share), min(repeats, cases_needed(MEDIAN)))


def _invented(count: int, kind: str, storeys: int | None = None) -> list[Diagram]:
    return [Diagram.model_validate(invent(kind, SEED + number, storeys=storeys)) for number in range(count)]


def _first(count: int, *families: Callable[[Random], Programme], least_rooms: int = 1) -> list[Diagram]:
    diagrams = random_diagrams(*families, seed=SEED)
    return list(islice((diagram for diagram in diagrams if len(diagram.rooms) >= least_rooms), count))
