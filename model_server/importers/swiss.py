"""Swiss Dwellings: `geometries.csv` of any version, or Modified Swiss Dwellings' CSV.

The rows are sorted into flats on disk, so memory stays small.
"""

import csv
import hashlib
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby
from pathlib import Path
from typing import NamedTuple, TextIO

import shapely

from housediffusion_blender.catalog.definitions import keyword
from model_server.errors import BadInput
from model_server.importers.dwelling import Dropped, Dwelling

NEEDED_COLUMNS = ("site_id", "floor_id", "apartment_id", "entity_type", "entity_subtype", "geometry")
OTHER_SPELLINGS = {"geom": "geometry"}  # Modified Swiss Dwellings'
DELIMITERS = ",;\t"
LONGEST_HEADER = 2**16
MOST_TITLE_LINES = 20  # above the header
LONGEST_FIELD = 2**24
NO_APARTMENT = "d41d8cd98f00b204e9800998ecf8427e"  # the hash of nothing
RESIDENTIAL = "residential"

ANY_LIVING_SPACE = "ROOM"
SUBTYPES = {
    "living_room": ("LIVING_ROOM", "LIVING_DINING"),
    "dining_room": ("DINING",),
    "kitchen": ("KITCHEN", "KITCHEN_DINING"),
    "bedroom": ("BEDROOM", ANY_LIVING_SPACE),
    "bathroom": ("BATHROOM",),
    "corridor": ("CORRIDOR",),
    "storage": ("STOREROOM",),
    "balcony": ("BALCONY", "LOGGIA", "TERRACE"),
    "stairs": ("STAIRCASE",),
}
TYPES = {subtype: kind for kind, subtypes in SUBTYPES.items() for subtype in subtypes}
NOT_ROOMS = {"SHAFT", "VOID", "OUTDOOR_VOID", "LIGHTWELL", "ELEVATOR"}
NEITHER_ROOM_NOR_DOOR = {"separator", "feature"}
DOORS = {"DOOR", "ENTRANCE_DOOR"}


class Header(NamedTuple):
    columns: list[str]
    delimiter: str
    line: int


class Entity(NamedTuple):
    """A room or a door: one row of the file."""

    site: str
    floor: str
    flat: str  # empty for a door that names none
    plan: str  # floors that are alike share it; version 1 has none
    subtype: str
    geometry: str
    is_residential: bool


def read(path: Path) -> Iterator[Dwelling | Dropped]:
    """Each floor of each flat. Of the floors of a site that are alike, one is kept."""
    with closing(sqlite3.connect("")) as database:  # an empty name is a temporary file
        database.execute(f"CREATE TABLE entities ({', '.join(Entity._fields)})")
        database.executemany("INSERT INTO entities VALUES (?, ?, ?, ?, ?, ?, ?)", _entities(path))
        entities = map(Entity._make, database.execute("SELECT * FROM entities ORDER BY site, floor, flat, rowid"))
        for _, of_site in groupby(entities, lambda entity: entity.site):
            first_floors: dict[str, str] = {}
            for floor, of_floor in groupby(of_site, lambda entity: entity.floor):
                for flat in _flats(of_floor):
                    if not any(entity.is_residential for entity in flat if entity.flat):
                        yield Dropped("it is not residential")
                    elif first_floors.setdefault(flat[0].plan or _rooms_hash(flat), floor) == floor:
                        yield _dwelling(flat)
                    else:
                        yield Dropped("it repeats another floor of its building")


def _flats(floor: Iterator[Entity]) -> Iterator[list[Entity]]:
    """Doors that name no flat go to every flat of the floor. Only those that touch its rooms will count."""
    flats = defaultdict(list)
    for entity in floor:
        flats[entity.flat].append(entity)
    loose_doors = flats.pop("", [])
    return (flat + loose_doors for flat in flats.values())


def _rooms_hash(flat: list[Entity]) -> str:
    """A site has one frame of coordinates, so a flat that is repeated above has the same numbers."""
    rooms = sorted(entity.geometry for entity in flat if entity.subtype not in DOORS)
    return hashlib.sha256("".join(rooms).encode()).hexdigest()


