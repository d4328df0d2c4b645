"""Swiss Dwellings: `geometries.csv`. Its rows are sorted into flats on disk, so memory stays small."""

import csv
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from itertools import chain, groupby
from pathlib import Path

import shapely

from model_server.errors import BadInput
from model_server.importers.survey import Dropped, Survey

COLUMNS = "site_id", "floor_id", "apartment_id", "plan_id", "entity_subtype", "geometry", "unit_usage", "entity_type"
NO_APARTMENT = "d41d8cd98f00b204e9800998ecf8427e"  # the hash of nothing
SUBTYPES = {
    "living_room": ("LIVING_ROOM", "LIVING_DINING"),
    "dining_room": ("DINING",),
    "kitchen": ("KITCHEN", "KITCHEN_DINING"),
    "bedroom": ("BEDROOM", "ROOM"),
    "bathroom": ("BATHROOM",),
    "corridor": ("CORRIDOR",),
    "storage": ("STOREROOM",),
    "balcony": ("BALCONY", "LOGGIA", "TERRACE"),
    "stairs": ("STAIRCASE",),
}
TYPES = {subtype: kind for kind, subtypes in SUBTYPES.items() for subtype in subtypes}
NOT_ROOMS = {"WINDOW", "SHAFT", "VOID", "OUTDOOR_VOID", "LIGHTWELL", "ELEVATOR"}


def read(path: Path) -> Iterator[Survey | Dropped]:
    with closing(sqlite3.connect("")) as database:  # an empty name is a temporary file
        database.execute("CREATE TABLE parts (site, floor, flat, plan, subtype, geometry)")
        database.executemany("INSERT INTO parts VALUES (?, ?, ?, ?, ?, ?)", _rows(path))
        floors: dict[tuple[str, str], str] = {}
        rows = database.execute("SELECT * FROM parts ORDER BY site, floor, flat, rowid")
        for (site, floor, flat, plan), parts in groupby(rows, lambda row: row[:4]):
            if floors.setdefault((site, plan), floor) != floor:
                yield Dropped("it repeats another floor of its building")
            else:
                yield _survey(f"swiss-{site}-{floor}-{flat}", [part[4:] for part in parts])


def _rows(path: Path) -> Iterator[list[str]]:
    csv.field_size_limit(2**24)
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            first = file.readline(2**16)
            rows = csv.reader(chain([first], file), delimiter=max(",;\t", key=first.count))
            header = [name.strip().lower() for name in next(rows, [])]
            if missing := [name for name in COLUMNS if name not in header]:
                raise BadInput(f"{path}: it has no column '{missing[0]}'. Give Swiss Dwellings' geometries.csv.")
            places = [header.index(name) for name in COLUMNS]
            for row in (row for row in rows if any(map(str.strip, row))):
                if len(row) != len(header):
                    raise BadInput(
                        f"{path}: line {rows.line_num} has {len(row)} of {len(header)} columns. Is it cut short?"
                    )
                site, floor, flat, plan, subtype, geometry, usage, kind = (row[place].strip() for place in places)
                lived_in = usage.upper() == "RESIDENTIAL" and flat not in ("", NO_APARTMENT)
                if lived_in and kind.lower() in ("area", "opening") and subtype.upper() not in NOT_ROOMS:
                    yield [site, floor, flat, plan, subtype.upper(), geometry]
    except (UnicodeDecodeError, csv.Error) as error:
        raise BadInput(f"{path}: this is not a CSV file in UTF-8 ({error}). Save it as one.") from error


def _survey(name: str, parts: list[tuple[str, str]]) -> Survey | Dropped:
    survey = Survey(name)
    for subtype, text in parts:
        if (shape := shapely.from_wkt(text, on_invalid="ignore")) is None:
            return Dropped("its geometry cannot be read")
        if subtype in ("DOOR", "ENTRANCE_DOOR"):
            (survey.doors if subtype == "DOOR" else survey.entrances).append(shape)
        else:
            survey.rooms.append((TYPES.get(subtype, "room"), shape))
    return survey
