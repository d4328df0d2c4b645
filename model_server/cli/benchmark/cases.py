"""The benchmark's diagrams, by feature. No model has trained on them, and no setting was tuned on them."""

from collections.abc import Callable
from functools import partial
from itertools import islice
from random import Random

from model_server.corpus import programmes
from model_server.corpus.diagrams import two_storeys, unseen_diagrams, with_controls_of
from model_server.corpus.programmes import Programme
from model_server.floorplan.diagram import Diagram
from model_server.floorplan.plan import Plan
from model_server.pipeline.generate import Generator
from model_server.pipeline.requests import Request

SEED = 1
CONTROLS = ("area", "corners", "width", "footprint", "pinned", "follow_sketch", "polygon")


def diagrams_by_feature(generator: Generator, repeats: int) -> tuple[dict[str, list[Diagram]], list[Plan]]:
    """The diagrams, and a plan of each flat with a bubble on every room. Controls are taken from those plans."""
    rng, few = Random(SEED), max(repeats // 7, 1)
    flats = _unseen(repeats, programmes.open_flat, programmes.hall_flat)
    plans = [generator.generate(Request(diagram=flat, count=1, seed=SEED)).plans[0] for flat in flats]
    half = plans[: (repeats + 1) // 2]
    features = {
        "flats": flats,
        **{kind: [with_controls_of(plan, [kind], rng) for plan in half] for kind in CONTROLS},
        "angled_walls": [flat.model_copy(update={"angled_walls": True}) for flat in flats[: len(half)]],
        "houses_and_levels": _unseen(len(half), programmes.house, programmes.level),
        "storeys": [two_storeys(rng) for _ in half],
        "large": _unseen(few, programmes.manor, programmes.keep, rooms=30),
        "6_rooms": _unseen(len(half), partial(programmes.level, rooms=6)),
        "60_rooms": _unseen(few, partial(programmes.level, rooms=60)),
    }
    return features, [plan.model_copy(update={"diagram": with_controls_of(plan, [], rng)}) for plan in plans]


def dragged(plan: Plan) -> Request:
    """A live update, after the last room's bubble has moved a little."""
    assert plan.diagram
    *others, room = plan.diagram.rooms
    moved = room.model_copy(update={"at": room.at and (room.at[0] + 0.5, room.at[1] + 0.3)})
    return Request(diagram=plan.diagram.model_copy(update={"rooms": [*others, moved]}), count=1, like=plan, live=True)


def _unseen(count: int, *families: Callable[[Random], Programme], rooms: int = 1) -> list[Diagram]:
    return list(islice((one for one in unseen_diagrams(*families, seed=SEED) if len(one.rooms) >= rooms), count))
