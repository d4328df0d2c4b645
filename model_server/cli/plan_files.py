"""Diagram files in, plan files out."""

import json
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from rich.progress import Progress

from model_server.console import messages
from model_server.errors import BadInput, Failure
from model_server.files import write_text
from model_server.floorplan.check import checked
from model_server.floorplan.diagram import Diagram
from model_server.floorplan.plan import MAX_PLAN_BYTES, BuildablePlan
from model_server.floorplan.reading import opened, parse
from model_server.floorplan.svg import draw_plan
from model_server.limits import MAX_COUNT
from model_server.parallel import spread
from model_server.pipeline.requests import Request

if TYPE_CHECKING:
    from model_server.pipeline.generate import Generator

BULK_BATCH = 16
GPU_WORKERS = 4  # each holds a copy of the model there


class Share(NamedTuple):
    """Some of the plans of one diagram file."""

    path: Path
    request: Request
    out: Path
    weights: Path
    device: str


def generate_files(paths: list[Path], out: Path, count: int, seed: int, raw: bool, weights: Path, device: str) -> int:
    """Write the plans of every diagram that has any, and return the exit status."""
    diagrams: dict[Path, Diagram] = {}
    status = 0
    for path in dict.fromkeys(paths):
        try:
            with opened(path) as data:
                diagram = checked(parse(Diagram, data))
            _refuse_clashes(path, list(diagrams), paths, out, count)
            diagrams[path] = diagram
        except BadInput as refusal:
            messages.print(str(refusal))
            status = refusal.exit_status
    if not diagrams:
        return status

    size, stopped = BULK_BATCH if count > MAX_COUNT else count, set[Path]()
    shares = (
        Share(
            path,
            Request(diagram=diagram, count=min(size, count - done), seed=seed, batch=batch, raw=raw),
            out,
            weights,
            device,
        )
        for path, diagram in diagrams.items()
        for batch, done in enumerate(range(0, count, size))
        if path not in stopped
    )
    results = map(_write, shares) if count <= MAX_COUNT else spread(_write_on_one_core, shares, _most_workers(device))
    with Progress(console=messages, transient=True, disable=not messages.is_terminal) as progress:
        task = progress.add_task("Drawing", total=count * len(diagrams))
        for path, written, message in results:
            progress.advance(task, len(written))
            sys.stdout.writelines(f"{target}\n" for target in written)
            if message and path not in stopped:
                messages.print(f"{path}: {message}")
                status = status or Failure.exit_status
            stopped.update([] if written else [path])
    return status


@cache
def _generator(weights: Path, device: str) -> "Generator":
    from model_server.pipeline.generate import Generator  # torch is slow to import, and refusals do not need it

    return Generator(weights, device)


def _most_workers(device: str) -> int | None:
    from model_server.diffusion.devices import choose_device

    return None if choose_device(device).type == "cpu" else GPU_WORKERS


def _write(share: Share) -> tuple[Path, list[Path], str | None]:
    outcome, written = _generator(share.weights, share.device).generate(share.request), []
    for number, plan in enumerate(outcome.plans, share.request.batch * BULK_BATCH + 1):
        written.append(target := share.out / f"{share.path.stem}-{number}.json")
        write_text(target, json.dumps(plan.as_json(), ensure_ascii=False) + "\n")
        write_text(target.with_suffix(".svg"), draw_plan(plan))
    return share.path, written, outcome.message


def _write_on_one_core(share: Share) -> tuple[Path, list[Path], str | None]:
    import torch

    torch.set_num_threads(1)
    return _write(share)


def _refuse_clashes(path: Path, accepted: list[Path], given: list[Path], out: Path, count: int) -> None:
    for other in accepted:
        if other.stem.casefold() == path.stem.casefold():
            raise BadInput(f"{path}: its plans would overwrite those of {other}. Rename one of the two.")
    for other in given:
        number = other.stem.rpartition("-")[2]
        if number.isdecimal() and 1 <= int(number) <= count:
            target = out / f"{path.stem}-{int(number)}.json"
            if target.exists() and other.exists() and target.samefile(other):
                raise BadInput(f"{path}: one of its plans would overwrite the diagram {other}. Choose another --out.")


@contextmanager
def clean_plan(path: Path) -> Iterator[Path]:
    """A checked copy of a plan file, in the exact spelling that the builder reads."""
    with opened(path, MAX_PLAN_BYTES) as data:
        plan = parse(BuildablePlan, data)
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, path.name)
        write_text(copy, json.dumps(plan.as_json()))
        try:
            yield copy
        except Failure as failure:
            raise type(failure)(str(failure).replace(str(copy), str(path))) from failure
