"""What a .blend stores on a house's root.

Old files must open in every later release: add properties freely, but never rename one or change its meaning
without raising `FORMAT` and converting. That is why types and kinds are stored as text, not as enum numbers.
"""

import json
from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import Context, Object, PropertyGroup

from ..catalog.room_types import ROOM_TYPES
from ..plan.errors import HouseError
from ..plan.reading import STOREYS
from . import naming

FORMAT = 1
MAX_SEED = 2**31 - 1
TYPE_ITEMS = [(name, kind.label, "") for name, kind in ROOM_TYPES.items()]
KIND_ITEMS = [
    ("door", "Door", "A doorway with a leaf"),
    ("open", "Open", "A wide opening without a leaf"),
    ("stairs", "Stairs", "Joins two stairs rooms, one above the other"),
]
STILL: Any = set()  # no keyframes


def _choice(stored: str, items: list[tuple[str, str, str]], **options: Any) -> Any:
    """A drop-down over a property that holds text."""
    names = [item[0] for item in items]
    return EnumProperty(
        items=items,
        get=lambda self: names.index(getattr(self, stored)) if getattr(self, stored) in names else 0,
        set=lambda self, index: setattr(self, stored, names[index]),
        options=STILL,
        **options,
    )


def _switch(stored: str, first_value: Any, **options: Any) -> Any:
    """A checkbox over a number whose zero means that the model decides."""
    return BoolProperty(
        get=lambda self: getattr(self, stored) > 0,
        set=lambda self, on: setattr(self, stored, (getattr(self, stored) or first_value(self)) if on else 0),
        options=STILL,
        **options,
    )


def _tag_switch(tag: str, description: str) -> Any:
    def toggle(self: Any, on: bool) -> None:
        self.tags = [other for other in self.tags if other != tag] + [tag] * on

    return BoolProperty(
        name=tag.capitalize(), description=description, get=lambda self: tag in self.tags, set=toggle, options=STILL
    )


class Tagged:
    """What rooms and doors share."""

    select: BoolProperty(options=STILL)
    tags_json: StringProperty(default="[]")
    tags_text: StringProperty(
        name="Tags",
        description="Words of your own, separated by commas. They travel through the plan to the objects",
        get=lambda self: ", ".join(self.tags),
        set=lambda self, text: setattr(self, "tags", [tag.strip() for tag in text.split(",") if tag.strip()]),
    )

    @property
    def tags(self) -> list[str]:
        return json.loads(self.tags_json)

    @tags.setter
    def tags(self, tags: list[str]) -> None:
        self.tags_json = json.dumps(tags)


def _storey(**options: Any) -> Any:
    description = "0 is the ground, and -1 the basement"
    return IntProperty(
        name="Storey", description=description, min=STOREYS[0], max=STOREYS[-1], options=STILL, **options
    )


def _move_to_storey(room: Any, storey: int) -> None:
    from . import storeys

    room.storey = storey
    storeys.show(room.id_data, storey)


