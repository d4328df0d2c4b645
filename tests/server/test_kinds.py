"""Kinds of building, and the diagrams that are invented for them."""

import json
from random import Random

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from housediffusion_blender.catalog.definitions import CatalogError
from housediffusion_blender.catalog.kinds import KINDS
from housediffusion_blender.catalog.kinds.inventing import Misfit, invent
from housediffusion_blender.catalog.kinds.reading import kind_from, read_kind
from housediffusion_blender.catalog.room_types import BASES
from housediffusion_blender.catalog.settlements import SETTLEMENTS
from housediffusion_blender.catalog.styles import STYLES
from model_server.cli.app import app
from model_server.corpus.programmes import storey_of
from model_server.errors import BadInput
from model_server.floorplan.check import checked
from model_server.floorplan.diagram import Diagram
from model_server.pipeline.requests import Request

CHAPEL = {
    "label": "Wayside chapel",
    "types": {"vestry": {"base": "study"}},
    "areas": {"vestry": [6, 12]},
    "ground": [
        {"type": "chapel", "off": "outside", "through": {"vestibule": 0.5}},
        {"type": "vestry", "off": "chapel", "count": [1, 2], "rooms": [{"type": "closet", "odds": 0.5}]},
    ],
}


def accepted(document):
    return checked(Diagram.model_validate(document))


def box(width, depth):
    return [(0, 0), (width, 0), (width, depth), (0, depth)]


@settings(max_examples=120)
@given(
    st.sampled_from(sorted(KINDS)), st.integers(0, 10**6), st.none() | st.floats(0, 1), st.none() | st.integers(1, 4)
)
def test_any_kind_size_and_height_gives_a_diagram_that_the_server_accepts(kind, seed, size, storeys):
    diagram = accepted(invent(kind, seed, size, storeys))
    assert "outside" in diagram.doors[0].between
    assert storeys in (None, max(room.storey for room in diagram.rooms) + 1)
    for room, room_type in diagram.room_types().items():
        if room_type.base == "garage":
            assert {"outside", room} in [set(door.between) for door in diagram.doors]


@pytest.mark.parametrize("kind", KINDS)
def test_seeds_differ_and_a_large_building_has_more_floor(kind):
    def floor(size):
        diagrams = [Diagram.model_validate(invent(kind, seed, size, 2)) for seed in range(5)]
        return sum(room_type.typical_area for each in diagrams for room_type in each.room_types().values())

    assert invent(kind, 3) == invent(kind, 3)
    assert len({json.dumps(invent(kind, seed)["doors"]) for seed in range(10)}) >= 9
    assert floor(1) > 1.3 * floor(0)


def test_every_key_can_be_fetched_before_its_door():
    locked_doors = 0
    for seed in range(40):
        diagram = Diagram.model_validate(invent("dungeon", seed))
        locked_doors += sum(bool(door.key) for door in diagram.doors)
        keys = set()
        for _ in diagram.doors:
            ways = [door.between for door in diagram.doors if door.key in {None, *keys} and door.kind != "overlook"]
            reached = nx.node_connected_component(nx.Graph(ways), "outside")
            keys = {key for room in diagram.rooms if room.id in reached for key in room.keys or ()}
        assert len(reached) == len(diagram.rooms) + 1
    assert locked_doors > 20


def test_a_footprint_sets_the_size_or_is_refused():
    small, large = (accepted(invent("office", 1, storeys=1, footprint=box(width, 12))) for width in (11, 30))
    assert len(large.rooms) > len(small.rooms)
    with pytest.raises(Misfit, match="12 m² is too small for the kind 'office'"):
        invent("office", footprint=box(3, 4))
    with pytest.raises(Misfit, match="too large for the kind 'cottage'"):
        invent("cottage", footprint=box(40, 40))


@pytest.mark.parametrize("kind", ["cottage", "shop", "tavern", "police_station"])
def test_the_model_draws_it(generator, kind):
    (plan,) = generator.generate(Request(diagram=accepted(invent(kind, 2, size=0.3)), count=1)).plans
    assert plan.source.method == "model"


@pytest.mark.parametrize("kind", KINDS)
def test_the_corpus_takes_its_storeys_as_programmes(kind):
    rng = Random(0)
    for programme in (storey_of(kind, rng) for _ in range(5)):
        assert set(programme.conditioning.types) <= set(BASES)
        joined = [{link.a, link.b} for link in programme.conditioning.links]
        assert all(parent < room and {parent, room} in joined for room, parent in enumerate(programme.parents) if room)


def test_shipped_kinds_and_settlements_name_only_what_is_shipped():
    assert all(kind.styles and kind.styles.keys() <= STYLES.keys() for kind in KINDS.values())
    assert all(
        each.kinds.keys() <= KINDS.keys() and each.styles.keys() <= STYLES.keys() for each in SETTLEMENTS.values()
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_designers_own_kind_is_read_however_it_was_saved(tmp_path, encoding):
    path = tmp_path / "Wayside Chapel.JSON"
    path.write_text(json.dumps(CHAPEL, indent=1).replace('"chapel"', '" Chapel"'), encoding, newline="\r\n")
    assert read_kind(path) == kind_from("wayside_chapel", CHAPEL)
    assert {"chapel", "vestry"} <= {room.type for room in accepted(invent(read_kind(path))).rooms}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"grund": []}, "unknown key 'grund'. Did you mean 'ground'"),
        ({"ground": []}, "first rule of 'ground'"),
        ({"ground": [{"type": "chappel", "off": "outside"}]}, "rule 1: unknown type 'chappel'"),
        ({"ground": [{"type": "chapel"}]}, "rule 1 needs 'off'"),
        ({"ground": [{"type": "chapel", "off": "outside", "count": -1}]}, "its 'count' should be a number from 0"),
        ({"ground": [{"type": "chapel", "off": "outside"}, {"type": "wc", "off": "nave"}]}, "names 'nave'"),
        ({"storeys": {"2": 1}}, "needs rules for the 'upper'"),
        ({"storeys": {"99": 1}}, "number of storeys up to 30"),
        ({"upper": [{"type": "wc", "off": "chapel"}]}, "needs a rule for stairs"),
        ({"areas": {"kitchen": 9}}, "'kitchen' is a base type"),
    ],
)
def test_a_bad_kind_is_refused_by_its_key(change, message):
    with pytest.raises(CatalogError, match=message):
        kind_from("chapel", CHAPEL | change)


def test_the_command_writes_a_diagram_and_names_what_is_wrong(tmp_path):
    out = tmp_path / "diagram.json"

    def run(*words):
        return CliRunner().invoke(app, ["invent", *words, "--out", str(out)], catch_exceptions=False)

    run("Family House", "--seed", "4", "--size", "Large", "--storeys", "2")
    assert json.loads(out.read_bytes()) == invent("family_house", 4, 1.0, 2)
    run("shop", "--footprint", "7 X 11.5")
    assert json.loads(out.read_bytes())["footprint"][2] == [7, 11.5]
    with pytest.raises(BadInput, match="Did you mean 'tavern'"):
        run("taverne")
    with pytest.raises(BadInput, match="such as 12x9"):
        run("shop", "--footprint", "wide")
