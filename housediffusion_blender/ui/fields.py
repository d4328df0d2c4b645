"""What the panels show in place of stored values: drop-downs over text, checkboxes, and numbers in the scene's units.

A field stores nothing. It is attached to a property group, and reads and writes one of that group's own properties.
"""

from collections.abc import Callable, Iterator
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, FloatVectorProperty, IntProperty, StringProperty

from ..catalog.room_types import ROOM_TYPES, RoomType, RoomTypes
from ..editor import edits, keys, party_walls, storeys, tasks, variants
from ..editor.known_types import ANY_USE
from ..editor.properties import STILL, Diagram, Door, Options, Room, Variants, diagram_of, options_of, storey_property
from ..editor.units import Ruler
from ..plan.errors import HouseError
from ..plan.model import FRONTS
from ..scene.roots import active_root, units_per_metre
from ..scene.settings import HouseDiffusionHouseSettings, HouseDiffusionRoomSettings

Items = list[tuple[str, str, str]]
Factor = Callable[[Any], float]  # given a house's root, what a stored value is multiplied by

DOOR_KINDS = [
    ("door", "Door", "A doorway with a leaf"),
    ("open", "Open", "A wide opening without a leaf"),
    ("stairs", "Stairs", "Joins two stairs rooms, one above the other"),
    ("overlook", "Overlook", "A railed opening from an upper room into a tall one"),
]
_ANY = "any"  # stored as no text
STAIR_FORMS = [
    (_ANY, "Automatic", "Whichever fits best: a U, a straight flight or an L"),
    ("straight", "Straight", "One flight"),
    ("l", "L", "Two flights at a right angle"),
    ("u", "U", "Two flights side by side"),
    ("spiral", "Spiral", "Steps around a newel"),
]
FRONT_SIDES = [
    (_ANY, "Automatic", "South, unless a footprint, a pin or a lock places the house"),
    *((side, side.title(), f"The front door faces {side}") for side in FRONTS),
]
MASSINGS = [
    ("box", "Box", "The outline is a rectangle"),
    ("wings", "Wings", "The outline is a few rectangles"),
    ("rambling", "Rambling", "The rooms set the outline"),
]
SORTINGS = [
    ("rank", "As Drawn", "The best plan of each seed comes first"),
    ("walk", "Walk", "From the entrance to the farthest room"),
    ("sightline", "Sightline", "The longest line of sight, with the doors open"),
    ("loops", "Loops", "How many rings of rooms there are"),
    ("dead_ends", "Dead Ends", "How many rooms have one way in and out"),
]
HOUSE_LENGTHS = (
    "player_width",
    "player_height",
    "storey_height",
    "inner_wall",
    "outer_wall",
    "door_width",
    "slant_allowance",
    "door_height",
    "window_height",
    "eaves",
    "step_rise",
    "step_run",
    "stair_width",
    "grid",
    "foundation",
)
_type_items: dict[tuple[str, ...], Items] = {}  # Blender reads their text after the call that returned them
_attached: list[tuple[Any, str]] = []


def types_at_hand(context: Any) -> RoomTypes:
    """Those of the active house."""
    root = active_root(context)
    return diagram_of(root).room_types if root else ROOM_TYPES


def new_type(context: Any) -> RoomType:
    """What a click adds. A type that is another house's own becomes a plain room."""
    return types_at_hand(context).get(options_of(context).new_type, ROOM_TYPES[ANY_USE])


def _type_choice(stored: str, types_of: Callable[[Any], RoomTypes], choose: Any, **options: Any) -> Any:
    def items(self: Any, _context: Any) -> Items:
        names = tuple(types_of(self))
        if names not in _type_items:
            _type_items[names] = [(name, name, "") for name in names]
        return _type_items[names]

    def place(self: Any) -> int:
        names = list(types_of(self))
        return names.index(getattr(self, stored) if getattr(self, stored) in names else ANY_USE)

    def set_place(self: Any, index: int) -> None:
        choose(self, list(types_of(self))[index])

    return EnumProperty(items=items, get=place, set=set_place, options=STILL, **options)


