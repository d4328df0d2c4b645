"""What is asked of the pipeline, and what comes back."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pydantic import Field

from model_server.floorplan.diagram import DIAGRAM_CONTROLS, ROOM_CONTROLS, Authored, Diagram, Number, Whole
from model_server.floorplan.layout import Massing
from model_server.floorplan.plan import Plan
from model_server.floorplan.reading import listed
from model_server.limits import MAX_COUNT, MAX_SEED
from model_server.repair.repairing import Reason, RepairFailure

NAMED_ROOMS = 4  # in one message

Failures = Counter[tuple[int, RepairFailure]]  # with their storeys


class Request(Authored):
    diagram: Diagram
    count: Whole = Field(default=4, ge=1, le=MAX_COUNT)
    seed: Whole = Field(default=0, ge=0, le=MAX_SEED)
    batch: Whole = Field(default=0, ge=0, le=MAX_SEED, description="Each batch of a seed has other plans.")
    raw: bool = Field(default=False, description="Return the first samples, unrepaired and unranked.")
    trace: bool = Field(default=False, description="Keep every denoising step in source.trace.")
    like: Plan | None = Field(default=None, description="A plan to start from; rooms are matched by id.")
    strength: Number = Field(default=0.5, ge=0, le=1, description="How far to depart from `like`.")
    closest: bool = Field(default=True, description="If too few plans meet every control, add the closest, apart.")
    live: bool = Field(default=False, description="Follow the bubbles that have moved since `like`, or fail quickly.")


class Outcome(NamedTuple):
    plans: list[Plan]
    message: str | None = None  # why there are fewer than were asked for
    samples: int = 0
    closest: Sequence[Plan] = ()  # in the place of those that are lacking; each misses some control


def shortfall(request: Request, found: int, drawn: int, failures: Failures, objection: str | None) -> str:
    """Say what stood in the way most often. `objection` is the builder's, if it turned a plan down."""
    summary = f"Found {found} of {request.count} valid plans in {drawn} samples."
    if objection:
        return f"{summary} Others could not be built: {objection}"
    return f"{summary} {next(_cures(request, failures))}, or try another seed."


def closest_note(found: int, count: int, closest: Plan) -> str:
    """Say what the best of the closest plans misses."""
    misses = [miss.message for miss in closest.misses or ()]
    if len(misses) > NAMED_ROOMS:
        misses[NAMED_ROOMS:] = [f"and {len(misses) - NAMED_ROOMS} more"]
    return f"Found {found} of {count} plans that meet every control. In the closest: {'; '.join(misses)}."


def _cures(request: Request, failures: Failures) -> Iterator[str]:
    """The likeliest first."""
    diagram = request.diagram
    storeys = diagram.storeys()
    for (level, (reason, room)), _ in failures.most_common():
        name = None if room is None else storeys[level].rooms[room].id
        if reason == Reason.STOREY or (level and reason == "footprint"):  # the one that it was given
            yield f"Give storey {level} fewer rooms, or the one below it more"
        elif reason == Reason.STAIRS:
            yield f"No stair fitted between the doors of '{name}'. Make it larger, give it fewer doors"
        elif reason not in (Reason.SHAPE, Reason.DOORS):
            yield f"Loosen '{reason}' on room '{name}'" if name else f"Loosen '{reason}'"
    yield from (f"Loosen '{key}'" for key in DIAGRAM_CONTROLS if getattr(diagram, key))
    if diagram.massing is Massing.BOX:
        yield "Loosen 'massing'"
    for key in ROOM_CONTROLS:
        if rooms := [room.id for room in diagram.rooms if getattr(room, key)]:
            yield f"Loosen '{key}' on {listed(rooms[:NAMED_ROOMS])}"
    yield from (f"Loosen 'width' on the door between {listed(door.between)}" for door in diagram.doors if door.width)
    if request.like:
        yield "Raise 'strength'"
    doors = Counter(end for door in diagram.doors for end in door.between)
    yield f"Take a door from room '{max((room.id for room in diagram.rooms), key=doors.__getitem__)}'"
