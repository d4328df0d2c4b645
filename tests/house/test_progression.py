import random
from itertools import combinations

import pytest

from housediffusion_blender.plan.progression import Trap, findings


def level(*doors, **keys):
    """A door is 'a-b', or 'a>b' if it is one-way, and then perhaps a space and its key. The entrance is into a."""
    made = [{"between": ["outside", "a"]}]
    for door in doors:
        (start, way, end), _, key = door.partition(" ")
        made.append({"between": [start, end.replace("o", "outside")], "one_way": way == ">", "key": key})
    rooms = sorted({side for door in made for side in door["between"]} - {"outside"})
    return {"rooms": [{"id": room, "keys": keys.get(room, "").split()} for room in rooms], "doors": made}


@pytest.mark.parametrize(
    ("document", "expected"),
    [
        (level("a-b", "a-c red", b="red"), []),
        (level("a-b red", "a-c blue", a="red", b="blue"), []),
        (level("a-b red", "a-c", "c-b", b="red"), []),  # a shortcut, opened from behind
        (level("a>b", "b-c", "c>a"), []),
        (level("a>b", "b>o"), []),
        (level("a>b", "b-c", "c-a red", c="red"), []),
        (level("a-b red", "b>c", "c-a red", a="red"), []),
        (level("a-b red"), [(Trap.NO_KEY, "ab")]),
        (level("a-b red", "b-c", c="red"), [(Trap.KEY_BEHIND_ITS_DOOR, "ab")]),
        (level("a-b red", "b-c blue", b="red blue"), [(Trap.KEY_BEHIND_ITS_DOOR, "ab")]),
        (level("a-b x", "a-c y", b="y", c="x"), [(Trap.KEY_OUT_OF_REACH, "ab"), (Trap.KEY_OUT_OF_REACH, "ac")]),
        (level("a>b", "b-c"), [(Trap.STUCK, "ab")]),
        (level("b>a"), [(Trap.WRONG_WAY, "ba")]),
        (level("a-d", "a>b", "b-c red", "c>a", d="red"), [(Trap.STUCK_WITHOUT_KEY, "ab")]),
    ],
)
def test_traps_are_found_and_sound_levels_pass(document, expected):
    assert [(finding.kind, "".join(finding.door)) for finding in findings(document)] == expected


def states_from(document, start):
    """Every room and set of keys that some player gets to, who may or may not pick a key up."""
    keys = {room["id"]: room["keys"] for room in document["rooms"]}
    found, waiting = set(), [start]
    while waiting:
        room, held = state = waiting.pop()
        if state not in found:
            found.add(state)
            waiting += [(room, held | {key}) for key in keys.get(room, ())]
            for door in document["doors"]:
                ways = [door["between"]] if door.get("one_way") else [door["between"], door["between"][::-1]]
                waiting += [(to, held) for at, to in ways if at == room and door.get("key", "") in {"", *held}]
    return found


def test_in_a_level_without_findings_every_room_is_reached_and_nobody_is_shut_in():
    passed = 0
    for seed in range(1500):
        chance = random.Random(seed)
        pairs = [("abcde"[chance.randrange(index)], "abcde"[index]) for index in range(1, 5)]
        pairs += chance.sample(list(combinations("abcde", 2)), 2)
        pairs = [chance.sample(pair, 2) for pair in pairs]
        doors = [f"{a}{chance.choice('--->')}{b} {chance.choice(['', '', '', 'x', 'y'])}" for a, b in pairs]
        document = level(*doors, **dict(zip(chance.sample("abcde", 2), "xy", strict=True)))
        if not findings(document):
            passed += 1
            states = states_from(document, ("a", frozenset()))
            assert {room for room, _ in states} == {*"abcde", "outside"}, doors
            for room, held in states:
                assert any(end == "outside" for end, _ in states_from(document, (room, held))), (doors, document)
    assert passed > 300