def _choice(stored: str, items: Items, usual: str, name: str, choose: Callable[[Any, str], None] | None = None) -> Any:
    """A drop-down over text. Text that is not among the items reads as the usual one."""
    keys = [key for key, _, _ in items]

    def place(self: Any) -> int:
        return keys.index(getattr(self, stored) if getattr(self, stored) in keys else usual)

    def set_place(self: Any, index: int) -> None:
        text = "" if keys[index] == _ANY else keys[index]
        if choose:
            choose(self, text)
        else:
            setattr(self, stored, text)

    return EnumProperty(name=name, items=items, get=place, set=set_place, options=STILL)


def _party_wall_switch(side: str) -> Any:
    def is_shared(diagram: Any) -> bool:
        return side in party_walls.sides_with_party_walls(diagram)

    def share(diagram: Any, shared: bool) -> None:
        party_walls.set_party_walls(diagram, side, shared)

    return BoolProperty(
        name=side.title(),
        description=f"A neighbour stands against the footprint's {side} walls, which get no openings and no eaves",
        get=is_shared,
        set=share,
        options=STILL,
    )


def _switch(stored: str, first_value: Callable[[Any], float], name: str, description: str) -> Any:
    """A checkbox over a number whose zero means that the model decides."""

    def switch(self: Any, on: bool) -> None:
        value = getattr(self, stored) or first_value(self)
        setattr(self, stored, value if on else 0)

    return BoolProperty(
        name=name, description=description, get=lambda self: getattr(self, stored) > 0, set=switch, options=STILL
    )


def _words_text(stored: str, name: str, description: str) -> Any:
    """A list of words, with commas between them."""

    def set_words(self: Any, text: str) -> None:
        setattr(self, stored, [word.strip() for word in text.split(",") if word.strip()])

    return StringProperty(
        name=name, description=description, get=lambda self: ", ".join(getattr(self, stored)), set=set_words
    )


def _tags_text() -> Any:
    description = "Words of your own, separated by commas. They travel through the plan to the objects"
    return _words_text("tags", "Tags", description)


def _lock_switch() -> Any:
    return BoolProperty(
        name="Locked", description="It needs a key", get=keys.is_locked, set=keys.set_locked, options=STILL
    )


def _key_choice() -> Any:
    def key(door: Any) -> str:
        return str(door.key)

    def suggestions(door: Any, _context: Any, _typed: str) -> list[str]:
        return keys.names_in(diagram_of(door.id_data))

    return StringProperty(
        name="Key",
        description="The key that opens it. Give a room the same name under Keys",
        get=key,
        set=lambda door, name: setattr(door, "key", name.strip()),
        search=suggestions,
    )


def _scaled(stored: str, factor: Factor, **options: Any) -> Any:
    """A number times a factor. The stored property keeps it within its limits."""
    return FloatProperty(
        get=lambda self: getattr(self, stored) * factor(self.id_data),
        set=lambda self, value: setattr(self, stored, value / factor(self.id_data)),
        min=0,
        options=STILL,
        **options,
    )


def _length(group: Any, stored: str, factor: Factor = units_per_metre) -> Any:
    """Metres as a distance, which Blender shows in the scene's units."""
    source = group.bl_rna.properties[stored]
    return _scaled(stored, factor, name=source.name, description=source.description, subtype="DISTANCE")


def _units_per_plan_metre(root: Any) -> float:
    return units_per_metre(root) * Ruler.of(root).scale


def _area() -> Any:
    description = "Its floor area in the built house"
    return _scaled(
        "area", lambda root: Ruler.of(root).area_factor, name="Area", description=description, step=50, precision=1
    )


def _position() -> Any:
    def move(room: Any, point: Any) -> None:
        room.at = [value / _units_per_plan_metre(room.id_data) for value in point]

    return FloatVectorProperty(
        name="Position",
        description="Where its bubble lies",
        size=2,
        subtype="TRANSLATION",
        get=lambda room: [value * _units_per_plan_metre(room.id_data) for value in room.at],
        set=move,
        options=STILL,
    )


