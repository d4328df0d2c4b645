"""What a .blend stores on a house's root.

Old files must open in every later release: add properties freely, but never rename one or change its meaning
without raising `FORMAT` and converting. That is why types and kinds are stored as text, not as enum numbers.
Lengths are the plan's metres. The fields that show these values in a panel are in `ui/fields.py`.
"""

import json
from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import Context, Object, PropertyGroup

from ..catalog.room_types import ROOM_TYPES, STAIRS, RoomType, RoomTypes
from ..plan.limits import STOREYS
from .known_types import ANY_USE, with_own

FORMAT = 2  # 2 only adds types and controls, so a file of format 1 needs no converting
MAX_SEED = 2**31 - 1
STILL: Any = set()  # no keyframes


class Tagged:
    """What rooms and doors share."""

    select: BoolProperty(options=STILL)
    tags_json: StringProperty(default="[]")

    @property
    def tags(self) -> list[str]:
        return json.loads(self.tags_json)

    @tags.setter
    def tags(self, tags: list[str]) -> None:
        self.tags_json = json.dumps(tags)


def storey_property(**options: Any) -> Any:
    """A storey's number, within the limits of a plan."""
    description = "0 is the ground, and the basements lie below it"
    return IntProperty(
        name="Storey", description=description, min=STOREYS[0], max=STOREYS[-1], options=STILL, **options
    )


class HOUSEDIFFUSION_PG_room(Tagged, PropertyGroup):
    """Its `name` is the room's id. A zero area, least width, corners or ceiling height leaves that to the model."""

    type: StringProperty(default=ANY_USE)
    label: StringProperty(name="Label", description="A name of your own, shown in place of the type")
    at: FloatVectorProperty(name="Position", size=2, options=STILL)
    area: FloatProperty(name="Area", min=0, options=STILL)
    min_width: FloatProperty(
        name="Least Width", description="No part of it, alcoves aside, is narrower", min=0, max=100, options=STILL
    )
    corners: IntProperty(
        name="Corners", description="An odd number brings a slanted wall", min=0, soft_min=4, soft_max=12, options=STILL
    )
    ceiling_height: FloatProperty(
        name="Ceiling", description="The room's own ceiling height", min=0, soft_min=2, soft_max=8, options=STILL
    )
    windows: BoolProperty(name="Windows", description="Put windows in its outer walls", default=True, options=STILL)
    pinned: BoolProperty(name="Pinned", description="The room must cover its bubble's position", options=STILL)
    storey: storey_property()
    storeys: IntProperty(
        name="Storeys",
        description="2 or more make it a tall room, with nothing above it on those storeys",
        default=1,
        min=1,
        soft_max=4,
        max=STOREYS[-1] + 1,
        options=STILL,
    )
    stair: StringProperty(description="The form of a stairs room's stair; empty for whichever fits best")
    keys_json: StringProperty(default="[]")
    polygon_json: StringProperty(description="What it is locked to")
    fills_hole: BoolProperty(description="It is locked to a hole in the footprint", options=STILL)
    added_for_hole: BoolProperty(description="It came with the footprint, and goes with it", options=STILL)

    @property
    def room_type(self) -> RoomType:
        owner: Any = self.id_data
        return diagram_of(owner).room_types.get(self.type, ROOM_TYPES[ANY_USE])

    @property
    def key_names(self) -> list[str]:
        """The keys that lie in it."""
        return json.loads(self.keys_json)

    @key_names.setter
    def key_names(self, names: list[str]) -> None:
        self.keys_json = json.dumps(names)

    @property
    def is_stairs(self) -> bool:
        return self.room_type.base == STAIRS

    def rises_into(self, storey: int) -> bool:
        """Whether it is a tall room whose upper part lies on a storey."""
        return self.storey < storey < self.storey + self.storeys

    @property
    def bubble_area(self) -> float:
        """The area that is asked for, or else its type's usual one."""
        return self.area or self.room_type.typical_area

    @property
    def polygon(self) -> list[list[float]]:
        """What it is locked to; empty if it is free."""
        return json.loads(self.polygon_json or "[]")


