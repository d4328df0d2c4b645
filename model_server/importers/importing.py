"""Read a source by its kind, convert its dwellings on all cores, and count what is dropped."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import RootModel, ValidationError
from rich.progress import track

from model_server.console import messages
from model_server.corpus.plan_folders import json_files
from model_server.errors import BadInput
from model_server.files import write_text
from model_server.floorplan.plan import MAX_PLAN_BYTES, Plan
from model_server.floorplan.reading import documents_in, parse, validated
from model_server.importers import resplan, swiss
from model_server.importers.centre_lines import on_centre_lines
from model_server.importers.house_gan import HouseGan
from model_server.importers.survey import Dropped, Survey
from model_server.parallel import spread

Dwelling = Survey | tuple[str, Plan] | Dropped


def import_source(source: Path, out: Path) -> dict[str, Any]:
    if not source.exists():
        raise BadInput(f"{source}: there is no such file or folder.")
    if out.resolve().is_relative_to(source.resolve()):
        raise BadInput(f"{out}: the plans would be written among their sources. Choose another --out.")
    names, dropped = Counter[str](), Counter[str]()
    for result in track(spread(_converted, _dwellings(source)), "Importing", console=messages, transient=True):
        if isinstance(result, Dropped):
            dropped[str(result)] += 1
            continue
        name = re.sub(r"[^\w-]+", "_", result[0])[:60]
        names[name.casefold()] += 1
        repeat = names[name.casefold()]
        path = out / (f"{name}.json" if repeat == 1 else f"{name}.{repeat}.json")
        if path.exists() and path.samefile(source):
            raise BadInput(f"{source}: its plan would overwrite it. Choose another --out.")
        write_text(path, result[1])
    if not names:
        causes = "; ".join(f"{count} because {cause}" for cause, count in dropped.most_common(5))
        raise BadInput(
            f"{source}: no plan could be imported. " + (f"Dropped: {causes}." if causes else "It holds none.")
        )
    return {"imported": names.total(), "dropped": dropped.total(), "because": dict(dropped.most_common())}


def _dwellings(source: Path) -> Iterator[Dwelling]:
    suffix = "" if source.is_dir() else source.suffix.lower()
    if suffix in (".pkl", ".zip"):
        return resplan.read(source)
    if suffix == ".csv":
        return swiss.read(source)
    if suffix not in ("", ".json", ".jsonl"):
        raise BadInput(f"{source}: give a .pkl, .zip, .csv, .json or .jsonl file, or a folder of .json files.")
    return _from_json(json_files(source) if source.is_dir() else [source])


def _from_json(paths: list[Path]) -> Iterator[Dwelling]:
    for path in paths:
        for number, data in enumerate(documents_in(path, MAX_PLAN_BYTES), 1):
            try:
                fields = parse(RootModel[dict[str, Any]], data).root
                name = (
                    str(fields.get("name") or f"{path.stem}-{number}") if path.suffix.lower() == ".jsonl" else path.stem
                )
                yield validated(HouseGan, fields).survey(name) if "ed_rm" in fields else (name, validated(Plan, fields))
            except BadInput as refusal:
                messages.print(f"{path}: {refusal}")
                yield Dropped("it is not a plan file")


def _converted(dwelling: Dwelling) -> tuple[str, str] | Dropped:
    if isinstance(dwelling, Dropped):
        return dwelling
    try:
        if isinstance(dwelling, Survey):
            rooms, doors = dwelling.connected()
            dwelling = dwelling.name, Plan(rooms=rooms, doors=doors)
        return dwelling[0], json.dumps(on_centre_lines(dwelling[1]).as_json(), ensure_ascii=False) + "\n"
    except ValidationError:
        return Dropped("it is larger than a plan may be")
    except Dropped as dropped:
        return dropped
