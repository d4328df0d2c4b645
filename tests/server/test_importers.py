import csv
import json
import os
import pickle
import zipfile
from codecs import BOM_UTF8
from itertools import pairwise
from random import Random

import networkx as nx
import numpy as np
import pytest
import shapely
from shapely import MultiPolygon, affinity, box

from model_server.corpus.plan_folders import read_examples, read_plans
from model_server.errors import BadInput
from model_server.importers import swiss
from model_server.importers.importing import import_source
from tests.server.checks import assert_valid, shapes_of

# Inner faces, with walls 0.2 thick. The kitchen has no door.
LIVING, BEDROOM, KITCHEN = box(0.1, 0.1, 5.9, 4.9), box(6.1, 0.1, 9.9, 4.9), box(0.1, 5.1, 3.9, 7.9)
DOOR, FRONT_DOOR = box(5.9, 1, 6.1, 1.9), box(1, -0.1, 2, 0.1)


def imported(source, out):
    summary = import_source(source, out)
    plan, *_ = read_plans(out)
    assert_valid(plan, plan.diagram)
    areas = {name: shape.area for name, shape in shapes_of(plan).items()}
    assert areas == pytest.approx({"living_room_1": 30, "bedroom_1": 20, "kitchen_1": 12}, rel=0.03)
    links = {(*sorted(door.between), door.kind) for door in plan.doors}
    assert links == {
        ("bedroom_1", "living_room_1", "door"),
        ("living_room_1", "outside", "door"),
        ("kitchen_1", "living_room_1", "open"),
    }
    return summary


def resplan_flat(**changes):
    parts = {"living": [LIVING], "bedroom": [BEDROOM, BEDROOM], "kitchen": [KITCHEN], "door": [DOOR], "balcony": []}
    parts["inner"] = [box(0, 0, 10, 8)]
    flat = {key: affinity.scale(MultiPolygon(shapes), 20, 20, origin=(0, 0)) for key, shapes in parts.items()}
    front = affinity.scale(FRONT_DOOR, 20, 20, origin=(0, 0))
    return flat | {"front_door": front, "area": np.float64(80), "graph": nx.path_graph(2)} | changes


@pytest.mark.parametrize("name", ["ResPlan.pkl", "ResPlan.zip"])
def test_resplan(tmp_path, name):
    (tmp_path / "ResPlan.pkl").write_bytes(pickle.dumps([resplan_flat(), resplan_flat(area=None)]))
    with zipfile.ZipFile(tmp_path / "ResPlan.zip", "w") as archive:
        archive.write(tmp_path / "ResPlan.pkl", "ResPlan.pkl")
    summary = imported(tmp_path / name, tmp_path / "plans")
    assert summary == {"imported": 1, "dropped": 1, "because": {"it has no area, or lacks a part": 1}}


def test_a_pickle_runs_no_code(tmp_path):
    class MakesAFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    (tmp_path / "flats.pkl").write_bytes(pickle.dumps([MakesAFolder()]))
    with pytest.raises(BadInput, match="mkdir, which is not allowed"):
        import_source(tmp_path / "flats.pkl", tmp_path / "plans")
    assert not (tmp_path / "ran").exists()


SWISS_COLUMNS = {
    "version 3": "apartment_id site_id plan_id floor_id unit_usage entity_type entity_subtype geometry",
    "version 1": "apartment_id entity_subtype entity_type floor_id geometry site_id",
    "modified": " apartment_id site_id plan_id floor_id unit_usage entity_type entity_subtype geom roomtype",
}
SWISS_FLAT = [
    ("area", "ROOM", BEDROOM),
    ("area", "ROOM", LIVING),
    ("area", "KITCHEN", KITCHEN),
    ("opening", "DOOR", DOOR),
    ("separator", "WALL", DOOR),
    ("opening", "ENTRANCE_DOOR", FRONT_DOOR),
    ("opening", "ENTRANCE_DOOR", FRONT_DOOR),
]


def swiss_rows(entities, **cells):
    """A flat, turned and off the origin."""
    rows = []
    for kind, subtype, shape in entities:
        text = shapely.to_wkt(affinity.rotate(shape, 23, origin=(40, 9)))
        row = {"site_id": 7, "plan_id": 7, "floor_id": 1, "apartment_id": "a", "unit_usage": "RESIDENTIAL"}
        rows.append(row | {"entity_type": kind, "entity_subtype": subtype, "geometry": text, "geom": text} | cells)
    return rows