class HOUSEDIFFUSION_PG_room(Tagged, PropertyGroup):
    """Its `name` is the room's id."""

    type: StringProperty(default="room")
    type_choice: _choice(
        "type",
        TYPE_ITEMS,
        name="Type",
        description="What the room is for",
        update=lambda self, _: naming.follow_type(diagram_of(self.id_data), self),
    )
    label: StringProperty(name="Label", description="A name of your own, shown in place of the type")
    at: FloatVectorProperty(name="Position", description="Where its bubble lies, in metres", size=2, options=STILL)
    area: FloatProperty(
        name="Area", description="Square metres", min=0, soft_min=1.5, soft_max=150, step=50, precision=1, options=STILL
    )
    use_area: _switch("area", lambda room: room.bubble_area, name="Area", description="Ask for a floor area")
    corners: IntProperty(
        name="Corners", description="An odd number brings a slanted wall", min=0, soft_min=4, soft_max=12, options=STILL
    )
    use_corners: _switch("corners", lambda _: 4, name="Corners", description="Ask for an exact number of corners")
    ceiling_height: FloatProperty(name="Ceiling", description="Metres", min=0, soft_min=2, soft_max=8, options=STILL)
    use_ceiling_height: _switch(
        "ceiling_height", lambda _: 3.5, name="Ceiling", description="Give the room a ceiling height of its own"
    )
    windows: BoolProperty(name="Windows", description="Put windows in its outer walls", default=True, options=STILL)
    pinned: BoolProperty(name="Pinned", description="The room must cover its bubble's position", options=STILL)
    storey: _storey()
    storey_choice: _storey(get=lambda self: self.storey, set=_move_to_storey)
    polygon_json: StringProperty()

    @property
    def room_type(self) -> Any:
        return ROOM_TYPES.get(self.type, ROOM_TYPES["room"])

    @property
    def bubble_area(self) -> float:
        return self.area or self.room_type.typical_area


class HOUSEDIFFUSION_PG_door(Tagged, PropertyGroup):
    start: StringProperty()
    end: StringProperty()
    kind: StringProperty(default="door")
    kind_choice: _choice("kind", KIND_ITEMS, name="Kind")
    width: FloatProperty(
        name="Width", description="Least width in metres", min=0, soft_min=0.7, soft_max=4, options=STILL
    )
    use_width: _switch("width", lambda _: 1.2, name="Width", description="Ask for a least width")
    locked: _tag_switch("locked", "Tag the door as locked")
    secret: _tag_switch("secret", "Tag the door as secret")
    one_way: _tag_switch("one-way", "Tag the door as leading only from its first room to its second")
    heading: FloatProperty(description="Which side of the bubble an entrance's arrow is on", options=STILL)

    @property
    def between(self) -> tuple[str, str]:
        return self.start, self.end


def _select_only(self: "Diagram", chosen: Any) -> None:
    for item in (*self.rooms, *self.doors):
        item.select = item == chosen


class HOUSEDIFFUSION_PG_diagram(PropertyGroup):
    format: IntProperty(options=STILL)
    rooms: CollectionProperty(type=HOUSEDIFFUSION_PG_room)
    doors: CollectionProperty(type=HOUSEDIFFUSION_PG_door)
    room_index: IntProperty(name="Room", update=lambda self, _: _select_only(self, self.active_room), options=STILL)
    door_index: IntProperty(name="Door", update=lambda self, _: _select_only(self, self.active_door), options=STILL)
    follow_sketch: BoolProperty(
        name="Follow Sketch", description="Rooms lie relative to each other as their bubbles do", options=STILL
    )
    angled_walls: BoolProperty(
        name="Angled Walls", description="Let walls meet at other than right angles", options=STILL
    )
    footprint_json: StringProperty()
    storey: _storey()  # the one on show
    beside_house: BoolProperty(
        name="Bubbles Beside House",
        description="Keep the bubbles clear of the house. When off, they lie over it, in the plan's own frame",
        default=True,
        options=STILL,
    )
    shift: FloatProperty(description="How far east the bubbles are drawn when beside the house", options=STILL)

    @property
    def root(self) -> Any:
        return self.id_data

    @property
    def footprint(self) -> list[list[float]]:
        return json.loads(self.footprint_json or "[]")

    @property
    def active_room(self) -> "Room | None":
        room = item_at(self.rooms, self.room_index)
        return room if room and self.shows(room) else None

    @property
    def active_door(self) -> "Door | None":
        door = item_at(self.doors, self.door_index)
        return door if door and self.shows(door) else None

    def shows(self, item: "Room | Door") -> bool:
        """Whether a room, or an end of a door, is on the storey on show."""
        rooms = filter(None, map(self.rooms.get, item.between)) if isinstance(item, Door) else [item]
        return any(room.storey == self.storey for room in rooms)


