"""Read a source by its kind, convert its dwellings on all cores, and count what is dropped."""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import RootModel, ValidationError
from rich.progress import track

from model_server.console import messages
from model_server.corpus.plan_folders import json_files
from model_server.errors import BadInput
from model_server.floorplan.plan import MAX_PLAN_BYTES, Plan
from model_server.floorplan.reading import documents_in, parse, validated
from model_server.importers import resplan, swiss
from model_server.importers.centre_lines import on_centre_lines
from model_server.importers.destination import Destination
from model_server.importers.dwelling import Dropped, Dwelling
from model_server.importers.house_gan import HouseGan
from model_server.parallel import spread

SHOWN_CAUSES = 5


class NamedPlan(NamedTuple):
    name: str
    plan: Plan


Entry = Dwelling | NamedPlan | Dropped  # one of the things that a source holds


def import_source(source: Path, out: Path) -> dict[str, Any]:
    """Write a plan file into `out` for each dwelling, and say how many were dropped and why."""
    if not source.exists():
        raise BadInput(f"{source}: there is no such file or folder.")
    if out.resolve().is_relative_to(source.resolve()):
        raise BadInput(f"{out}: the plans would be written among their sources. Choose another --out.")
    destination = Destination(out, source)
    imported = 0
    dropped = Counter[str]()
    for result in track(spread(_converted, _entries(source)), "Importing", console=messages, transient=True):
        if isinstance(result, Dropped):
            dropped[str(result)] += 1
        else:
            destination.write(*result)
            imported += 1
    if not imported:
        causes = "; ".join(f"{count} because {cause}" for cause, count in dropped.most_common(SHOWN_CAUSES))
        detail = f"Dropped: {causes}." if causes else "It holds none."
        raise BadInput(f"{source}: no plan could be imported. {detail}")
    destination.finish()
    return {"imported": imported, "dropped": dropped.total(), "because": dict(dropped.most_common())}


def _entries(source: Path) -> Iterator[Entry]:
    if source.is_dir():
        return (entry for path in json_files(source) for entry in _json_entries(path))
    readers = {
        ".pkl": resplan.read,
        ".zip": resplan.read,
        ".csv": swiss.read,
        ".json": _json_entries,
        ".jsonl": _json_entries,
        "": _json_entries,
    }
    if source.suffix.lower() not in readers:
        raise BadInput(f"{source}: give a .pkl, .zip, .csv, .json or .jsonl file, or a folder of .json files.")
    return readers[source.suffix.lower()](source)


def _json_entries(path: Path) -> Iterator[Entry]:
    """Our own plans or House-GAN++'s: one in a file, or one a line."""
    one_a_line = path.suffix.lower() == ".jsonl"
    for number, data in enumerate(documents_in(path, MAX_PLAN_BYTES), 1):
        try:
            fields = parse(RootModel[dict[str, Any]], data).root
            name = str(fields.get("name") or f"{path.stem}-{number}") if one_a_line else path.stem
            if "ed_rm" in fields:
                yield validated(HouseGan, fields).dwelling(name)
            else:
                yield NamedPlan(name, validated(Plan, fields))
        except BadInput as refusal:
            place = f"{path}, plan {number}" if one_a_line else path
            messages.print(f"{place}: {refusal}")
            yield Dropped("it is not a plan file")


def _converted(entry: Entry) -> tuple[str, str] | Dropped:
    """The name and the text of its plan file."""
    if isinstance(entry, Dropped):
        return entry
    try:
        plan = on_centre_lines(entry.as_plan() if isinstance(entry, Dwelling) else entry.plan)
    except ValidationError:
        return Dropped("it is larger than a plan may be")
    except Dropped as dropped:
        if isinstance(entry, NamedPlan) and dropped.__cause__:  # the user can put their own plan right
            messages.print(f"{entry.name}: {dropped.__cause__}")
        return dropped
    return entry.name, json.dumps(plan.as_json(), ensure_ascii=False) + "\n"