def swiss_file(path, rows, version="version 3", delimiter=","):
    with path.open("w", newline="", encoding="utf-8-sig") as file:
        writer = csv.DictWriter(file, SWISS_COLUMNS[version].split(" "), extrasaction="ignore", delimiter=delimiter)
        writer.writeheader()
        writer.writerows([{}, *rows])
    return path


@pytest.mark.parametrize(("version", "delimiter"), [("version 3", ";"), ("version 1", ","), ("modified", ",")])
def test_swiss_dwellings_in_each_spelling_and_any_order(tmp_path, version, delimiter):
    rows = swiss_rows(SWISS_FLAT) + swiss_rows(SWISS_FLAT, apartment_id="above", floor_id=2)
    because = {"it repeats another floor of its building": 1}
    if version != "version 1":
        rows += swiss_rows(SWISS_FLAT, apartment_id="shop", unit_usage="COMMERCIAL")
        because["it is not residential"] = 1
    Random(0).shuffle(rows)
    summary = imported(swiss_file(tmp_path / "geometries.csv", rows, version, delimiter), tmp_path / "plans")
    assert (summary["imported"], summary["because"]) == (1, because)


@pytest.mark.parametrize("title", ["", "sep=,\r\n", "Swiss Dwellings; exported today\r\n,,,\r\n"])
def test_a_swiss_file_as_a_spreadsheet_leaves_it_gives_the_same_flat(tmp_path, title):
    rows = swiss_rows(SWISS_FLAT)
    clean = list(swiss.read(swiss_file(tmp_path / "clean.csv", rows)))
    rows[0] |= {"site_id": 7.0, "floor_id": 1.0, "unit_usage": "Residental", "entity_subtype": " Room "}
    rows[1]["geometry"] = rows[1]["geometry"].replace(" ", "\N{NO-BREAK SPACE}")
    path = swiss_file(tmp_path / "saved.csv", rows)
    path.write_bytes(title.encode() + path.read_bytes().removeprefix(BOM_UTF8))
    assert list(swiss.read(path)) == clean


def test_a_csv_file_of_another_kind_is_refused_by_the_column_it_lacks(tmp_path):
    (path := tmp_path / "simulations.csv").write_text("site_id,floor_id,apartment_id,area_id\n1,2,a,3\n")
    with pytest.raises(BadInput, match="no column 'entity_type'"):
        import_source(path, tmp_path / "plans")


def test_swiss_doors_that_name_no_flat_join_the_rooms_they_touch(tmp_path):
    rows = swiss_rows(SWISS_FLAT[:3]) + swiss_rows(SWISS_FLAT[3:], apartment_id="")
    assert imported(swiss_file(tmp_path / "geometries.csv", rows, "version 1"), tmp_path / "plans")["dropped"] == 0


@pytest.mark.parametrize("damage", [{"entity_type": "aera"}, {"geometry": "POLYGON (("}])
def test_a_swiss_flat_with_a_damaged_row_is_dropped_whole(tmp_path, damage):
    rows = swiss_rows(SWISS_FLAT[:1], **damage) + swiss_rows(SWISS_FLAT[1:])
    (dropped,) = swiss.read(swiss_file(tmp_path / "geometries.csv", rows))
    assert "cannot be read" in str(dropped)


def test_swiss_floors_without_a_plan_id_are_all_kept_where_they_differ(tmp_path):
    rows = swiss_rows(SWISS_FLAT) + swiss_rows(SWISS_FLAT[1:], apartment_id="above", floor_id=2)
    dwellings = swiss.read(swiss_file(tmp_path / "geometries.csv", rows, "version 1"))
    assert [len(dwelling.rooms) for dwelling in dwellings] == [3, 2]


@pytest.mark.parametrize(
    ("subtypes", "types"),
    [
        (["ROOM", "ROOM", "KITCHEN"], ["living_room", "bedroom", "kitchen"]),
        (["ROOM", "LIVING_DINING", "KITCHEN"], ["bedroom", "living_room", "kitchen"]),
        (["BEDROOM", "ROOM", "KITCHEN"], ["bedroom", "living_room", "kitchen"]),
        (["ROOM", "ROOM", "BATHROOM"], ["bedroom", "bedroom", "bathroom"]),  # upstairs in a maisonette
    ],
)
def test_a_swiss_flat_that_marks_no_living_room_has_it_in_its_largest_room(tmp_path, subtypes, types):
    largest_first = [LIVING, BEDROOM, KITCHEN]
    rows = swiss_rows(("area", subtype, shape) for subtype, shape in zip(subtypes, largest_first, strict=True))
    (dwelling,) = swiss.read(swiss_file(tmp_path / "geometries.csv", rows))
    assert [kind for kind, _ in dwelling.rooms] == types


