"""Diagrams of several storeys, written briefly."""

STAIRS, OPEN, OVERLOOK = ({"kind": kind} for kind in ("stairs", "open", "overlook"))


def rooms(storey=0, **types):
    """A room's type may be a dictionary, with more keys."""
    return [
        {"id": name, "storey": storey} | (kind if isinstance(kind, dict) else {"type": kind})
        for name, kind in types.items()
    ]


def doors(hub, *others, **keys):
    return [{"between": [hub, other], **keys} for other in others]


def house(living="living_room", stairs="stairs", **controls):
    """Two storeys that can share one outline."""
    return {
        "rooms": [
            *rooms(hall="entrance", living=living, kitchen="kitchen", up=stairs),
            *rooms(1, top="stairs", landing="corridor", big="bedroom", small="bedroom", bath="bathroom"),
        ],
        "doors": [
            *doors("outside", "hall"),
            *doors("hall", "living", "up"),
            *doors("living", "kitchen"),
            *doors("up", "top", **STAIRS),
            *doors("landing", "top", "big", "small", "bath"),
        ],
        **controls,
    }


def great_hall(storeys=2):
    """A tall hall with a grand staircase, and a gallery that looks into it."""
    return {
        "rooms": [
            *rooms(hall={"type": "room", "area": 50, "storeys": storeys}, up="stairs", passage="corridor"),
            *rooms(kitchen="kitchen", dining="dining_room", study="study"),
            *rooms(1, top="stairs", gallery="corridor", big="bedroom", small="bedroom"),
        ],
        "doors": [
            *doors("outside", "hall"),
            *doors("hall", "up", **OPEN),
            *doors("passage", "hall", "kitchen", "dining", "study"),
            *doors("up", "top", **STAIRS),
            *doors("gallery", "top", "big", "small"),
            *doors("gallery", "hall", **OVERLOOK),
        ],
    }


def block(levels):
    """The same flat on each storey."""
    types = {"stairs": "stairs", "hall": "corridor", "living": "living_room", "bed": "bedroom", "bath": "bathroom"}
    diagram = {"rooms": [], "doors": doors("outside", "hall0")}
    for level in levels:
        diagram["rooms"] += rooms(level, **{f"{name}{level}": kind for name, kind in types.items()})
        diagram["doors"] += doors(f"hall{level}", *(f"{name}{level}" for name in types if name != "hall"))
        if level - 1 in levels:
            diagram["doors"] += doors(f"stairs{level - 1}", f"stairs{level}", **STAIRS)
    return diagram


def terraced(width=7, depth=10):
    return house(
        footprint=[[0, 0], [width, 0], [width, depth], [0, depth]],
        front="south",
        party_walls=[[[0, 0], [0, depth]], [[width, 0], [width, depth]]],
    )