def _move_to_storey(room: Any, storey: int) -> None:
    room.storey = storey
    storeys.show(room.id_data, storey)


def _variant_choice() -> Any:
    def place(self: Any) -> int:
        return self.shown_index

    def show(self: Any, index: int) -> None:
        try:
            variants.show(self.id_data, index)
        except HouseError as error:  # a list's row has nobody to raise to
            tasks.post_failure(self.id_data, str(error))

    return IntProperty(name="Variant", get=place, set=show, options=STILL)


def _room_fields() -> dict[str, Any]:
    return {
        "type_choice": _type_choice(
            "type",
            lambda room: diagram_of(room.id_data).room_types,
            lambda room, name: edits.retype(diagram_of(room.id_data), room, name),
            name="Type",
            description="What the room is for",
        ),
        "tags_text": _tags_text(),
        "keys_text": _words_text("key_names", "Keys", "The names of the keys that lie here, separated by commas"),
        "at_field": _position(),
        "area_field": _area(),
        "ceiling_height_field": _length(Room, "ceiling_height"),
        "use_area": _switch("area", lambda room: room.bubble_area, "Area", "Ask for a floor area"),
        "min_width_field": _length(Room, "min_width", _units_per_plan_metre),
        "use_min_width": _switch("min_width", lambda room: room.room_type.min_width, "Width", "Ask for a least width"),
        "use_corners": _switch("corners", lambda _: 4, "Corners", "Ask for an exact number of corners"),
        "use_ceiling_height": _switch("ceiling_height", lambda _: 3.5, "Ceiling", "Give it a height of its own"),
        "stair_choice": _choice(
            "stair",
            STAIR_FORMS,
            _ANY,
            "Stair",
            lambda room, form: edits.choose_stair(diagram_of(room.id_data), room, form),
        ),
        "storey_choice": storey_property(get=lambda room: room.storey, set=_move_to_storey),
    }


def _door_fields() -> dict[str, Any]:
    return {
        "kind_choice": _choice("kind", DOOR_KINDS, "door", "Kind"),
        "tags_text": _tags_text(),
        "width_field": _length(Door, "width", _units_per_plan_metre),
        "use_width": _switch("width", lambda _: 1.2, "Width", "Ask for a least width"),
        "locked": _lock_switch(),
        "key_choice": _key_choice(),
    }


def _diagram_fields() -> dict[str, Any]:
    def show(diagram: Any, storey: int) -> None:
        used = storeys.in_use(diagram)
        storeys.show(diagram.root, min(max(storey, used[0]), used[-1]))

    return {
        "massing_choice": _choice("massing", MASSINGS, "wings", "Outline"),
        "front_choice": _choice("front", FRONT_SIDES, _ANY, "Front"),
        "storey_choice": storey_property(get=lambda diagram: diagram.storey, set=show),
        **{f"party_wall_{side}": _party_wall_switch(side) for side in FRONTS},
    }


def _fields() -> Iterator[tuple[Any, dict[str, Any]]]:
    yield Room, _room_fields()
    yield Door, _door_fields()
    yield Diagram, _diagram_fields()
    yield Variants, {"choice": _variant_choice(), "sort_choice": _choice("sort_by", SORTINGS, "rank", "Sort By")}
    click_adds = _type_choice(
        "new_type",
        lambda _: types_at_hand(bpy.context),
        lambda options, name: setattr(options, "new_type", name),
        name="New Room",
        description="What a click on the ground adds",
    )
    yield Options, {"new_type_choice": click_adds}
    for group, names in (
        (HouseDiffusionHouseSettings, HOUSE_LENGTHS),
        (HouseDiffusionRoomSettings, ["ceiling_height"]),
    ):
        yield group, {f"{name}_field": _length(group, name) for name in names}


def register() -> None:
    for group, fields in _fields():
        for name, field in fields.items():
            setattr(group, name, field)
            _attached.append((group, name))


def unregister() -> None:
    while _attached:
        delattr(*_attached.pop())
