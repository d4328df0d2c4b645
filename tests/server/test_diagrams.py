import json
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from model_server.floorplan.check import checked, notes
from model_server.floorplan.diagram import Diagram
from model_server.floorplan.reading import Refusal, parse


def read(document):
    return checked(parse(Diagram, document if isinstance(document, bytes) else json.dumps(document).encode()))


def refusal(document):
    with pytest.raises(Refusal) as caught:
        read(document)
    return caught.value


def rooms(names):
    return [{"id": name, "type": "room"} for name in names]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_any_unicode_encoding_and_line_end_reads_alike(flat, encoding):
    assert read(json.dumps(flat, indent=1).replace("\n", "\r\n").encode(encoding)) == read(flat)


def test_words_may_be_typed_loosely(flat):
    clean = read(flat)
    flat["rooms"][1] |= {"type": " Living Room", "id": "living "}
    flat["doors"][0] = ["Outside", "HALL"]
    flat["doors"][2][1] = "Main\u00a0Bedroom"
    flat["doors"][-1]["kind"] = "OPEN"
    assert read(flat) == clean


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"type": "kitchn"}, "Did you mean 'kitchen'?"),
        ({"aera": 3}, "Did you mean 'area'?"),
        ({"area": float("nan")}, "finite"),
        ({"area": -2}, "'area'"),
        ({"area": True}, "'area'"),
        ({"pinned": True}, "no 'at'"),
        ({"polygon": [[0, 0], [2, 2], [2, 0], [0, 2]]}, "crosses itself"),
        ({"label": "a\x00"}, "control character"),
        ({"storey": 30}, "'storey'"),
    ],
)
def test_a_bad_room_is_named(flat, change, words):
    flat["rooms"][2] |= change
    found = refusal(flat)
    assert words in str(found)
    assert "'kitchen'" in str(found)
    assert found.problems[0].rooms == ["kitchen"]


@pytest.mark.parametrize(
    ("document", "words"),
    [
        (b" ", "empty"),
        (b'{"rooms": [', "cut short"),
        (b"[" * 100_000, "nested"),
        (b'{"name": "caf\xe9"}', "UTF-8"),
        (b'{"rooms": [], "rooms": []}', "'rooms' stands twice"),
        ([], "JSON object"),
        ({"version": 2, "rooms": rooms("a")}, "newer"),
        ({"rooms": rooms("aa")}, "2 rooms have the id 'a'"),
        ({"rooms": rooms(["outside"])}, "Rename"),
        ({"rooms": rooms(map(str, range(101)))}, "at most 100"),
        ({"rooms": rooms(["hall"]), "doors": [["outside", "hal"]]}, "Did you mean 'hall'?"),
        ({"rooms": rooms("a"), "doors": [["a", "a"]]}, "two different rooms"),
        ({"rooms": rooms("ab"), "doors": [{"between": ["a", "b"], "kind": "arch"}]}, "Door 'a' to 'b', 'kind'"),
    ],
)
def test_a_bad_document_gets_its_cause(document, words):
    assert words in str(refusal(document))


def test_a_loose_spelling_that_fits_two_rooms_is_refused():
    assert "unknown room 'HALL'" in str(refusal({"rooms": rooms(["hall", "Hall"]), "doors": [["hall", "HALL"]]}))


def test_a_door_listed_both_ways_is_named_and_one_listed_twice_is_not():
    doors = [["outside", "a"], ["a", "b"], ["b", "a"], ["b", "c"], ["b", "c"]]
    (note,) = notes(read({"rooms": rooms("abc"), "doors": doors}))
    assert note.doors == [("a", "b")]
    assert "built twice, between 'a' and 'b'." in note.message


def test_each_separate_unit_needs_an_entrance():
    doors = [["a", "b"], ["outside", "a"], ["outside", "c"]]
    assert len(read({"rooms": rooms("abc"), "doors": doors}).rooms) == 3
    assert refusal({"rooms": rooms("abc"), "doors": doors[:2]}).problems[0].rooms == ["c"]


def test_the_outside_counts_towards_planarity_and_the_cure_works():
    doors = [[*pair] for pair in combinations([*"abcd", "outside"], 2)]
    found = refusal({"rooms": rooms("abcde"), "doors": [*doors, ["a", "e"]]})
    assert found.problems[0].rooms == [*"abcd"]
    assert "Remove the door between 'd' and 'outside'" in str(found)
    assert len(read({"rooms": rooms("abcd"), "doors": doors[:-1]}).doors) == 9


WORDS = st.sampled_from(["rooms", "doors", "id", "type", "between", "polygon", "at", "room", "outside", "footprint"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | WORDS | st.text(st.characters(), max_size=3),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(WORDS, inner, max_size=4),
)


@given(WORDS, VALUES, VALUES)
def test_nonsense_is_read_or_refused_with_a_printable_message(key, value, door):
    try:
        assert read({"rooms": [{"id": "a", "type": "room", key: value}], "doors": [door]}).rooms
    except Refusal as found:
        assert str(found).encode()