def test_house_gan_json_and_then_our_own_plans(tmp_path):
    loops = {1: LIVING, 3: BEDROOM, 2: KITCHEN, 17: DOOR, 15: FRONT_DOOR}
    edges, owners = [], []
    for number, (code, shape) in enumerate(loops.items()):
        points = (np.array(shape.exterior.coords) * 256 / 18 + 30).tolist()
        edges += [[*start, *end, code, 0] for start, end in pairwise(points)]
        owners += [[number]] * 4
    (tmp_path / "rplan").mkdir()
    (tmp_path / "rplan/0.json").write_text(json.dumps({"room_type": [*loops], "edges": edges, "ed_rm": owners}))
    (tmp_path / "rplan/1.json").write_text("{")
    assert imported(tmp_path / "rplan", tmp_path / "plans")["because"] == {"it is not a plan file": 1}

    imported(tmp_path / "plans", tmp_path / "again")
    assert (tmp_path / "again/0.json").read_text() == (tmp_path / "plans/0.json").read_text()
    ((conditioning, layout, outline),) = read_examples(tmp_path / "again")
    assert (len(conditioning.links), len(layout.rooms), len(outline)) == (3, 3, 6)
    with pytest.raises(BadInput, match="among their sources"):
        import_source(tmp_path / "plans", tmp_path / "plans")


def two_rooms(first=((0, 0), (4, 0), (4, 4), (0, 4)), door=((4, 1), (4, 2))):
    rooms = [{"id": "a", "polygon": first}, {"id": "b", "polygon": [[4, 0], [8, 0], [8, 4], [4, 4]]}]
    return {"rooms": [room | {"type": "room"} for room in rooms], "doors": [{"between": ["a", "b"], "segment": door}]}


def test_every_plan_that_is_imported_can_be_trained_on(tmp_path):
    plans = [
        two_rooms(door=[[3.7, 1], [3.7, 2]]),
        two_rooms() | {"windows": [{"room": "gone", "segment": [[0, 1], [0, 2]]}]},
        two_rooms(first=[[0, 0], [4, 4], [4, 0], [0, 4]]),
    ]
    (source := tmp_path / "plans.jsonl").write_text("\n".join(map(json.dumps, plans)))
    assert import_source(source, tmp_path / "plans")["because"] == {"the walls of one of its rooms cross": 1}
    assert len(read_examples(tmp_path / "plans")) == 2


def plan_folder(folder, **labels):
    """A plan of one room under each name, with that label."""
    folder.mkdir(exist_ok=True)
    for name, label in labels.items():
        room = {"id": "only", "type": "room", "label": label, "polygon": [[0, 0], [4, 0], [4, 4], [0, 4]]}
        (folder / f"{name}.json").write_text(json.dumps({"rooms": [room]}))
    return folder


def labels_in(folder):
    return {path.name: json.loads(path.read_bytes())["rooms"][0]["label"] for path in folder.glob("*.json*")}


def test_an_import_replaces_only_its_own_sources_unchanged_plans(tmp_path):
    out = plan_folder(tmp_path / "plans", Mine="the user's")
    first = plan_folder(tmp_path / "first", mine="a", shared="b", edited="c", gone="d")
    import_source(first, out)
    import_source(plan_folder(tmp_path / "second", shared="the second's"), out)

    plan_folder(out, edited="changed by hand")
    (first / "gone.json").unlink()
    import_source(plan_folder(first, shared="b, anew"), out)
    assert labels_in(out) == {
        "Mine.json": "the user's",
        "mine.2.json": "a",
        "shared.json": "b, anew",
        "shared.2.json": "the second's",
        "edited.json": "changed by hand",
        "edited.2.json": "c",
    }


def test_a_moved_source_doubles_no_plan_and_a_spoilt_one_takes_none_away(tmp_path):
    out = tmp_path / "plans"
    import_source(plan_folder(tmp_path / "here", one="a"), out)
    import_source(plan_folder(tmp_path / "there", one="a"), out)
    (tmp_path / "here/one.json").write_text("{")
    with pytest.raises(BadInput, match="no plan could be imported"):
        import_source(tmp_path / "here", out)
    assert labels_in(out) == {"one.json": "a"}
