"""A designer's modular kit, as the builder knows it: which modules there are, and how large."""

from dataclasses import dataclass

WALL, WINDOW_WALL, DOOR_WALL = "wall", "window_wall", "door_wall"
CORNER, FLOOR, STAIR, ROOF_EDGE = "corner", "floor", "stair", "roof_edge"

# A module's kind is that of the first of these words that its name holds.
KIND_WORDS = {
    "window": WINDOW_WALL,
    "door": DOOR_WALL,
    "corner": CORNER,
    "stair": STAIR,
    "roof": ROOF_EDGE,
    "wall": WALL,
    "floor": FLOOR,
}
WITHOUT = {  # what becomes of a house whose kit lacks a kind
    WALL: "the kit is not used",
    WINDOW_WALL: "there are no windows",
    DOOR_WALL: "doorways are gaps",
    CORNER: "corners are bare",
    FLOOR: "floors are built as usual",
    STAIR: "stairs are built as usual",
    ROOF_EDGE: "the roof is built as usual",
}
_TOLERANCE = 0.011


@dataclass(frozen=True)
class Module:
    name: str
    kind: str
    size: tuple[float, float, float]  # in metres
    pieces: tuple[str, ...]  # the names of its meshes


def kind_of(name: str) -> str | None:
    return next((kind for word, kind in KIND_WORDS.items() if word in name.casefold()), None)


def faults_of(modules: tuple[Module, ...], grid: float, storey_height: float) -> list[str]:
    """Which kinds are missing, and which modules have the wrong size."""
    kinds = {module.kind for module in modules}
    faults = [f"No {kind.replace('_', ' ')}: {result}." for kind, result in WITHOUT.items() if kind not in kinds]
    if WALL in kinds and not grid:
        faults.append("The grid is off, so walls are stretched to fit.")
    wide, deep, high = (0, "wide", grid, "grid"), (1, "deep", grid, "grid"), (2, "high", storey_height, "storey")
    measures = {CORNER: [high], FLOOR: [wide, deep], STAIR: [], ROOF_EDGE: [wide]}
    for module in modules:
        for axis, word, wanted, setting in measures.get(module.kind, [wide, high]):
            if wanted and abs(module.size[axis] - wanted) > _TOLERANCE:
                size = f"{module.size[axis]:.3g} m {word}"
                faults.append(f"'{module.name}' is {size} and the {setting} is {wanted:g} m, so it is stretched.")
    return faults
