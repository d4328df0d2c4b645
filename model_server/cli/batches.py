"""Drawing the plans of diagram files, a batch at a time, here or in a worker process."""

import json
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from model_server.errors import explained
from model_server.floorplan.furniture import furnisher
from model_server.floorplan.svg import draw_plan
from model_server.limits import MAX_COUNT
from model_server.parallel import CRASHED, MOST_WORKERS, spread
from model_server.pipeline.requests import Request

if TYPE_CHECKING:
    from model_server.pipeline.generate import Generator

BULK_BATCH = 16
GPU_WORKERS = 4  # each holds a copy of the model there


class BatchRequest(NamedTuple):
    """Some of the plans of one diagram file."""

    path: Path
    request: Request
    weights: Path
    device: str
    furnish: bool = False  # the drawings


class BatchFiles(NamedTuple):
    """What a batch gave."""

    path: Path
    files: dict[str, str]  # names and texts
    message: str | None  # what went wrong


def is_bulk(count: int) -> bool:
    """Whether so many plans are more than one job draws."""
    return count > MAX_COUNT


def batch_sizes(count: int) -> Iterator[int]:
    size = BULK_BATCH if is_bulk(count) else count
    return (min(size, count - done) for done in range(0, count, size))


def file_names(diagram: Path, number: int, closest: bool = False) -> tuple[str, str]:
    """Of a plan and of its drawing."""
    stem = f"{diagram.stem}-{number}.closest" if closest else f"{diagram.stem}-{number}"
    return f"{stem}.json", f"{stem}.svg"


@cache
def loaded(weights: Path, device: str) -> "Generator":
    """This process's generator."""
    from model_server.pipeline.generate import Generator  # torch is slow to import, and refusals do not need it

    return Generator(weights, device)


def draw_on_all_cores(batches: Iterable[BatchRequest], device: str) -> Iterator[BatchFiles]:
    workers = MOST_WORKERS if device == "cpu" else GPU_WORKERS
    return spread(draw, batches, workers, on_crash=lambda batch: BatchFiles(batch.path, {}, CRASHED))


def draw(batch: BatchRequest) -> BatchFiles:
    """Whatever goes wrong is this batch's message, so that it stops no other."""
    try:
        outcome = loaded(batch.weights, batch.device).generate(batch.request)
    except Exception as error:
        return BatchFiles(batch.path, {}, explained(error))
    files, message = {}, outcome.message
    if message and batch.request.diagram.has_controls() and not batch.request.closest:
        message += " With --closest, the plans that come nearest are written too."
    for number, plan in enumerate([*outcome.plans, *outcome.closest], batch.request.batch * BULK_BATCH + 1):
        plan_name, drawing_name = file_names(batch.path, number, closest=bool(plan.misses))
        try:
            files[plan_name] = json.dumps(plan.as_json(), ensure_ascii=False) + "\n"
            files[drawing_name] = draw_plan(plan, furnisher(plan) if batch.furnish else None)
        except Exception as error:
            message = f"Plan {number} could not be drawn. {explained(error)}"
    return BatchFiles(batch.path, files, message)
