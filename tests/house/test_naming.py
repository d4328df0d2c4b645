import re
import unicodedata

from hypothesis import example, given, settings
from hypothesis import strategies as st

from housediffusion_blender.house.naming import safe_name

TRIGGERS = [
    "col",
    "convcolonly",
    "occ",
    "occonly",
    "navmesh",
    "noimp",
    "rigid",
    "wheel",
    "UCX",
    "LOD0",
    "leaf",
    "Glass",
]
MEANINGFUL = re.compile(r"(?<![a-z])(col|occ|navmesh|noimp|rigid|wheel|ucx|lod|leaf|glass)(?![a-z])|colonly|occonly")
pieces = st.one_of(st.sampled_from([*TRIGGERS, "-", "_", "$", " ", "1"]), st.text(max_size=6))


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.lists(pieces, max_size=6).map("".join))
@example("abcdefgh_collection_of_things")
def test_no_room_name_means_anything_to_an_engine(text):
    name = safe_name(text)
    assert name and all(sign == "_" or unicodedata.category(sign)[0] in "LMN" for sign in name)
    assert not MEANINGFUL.search(name)
    assert len(name.encode()) <= 18


def test_plain_ids_stay_and_similar_ones_differ():
    plain = ["living_room_10", "küche", "寝室", "रसोई", "مطبخ", "ครัว"]
    assert [safe_name(text) for text in plain] == plain
    assert len({safe_name(text) for text in ("bed", "Bed", "bed!", "bed?", "", "?")}) == 6