class HOUSEDIFFUSION_PG_door(Tagged, PropertyGroup):
    start: StringProperty()
    end: StringProperty()
    kind: StringProperty(default="door")
    width: FloatProperty(name="Width", description="The least width", min=0, soft_min=0.7, soft_max=4, options=STILL)
    heading: FloatProperty(description="Which side of the bubble an entrance's arrow is on", options=STILL)
    key: StringProperty(name="Key", description="It is locked until the player has the key of this name")
    one_way: BoolProperty(name="One Way", description="It opens only from its first room", options=STILL)
    secret: BoolProperty(name="Secret", description="It looks like wall", options=STILL)

    @property
    def between(self) -> tuple[str, str]:
        return self.start, self.end

    @property
    def is_one_way(self) -> bool:
        return self.one_way or "one-way" in self.tags


def _select_only(diagram: "Diagram", chosen: Any) -> None:
    for item in (*diagram.rooms, *diagram.doors):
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
    massing: StringProperty(description="The kind of outline without a footprint; empty for the usual one")
    front: StringProperty(description="The side that has the front door, such as south; empty for any")
    footprint_json: StringProperty()
    party_walls_json: StringProperty(description="The footprint's walls that neighbours stand against")
    types_json: StringProperty(description="The designer's own room types, as a diagram's `types`")
    storey: storey_property()  # the one on show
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
    def party_walls(self) -> list[list[list[float]]]:
        return json.loads(self.party_walls_json or "[]")

    @property
    def own_types(self) -> dict[str, dict[str, Any]]:
        """The definitions of the designer's own types, by name."""
        return json.loads(self.types_json or "{}")

    @property
    def room_types(self) -> RoomTypes:
        """All the types that its rooms may have."""
        return with_own(self.types_json)

    @property
    def active_room(self) -> "Room | None":
        """None if it is not on the storey on show, as with the active door."""
        room = item_at(self.rooms, self.room_index)
        return room if room and self.shows(room) else None

    @property
    def active_door(self) -> "Door | None":
        door = item_at(self.doors, self.door_index)
        return door if door and self.shows(door) else None

    def shows(self, item: "Room | Door") -> bool:
        """Whether a room, an end of a door or the upper end of an overlook is on the storey on show."""
        if not isinstance(item, Door):
            return item.storey == self.storey
        storeys = [room.storey for room in filter(None, map(self.rooms.get, item.between))]
        return self.storey == max(storeys, default=None) if item.kind == "overlook" else self.storey in storeys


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


class HOUSEDIFFUSION_PG_variants(PropertyGroup):
    plans: CollectionProperty(type=HOUSEDIFFUSION_PG_variant)
    shown_index: IntProperty(default=-1, options=STILL)
    count: IntProperty(name="Variants", description="How many plans to draw", default=4, min=1, max=16, options=STILL)
    seed: IntProperty(
        name="Seed",
        description="The same diagram, seed and number of variants give the same plans",
        min=0,
        max=MAX_SEED,
        options=STILL,
    )
    sort_by: StringProperty(description="The figure that they are shown in the order of; empty for none")
    least_first: BoolProperty(name="Least First", description="Begin with the smallest figure", options=STILL)
    strength: FloatProperty(
        name="Strength",
        description="How far More Like This may stray from the plan on show",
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

    new_type: StringProperty(description="What a click on the ground adds", default="living_room")
    live: BoolProperty(name="Live", description="The house follows while you drag or resize a bubble", options=STILL)
    figures: BoolProperty(
        name="Show on the House",
        description="Draw the longest walk, the longest sightline, the loops and the dead ends",
        options=STILL,
    )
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
    """None where the index is out of range."""
    return collection[index] if 0 <= index < len(collection) else None


def diagram_of(root: Object) -> Diagram:
    """The diagram that a house's root stores."""
    return root.housediffusion_diagram  # type: ignore[attr-defined]


def variants_of(root: Object) -> Variants:
    """A house's variants, and how new ones are drawn."""
    return root.housediffusion_variants  # type: ignore[attr-defined]


def options_of(context: Context) -> Options:
    """The editor's settings in the present scene."""
    return context.scene.housediffusion_options  # type: ignore[union-attr]


def register() -> None:
    for owner, name, group in _ATTACHED:
        setattr(owner, name, PointerProperty(type=group))  # type: ignore[func-returns-value]


def unregister() -> None:
    for owner, name, _ in _ATTACHED:
        delattr(owner, name)
