"""Diagram files that are nearly right: connected rooms with any controls, then perhaps spoilt and saved any way."""

import json
from random import Random

from hypothesis import strategies as st

from housediffusion_blender.catalog.room_types import BASES

NONSENSE = [
    None,
    True,
    -1,
    0,
    1e308,
    1e-300,
    float("nan"),
    10**30,
    "",
    "outside",
    "\ud800",
    "<&>",
    [],
    {},
    [[]],
    [[0, 0]] * 4,
]


def _loop(rng, size):
    x, y, w, h = rng.choice((0, 0, 3, -9000)), rng.choice((0, 4)), *(size * rng.uniform(0.3, 1.5) for _ in "wh")
    corners = [(0, 0), (w, 0), (w, h / 2), (w / 2, h / 2), (w / 2, h), (0, h)]
    turn = complex(1, rng.choice((0, 0, 0.001, 0.6)))
    points = [complex(*corner) * turn + complex(x, y) for corner in corners if rng.random() < 0.85]
    return [[round(point.real, 3), round(point.imag, 3)] for point in points][:: rng.choice((1, -1))]


def _diagram(rng):
    rooms, doors = [], []
    for number in range(rng.randint(1, 6)):
        host = rng.choice(rooms) if rooms else {"id": "outside"}
        room = {
            "id": rng.choice(("r", "居間", "<a b>")) + str(number),
            "type": rng.choice([*BASES, "Master Bedroom", "cell", "stairs", "stairs"]),
        }
        climbs = host.get("type") == "stairs" and rng.random() < 0.7
        room |= {"storey": host.get("storey", 0) + climbs * rng.choice((1, 1, -1))} | (
            {"type": "stairs"} if climbs else {}
        )
        controls = {
            "area": 10 ** rng.uniform(0, 2.5),
            "corners": rng.randint(4, 12),
            "polygon": _loop(rng, 5),
            "pinned": True,
        }
        room |= {"at": [rng.randint(0, 9), rng.randint(0, 9)]} | {
            key: controls[key] for key in controls if rng.random() < 0.1
        }
        door = {"between": [host["id"], room["id"]], "kind": "stairs" if climbs else rng.choice(("door", "open"))}
        doors += [door | ({"width": rng.uniform(0.1, 5)} if rng.random() < 0.1 else {})] * rng.choices(
            (0, 1, 2), (1, 30, 1)
        )[0]
        rooms.append(room)
    doors += [
        [rng.choice(rooms)["id"], rng.choice([*rooms, {"id": "outside"}])["id"]] for _ in range(rng.choice((0, 0, 2)))
    ]
    extras = {"footprint": _loop(rng, 12), "follow_sketch": True, "angled_walls": True}
    return {"rooms": rooms, "doors": doors} | {key: extras[key] for key in extras if rng.random() < 0.2}


def _spoil(node, rng):
    key = rng.choice(list(node) if isinstance(node, dict) else range(len(node)))
    if node[key] and isinstance(node[key], dict | list) and rng.random() < 0.8:
        _spoil(node[key], rng)
    else:
        node[key] = rng.choice(NONSENSE)


def _file(seed):
    diagram = _diagram(rng := Random(seed))
    if rng.random() < 0.4:
        _spoil(diagram, rng)
    data = json.dumps(diagram).encode(rng.choice(("utf-8", "utf-8", "utf-8-sig", "utf-16")))
    return data[: rng.randrange(len(data))] if rng.random() < 0.05 else data


FILES = st.integers(0, 2**48).map(_file)
