import csv
import json
import os
import pickle
import zipfile
from itertools import pairwise

import networkx as nx
import numpy as np
import pytest
import shapely
from shapely import MultiPolygon, affinity, box

from model_server.corpus.plan_folders import read_examples, read_plans
from model_server.errors import BadInput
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


@pytest.mark.parametrize("delimiter", ",;")
def test_swiss_dwellings_turned_and_in_any_order(tmp_path, delimiter):
    parts = [("area", "LIVING_DINING", LIVING), ("area", "ROOM", BEDROOM), ("area", "KITCHEN", KITCHEN)]
    parts += [("opening", "DOOR", DOOR), ("separator", "WALL", DOOR), *[("opening", "ENTRANCE_DOOR", FRONT_DOOR)] * 2]
    flats = [("a", 1, "RESIDENTIAL"), ("b", 2, "RESIDENTIAL"), ("shop", 1, "COMMERCIAL")]
    with (tmp_path / "geometries.csv").open("w", newline="", encoding="utf-8-sig") as file:
        rows = csv.writer(file, delimiter=delimiter)
        header = "apartment_id floor_id unit_usage site_id plan_id entity_type entity_subtype geometry"
        rows.writerows([header.split(), [" "]])
        for kind, subtype, shape in parts:
            text = shapely.to_wkt(affinity.rotate(shape, 23, origin=(40, 9)))
            rows.writerows([*flat, 7, 7, kind, subtype, text] for flat in flats)
    summary = imported(tmp_path / "geometries.csv", tmp_path / "plans")
    assert (summary["imported"], summary["because"]) == (1, {"it repeats another floor of its building": 1})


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