class HOUSEDIFFUSION_PG_variant(PropertyGroup):
    """Its `name` is a hash of the plan."""

    plan_json: StringProperty()
    trace_json: StringProperty()
    asked: StringProperty(description="Fingerprint of the diagram it was drawn for")
    origin: StringProperty(description="How it came from another plan, if it did")
    seed: IntProperty(options=STILL)
    count: IntProperty(description="How many plans were asked for with that seed", options=STILL)
    rank: IntProperty(description="Its place among them, from 1", options=STILL)
    favourite: BoolProperty(name="Favourite", description="Keep this variant when new ones are drawn", options=STILL)


def _show_chosen(self: Any, index: int) -> None:
    from . import tasks, variants

    try:
        variants.show(self.id_data, index)
    except HouseError as error:  # a list's row has nobody to raise to
        tasks.post_failure(self.id_data, str(error))


class HOUSEDIFFUSION_PG_variants(PropertyGroup):
    plans: CollectionProperty(type=HOUSEDIFFUSION_PG_variant)
    shown_index: IntProperty(default=-1, options=STILL)
    choice: IntProperty(name="Variant", get=lambda self: self.shown_index, set=_show_chosen, options=STILL)
    count: IntProperty(name="Variants", description="How many plans to draw", default=4, min=1, max=16, options=STILL)
    seed: IntProperty(
        name="Seed",
        description="The same diagram, seed and number of variants give the same plans",
        min=0,
        max=MAX_SEED,
        options=STILL,
    )
    strength: FloatProperty(
        name="Strength",
        description="How far the new plans may stray from the one on show",
        default=0.5,
        min=0,
        max=1,
        subtype="FACTOR",
        options=STILL,
    )

    @property
    def shown(self) -> "Variant | None":
        return item_at(self.plans, self.shown_index)


class HOUSEDIFFUSION_PG_options(PropertyGroup):
    """The editor's settings for a scene."""

    new_type: StringProperty(default="living_room")
    new_type_choice: _choice("new_type", TYPE_ITEMS, name="New Room", description="What a click on the ground adds")
    live: BoolProperty(name="Live", description="The house follows while you drag or resize a bubble", options=STILL)
    watch: BoolProperty(
        name="Watch Denoising", description="Play the model's work in the viewport, from noise to plan", options=STILL
    )
    raw: BoolProperty(
        name="Raw Output",
        description="Show the model's samples unrepaired, with the connections that it made and missed. Builds nothing",
        options=STILL,
    )


Room = HOUSEDIFFUSION_PG_room
Door = HOUSEDIFFUSION_PG_door
Diagram = HOUSEDIFFUSION_PG_diagram
Variant = HOUSEDIFFUSION_PG_variant
Variants = HOUSEDIFFUSION_PG_variants
Options = HOUSEDIFFUSION_PG_options
CLASSES = (Room, Door, Diagram, Variant, Variants, Options)
_ATTACHED = (
    (bpy.types.Object, "housediffusion_diagram", Diagram),
    (bpy.types.Object, "housediffusion_variants", Variants),
    (bpy.types.Scene, "housediffusion_options", Options),
)


def item_at(collection: Any, index: int) -> Any:
    return collection[index] if 0 <= index < len(collection) else None


def diagram_of(root: Object) -> Diagram:
    return root.housediffusion_diagram  # type: ignore[attr-defined]


def variants_of(root: Object) -> Variants:
    return root.housediffusion_variants  # type: ignore[attr-defined]


def options_of(context: Context) -> Options:
    return context.scene.housediffusion_options  # type: ignore[union-attr]


def register() -> None:
    for owner, name, group in _ATTACHED:
        setattr(owner, name, PointerProperty(type=group))  # type: ignore[func-returns-value]


def unregister() -> None:
    for owner, name, _ in _ATTACHED:
        delattr(owner, name)
