"""What is asked of the pipeline, and what comes back."""

from collections import Counter
from typing import NamedTuple

from pydantic import Field

from model_server.floorplan.diagram import Authored, Diagram, Whole
from model_server.floorplan.plan import Plan
from model_server.limits import MAX_COUNT, MAX_SEED
from model_server.repair.mending import Unmended


class Order(Authored):
    diagram: Diagram
    count: Whole = Field(default=4, ge=1, le=MAX_COUNT)
    seed: Whole = Field(default=0, ge=0, le=MAX_SEED)
    raw: bool = Field(default=False, description="Return the first samples, unrepaired and unranked.")
    trace: bool = Field(default=False, description="Keep every denoising step in source.trace.")


class Outcome(NamedTuple):
    plans: list[Plan]
    message: str | None = None  # why there are fewer than were asked for
    samples: int = 0


def shortfall(order: Order, found: int, drawn: int, failures: Counter[Unmended]) -> str:
    """Say what stood in the way most often."""
    missed = [failure for failure, _ in failures.most_common() if failure.reason not in ("shape", "doors")]
    if missed:
        reason, room = missed[0]
        cure = f"Loosen '{reason}'" + ("" if room is None else f" on room '{order.diagram.rooms[room].id}'")
    else:
        brief = order.diagram.brief()
        doors = brief.door_counts()
        cure = f"Take a door from room '{order.diagram.rooms[doors.index(max(doors))].id}'"
        cure += ", loosen the controls" * any(
            value is not None and len(value) for value in vars(brief.controls).values()
        )
    return f"Found {found} of {order.count} valid plans in {drawn} samples. {cure}, or try another seed."