def _entities(path: Path) -> Iterator[Entity]:
    """The rooms and doors of the flats."""
    for row in _rows(path):
        kind = row["entity_type"].lower()
        if kind in NEITHER_ROOM_NOR_DOOR:
            continue
        entity = Entity(
            site=_id(row["site_id"]),
            floor=_id(row["floor_id"]),
            flat="" if row["apartment_id"] == NO_APARTMENT else row["apartment_id"],
            plan=_id(row.get("plan_id", "")),
            subtype=keyword(row["entity_subtype"]).upper(),
            geometry=" ".join(row["geometry"].split()),
            is_residential=keyword(row.get("unit_usage", RESIDENTIAL)) == RESIDENTIAL,  # version 1 has only flats
        )
        is_room = kind == "area" and entity.subtype not in NOT_ROOMS
        is_door = kind == "opening" and entity.subtype in DOORS
        if is_door or (is_room and entity.flat):
            yield entity
        elif entity.flat and kind not in ("area", "opening"):  # it may be a room, so its flat must not pass as whole
            yield entity._replace(geometry="")


def _id(cell: str) -> str:
    """pandas writes 12 as 12.0 in a column that has gaps."""
    return cell.removesuffix(".0")


def _rows(path: Path) -> Iterator[dict[str, str]]:
    """Each row's cells by column."""
    csv.field_size_limit(LONGEST_FIELD)
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            header = _read_header(file)
            rows = csv.reader(file, delimiter=header.delimiter)
            for row in rows:
                cells = [cell.strip() for cell in row]
                if not any(cells):
                    continue
                if len(cells) != len(header.columns):
                    place = f"{path}: line {header.line + rows.line_num}"
                    raise BadInput(f"{place} has {len(cells)} of {len(header.columns)} columns. Is it cut short?")
                yield dict(zip(header.columns, cells, strict=True))
    except (UnicodeDecodeError, csv.Error) as error:
        raise BadInput(f"{path}: this is not a CSV file in UTF-8 ({error}). Save it as one.") from error


def _read_header(file: TextIO) -> Header:
    """Read up to the line that names the columns."""
    fewest_missing = list(NEEDED_COLUMNS)
    for number in range(1, MOST_TITLE_LINES + 2):
        line = file.readline(LONGEST_HEADER)
        delimiter = max(DELIMITERS, key=line.count)
        names = (keyword(name) for name in next(csv.reader([line], delimiter=delimiter), []))
        columns = [OTHER_SPELLINGS.get(name, name) for name in names]
        missing = [name for name in NEEDED_COLUMNS if name not in columns]
        if not missing:
            return Header(columns, delimiter, number)
        fewest_missing = min(fewest_missing, missing, key=len)
    raise BadInput(f"{file.name}: it has no column '{fewest_missing[0]}'. Give Swiss Dwellings' geometries.csv.")


def _dwelling(flat: list[Entity]) -> Dwelling | Dropped:
    dwelling = Dwelling(f"swiss-{flat[0].site}-{flat[0].floor}-{flat[0].flat}")
    living_spaces = []  # by their place among the rooms
    for entity in flat:
        shape = shapely.from_wkt(entity.geometry, on_invalid="ignore")
        if shape is None:
            return Dropped("one of its rows has a geometry or an entity_type that cannot be read")
        if entity.subtype == "DOOR":
            dwelling.doors.append(shape)
        elif entity.subtype == "ENTRANCE_DOOR":
            dwelling.entrances.append(shape)
        else:
            if entity.subtype == ANY_LIVING_SPACE:
                living_spaces.append(len(dwelling.rooms))
            dwelling.rooms.append((TYPES.get(entity.subtype, "room"), shape))
    _choose_living_room(dwelling, living_spaces)
    return dwelling


def _choose_living_room(dwelling: Dwelling, living_spaces: list[int]) -> None:
    """Most flats mark none, so it is taken to be their largest living space.

    A floor with neither a kitchen nor an entrance is the bedroom floor of a maisonette, and needs none.
    """
    types = {kind for kind, _ in dwelling.rooms}
    is_main_floor = "kitchen" in types or bool(dwelling.entrances)
    if living_spaces and is_main_floor and "living_room" not in types:
        largest = max(living_spaces, key=lambda room: dwelling.rooms[room][1].area)
        dwelling.rooms[largest] = ("living_room", dwelling.rooms[largest][1])
