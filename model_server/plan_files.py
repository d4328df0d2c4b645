"""Diagram files in, plan files out."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rich.progress import track

from model_server.console import messages
from model_server.errors import BadInput, Failure
from model_server.files import write_text
from model_server.floorplan.check import checked
from model_server.floorplan.diagram import Diagram
from model_server.floorplan.plan import MAX_PLAN_BYTES, BuildablePlan
from model_server.floorplan.reading import opened, parse
from model_server.floorplan.svg import draw_plan
from model_server.orders import Order


def generate_files(paths: list[Path], out: Path, count: int, seed: int, raw: bool, weights: Path, device: str) -> int:
    """Write the plans of every diagram that has any, and return the exit status."""
    diagrams: dict[Path, Diagram] = {}
    status = 0
    for path in dict.fromkeys(paths):
        try:
            with opened(path) as data:
                diagram = checked(parse(Diagram, data))
            _refuse_clashes(path, list(diagrams), paths, _targets(path, out, count))
            diagrams[path] = diagram
        except BadInput as refusal:
            messages.print(str(refusal))
            status = refusal.exit_status
    if not diagrams:
        return status

    from model_server.generate import Generator  # torch is slow to import, and refusals do not need it

    generator = Generator(weights, device)
    for path, diagram in track(
        diagrams.items(), "Drawing", console=messages, transient=True, disable=not messages.is_terminal
    ):
        outcome = generator.generate(Order(diagram=diagram, count=count, seed=seed, raw=raw))
        for target, plan in zip(_targets(path, out, count), outcome.plans, strict=False):
            write_text(target, json.dumps(plan.as_json(), ensure_ascii=False) + "\n")
            write_text(target.with_suffix(".svg"), draw_plan(plan))
            print(target)
        if outcome.message:
            messages.print(f"{path}: {outcome.message}")
            status = status or Failure.exit_status
    return status


def _targets(path: Path, out: Path, count: int) -> list[Path]:
    return [out / f"{path.stem}-{number}.json" for number in range(1, count + 1)]


def _refuse_clashes(path: Path, accepted: list[Path], given: list[Path], targets: list[Path]) -> None:
    for other in accepted:
        if other.stem.casefold() == path.stem.casefold():
            raise BadInput(f"{path}: its plans would overwrite those of {other}. Rename one of the two.")
    for target in filter(Path.exists, targets):
        if any(other.name == target.name and other.resolve() == target.resolve() for other in given):
            raise BadInput(f"{path}: one of its plans would overwrite the diagram {target}. Choose another --out.")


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
