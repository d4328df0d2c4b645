import json
import random
from pathlib import Path

import bpy  # noqa: F401 (brings mathutils)
import pytest

from housediffusion_blender.catalog import room_types as catalog
from housediffusion_blender.catalog.definitions import CatalogError, keyword
from housediffusion_blender.catalog.finishes import FLOORS, srgb
from housediffusion_blender.catalog.room_types import ALIASES, BASES, ROOM_TYPES, find_type, room_types
from housediffusion_blender.catalog.settings import LOOKS, Settings
from housediffusion_blender.house.surfaces import finish_of, role_of, room_surface
from housediffusion_blender.plan.errors import HouseError
from tests.house.inspection import Model
from tests.house.sample_plans import flat, villa

FILES = list(Path(catalog.__file__).with_name("rooms").glob("*.json"))


def test_the_order_of_the_files_entries_means_nothing(tmp_path):
    for path in FILES:
        rows = list(json.loads(path.read_bytes()).items())
        random.Random(0).shuffle(rows)
        (tmp_path / path.name).write_text(json.dumps(dict(rows)))
    assert list(catalog._load(tmp_path).items()) == list(ROOM_TYPES.items())
    assert tuple(ROOM_TYPES)[:15] == BASES


def test_each_name_and_alias_means_one_type():
    names = [name for path in FILES for name in json.loads(path.read_bytes())]
    names += [alias for room_type in ROOM_TYPES.values() for alias in room_type.aliases]
    assert sorted(names) == sorted({*ROOM_TYPES, *ALIASES})
    assert [keyword(name) for name in names] == names


def test_every_type_can_be_typed_by_its_label_and_has_room_for_its_width():
    for room_type in ROOM_TYPES.values():
        assert find_type(room_type.label, ROOM_TYPES) is room_type
        assert room_type.min_width**2 <= room_type.typical_area


@pytest.mark.parametrize(
    ("typed", "name", "base"),
    [("Toilet", "wc", "bathroom"), (" lounge ", "living_room", "living_room"), ("Great-Hall", "great_hall", "room")],
)
def test_everyday_names_are_understood(typed, name, base):
    found = find_type(typed, ROOM_TYPES)
    assert (found.name, found.base) == (name, base)


def test_an_own_type_inherits_and_its_sizes_follow_its_area():
    types = room_types(
        {
            "Phone Booth": {"base": "study", "area": 2, "windows": False},
            "cell": {"base": "room", "area": 9},
            "office": {"base": "room"},
            "hall": {"base": "room", "area": 88, "colour": "#102030"},
        }
    )
    booth = types["phone_booth"]
    assert (booth.label, booth.area, booth.min_width, booth.needs_daylight) == ("Phone booth", (1, 4), 1, False)
    assert (types["cell"].windows, types["cell"].typical_area) == (False, 9)  # from the shipped cell
    assert types["office"].typical_area == ROOM_TYPES["room"].typical_area  # the shipped office is a study
    hall = find_type("Hall", types)  # no longer the alias
    assert (hall.area, hall.min_width, hall.hex_colour) == ((44, 176), 4, "#102030")
    assert ROOM_TYPES["cell"].typical_area == 6


@pytest.mark.parametrize(
    ("own", "cause"),
    [
        ({"kitchen": {"base": "room"}}, "'kitchen' is a base type"),
        ({"pit": {}}, "'pit' needs a 'base'"),
        ({"pit": {"base": "office"}}, "'base' should be one of: living_room"),
        ({"pit": {"base": "room", "color": "#ffffff"}}, "Did you mean 'colour'"),
        ({"pit": {"base": "room", "colour": "red"}}, "'colour' should be a colour"),
        ({"pit": {"base": "room", "area": float("nan")}}, "'area' should be a number"),
        ({"pit": {"base": "room", "area": True}}, "'area' should be a number"),
        ({"pit": {"base": "room", "area_range": [9, 4]}}, "within its 'area_range'"),
        ({"pit": {"base": "room"}, "PIT": {"base": "room"}}, "defined twice"),
        ({"pit": "room"}, "should be an object"),
        ({"a\0b": {"base": "room"}}, "printable"),
        (["pit"], "'types' should"),
    ],
)
def test_a_bad_definition_is_refused_by_name(own, cause):
    with pytest.raises(CatalogError, match=cause):
        room_types(own)


def test_every_surface_of_every_type_has_a_finish_in_every_look():
    own = room_types({"a b/c": {"base": "room", "colour": "#102030", "floor": "paving"}})
    for room_type in own.values():
        roles = {
            "massing": [room_surface("volume", room_type)],
            "blockout": [room_surface("floor", room_type)],
        }
        for look, (surface,) in roles.items():
            assert finish_of(role_of(look, surface)).colour == room_type.colour
        assert finish_of(role_of("finished", room_surface("floor", room_type))) == FLOORS[room_type.floor]
        assert all(finish_of(role_of(look, room_surface("wall", room_type))) for look in LOOKS)


def bedroom_as(diagram=None, **keys):
    plan = flat() | {"diagram": diagram}
    plan["rooms"][2] |= {"label": None, **keys}
    model = Model(plan, Settings(look="blockout"))
    (surface, _), *_ = model.parts["bed_floor"].shape.sheets
    return model.parts["room_bed"].properties, finish_of(role_of("blockout", surface)).colour


def test_a_room_of_an_own_type_is_built_with_its_definition_or_with_its_base_alone():
    diagram = {"types": {"pit": {"base": "storage", "label": "The Pit", "colour": "#102030"}}}
    marker, colour = bedroom_as(diagram, type="pit", base="storage")
    assert (marker["type"], marker["base"], marker["label"], colour) == ("pit", "storage", "The Pit", srgb("#102030"))
    marker, colour = bedroom_as(type="pit", base="storage")
    assert (marker["label"], colour) == ("Pit", ROOM_TYPES["storage"].colour)
    with pytest.raises(HouseError, match="Room 'bed' has the unknown type 'pit'"):
        bedroom_as(type="pit")


def test_an_own_type_sets_its_windows_its_floor_and_the_way_its_door_swings():
    plan = flat()
    plan["rooms"][2]["type"] = "showroom"
    plan["diagram"] = {
        "types": {"showroom": {"base": "bedroom", "window_height": 0.4, "floor": "paving", "traffic": 5}}
    }
    parts = Model(plan, Settings()).parts
    (surface, _), *_ = parts["bed_floor"].shape.sheets
    assert finish_of(role_of("finished", surface)) == FLOORS["paving"]
    assert parts["window_bed"].properties["height"] == pytest.approx(0.4 * 1.25)
    assert parts["door_living_bed_leaf"].properties["opens_into"] == "living"
    assert Model(flat(), Settings()).parts["door_living_bed_leaf"].properties["opens_into"] == "bed"


def test_any_type_on_the_stairs_base_holds_a_stair_and_any_on_an_open_air_base_has_no_ceiling():
    plan = villa()
    for room in plan["rooms"]:
        if room["type"] in ("stairs", "balcony"):
            room |= {"type": f"grand {room['type']}", "base": room["type"]}
    assert Model(plan, Settings()).parts.keys() == Model(villa(), Settings()).parts.keys()
