"""Diagram files in, plan files out."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rich.progress import Progress

from model_server.cli import batches
from model_server.console import messages
from model_server.errors import BadInput, Failure, explained
from model_server.files import write_text
from model_server.floorplan.check import checked, notes
from model_server.floorplan.diagram import Diagram
from model_server.floorplan.plan import MAX_PLAN_BYTES, BuildablePlan
from model_server.floorplan.reading import opened, parse
from model_server.outputs import SET_ASIDE, Outputs
from model_server.pipeline.requests import Request


@dataclass
class DiagramFile:
    """A diagram file on its way to plan files."""

    path: Path
    outputs: Outputs | None = None
    diagram: Diagram | None = None
    status: int = 0
    stopped: bool = False
    plans_written: int = 0
    has_set_aside: bool = False

    def fail(self, message: str, status: int = Failure.exit_status) -> None:
        """Only its first failure is told."""
        if not self.status:
            messages.print(message if message.startswith(f"{self.path}: ") else f"{self.path}: {message}")
            self.status = status

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """An error in the block stops this diagram, and no other."""
        try:
            yield
        except Exception as error:
            self.stopped = True
            self.fail(explained(error), error.exit_status if isinstance(error, Failure) else Failure.exit_status)

    def read(self, out: Path, count: int) -> None:
        """Read the diagram, and see that no file is in the way of its plans."""
        self.outputs = Outputs(out, self.path.stem, self.path)
        try:
            with opened(self.path) as data:
                self.diagram = checked(parse(Diagram, data))
        except Exception:
            self.set_aside()
            raise
        self.outputs.check(name for number in range(1, count + 1) for name in batches.file_names(self.path, number))
        for note in notes(self.diagram):
            messages.print(f"{self.path}: {note.message}")

    def set_aside(self) -> None:
        """Rename its earlier plans, so that they cannot pass for this run's."""
        assert self.outputs
        self.has_set_aside = bool(self.outputs.set_aside())

    def write(self, drawn: batches.BatchFiles) -> list[Path]:
        """Write a batch's files, and return its plans' paths."""
        assert self.outputs
        plans = []
        with self.guarded():
            for name, text in drawn.files.items():
                path = self.outputs.write(name, text)
                if path.suffix == ".json":
                    plans.append(path)
            if plans:
                self.outputs.drop_set_aside()
        if drawn.message:
            self.fail(drawn.message)
        self.plans_written += len(plans)
        self.stopped = self.stopped or not plans
        return plans


def generate_files(
    paths: list[Path], out: Path, count: int, weights: Path, device: str | None, furnish: bool = False, **keys: Any
) -> int:
    """Write the plans of every diagram that has any, and return the exit status. `keys` are those of a `Request`."""
    files = _read(paths, out, count)
    readable = {file.path: file for file in files if not file.stopped}
    for file in readable.values():
        with file.guarded():
            file.set_aside()
    try:
        if readable:
            _draw(readable, count, weights, device, furnish, keys)
    finally:
        for file in files:
            if file.has_set_aside and not file.plans_written:
                messages.print(f"{file.path}: the names of its earlier plans in {out} now end in {SET_ASIDE}.")
    return max(file.status for file in files)


def _read(paths: list[Path], out: Path, count: int) -> list[DiagramFile]:
    files = [DiagramFile(path) for path in dict.fromkeys(paths)]
    by_name: dict[str, Path] = {}
    for file in files:
        with file.guarded():
            name = file.path.stem.casefold()  # as on Windows and macOS
            if name in by_name:
                raise BadInput(f"its plans would overwrite those of {by_name[name]}. Rename one of the two.")
            file.read(out, count)
            by_name[name] = file.path
    return files


def _draw(
    files: dict[Path, DiagramFile], count: int, weights: Path, device: str | None, furnish: bool, keys: dict[str, Any]
) -> None:
    bulk = batches.is_bulk(count)
    device = device or ("auto" if bulk else "cpu")
    # Bad weights, or a device that is not there, end the run here, and a GPU has its trial.
    tried_device = batches.loaded(weights, device).model.device.type

    def to_draw(device: str) -> Iterator[batches.BatchRequest]:
        for file in files.values():
            for number, size in enumerate(batches.batch_sizes(count)):
                if file.stopped or not file.diagram:
                    break
                request = Request(diagram=file.diagram, count=size, batch=number, **keys)
                yield batches.BatchRequest(file.path, request, weights, device, furnish)

    if bulk:
        results = batches.draw_on_all_cores(to_draw(tried_device), tried_device)
    else:
        results = map(batches.draw, to_draw(device))
    with Progress(console=messages, transient=True, disable=not messages.is_terminal) as progress:
        task = progress.add_task("Drawing", total=count * len(files))
        for drawn in results:
            for plan in files[drawn.path].write(drawn):
                print(plan)
                progress.advance(task)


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
