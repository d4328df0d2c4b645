"""What a drag does to the diagram. Each gesture follows the pointer, and is then confirmed or cancelled."""

import math
from collections.abc import Sequence
from itertools import compress

import numpy as np

from ...catalog.room_types import STAIRS
from ...editor import edits
from ...editor.units import Ruler
from ...plan.model import OUTSIDE
from .bubbles import Bubbles
from .pointer import POINTER
from .tool import Hints

SMALLEST_AREA = 1.5  # square metres

Pixel = Sequence[float]


def place_room(bubbles: Bubbles, pixel: Pixel, room_type: str) -> None:
    """Stairs that are put on the ghost of the stairs below are joined to them."""
    diagram = bubbles.diagram
    below = bubbles.stairs_below(pixel) if diagram.room_types[room_type].base == STAIRS else None
    if below is None:
        edits.add_room(diagram, room_type, bubbles.plane.point(pixel))
    else:
        room = edits.add_room(diagram, room_type, diagram.rooms[below].at[:])
        edits.connect(diagram, diagram.rooms[below].name, room.name)
        edits.select(diagram, [room])


class Gesture:
    hints: Hints = ()
    reshapes_house = False  # in live mode

    def __init__(self, bubbles: Bubbles, pixel: Pixel) -> None:
        self.diagram = bubbles.diagram
        self.ruler = Ruler.of(self.diagram.root)
        self.start_pixel = pixel
        start = bubbles.plane.point(pixel)
        self.start = self.point = np.zeros(2) if start is None else start

    def follow(self, bubbles: Bubbles, pixel: Pixel, snap: bool) -> None:
        """`bubbles` is made anew for each event, since the view may turn in mid-gesture."""
        if (point := bubbles.plane.point(pixel)) is not None:
            self.point = point

    def confirm(self) -> str:
        """Returns the name of its undo step."""
        raise NotImplementedError

    def cancel(self) -> None:
        """Leave the diagram as it was."""


class Connect(Gesture):
    """From a bubble's rim to another bubble, or to the ground for an entrance."""

    def __init__(self, bubbles: Bubbles, pixel: Pixel, room: int) -> None:
        super().__init__(bubbles, pixel)
        self.room = room
        self.other: int | None = room

    def follow(self, bubbles: Bubbles, pixel: Pixel, snap: bool) -> None:
        super().follow(bubbles, pixel, snap)
        part, place = bubbles.hit(pixel)
        self.other = place if part in {"room", "rim"} else None
        if self.other is None and self.diagram.rooms[self.room].is_stairs:
            self.other = bubbles.stairs_below(pixel)
        if self.other is None:
            self.other = bubbles.void_at(pixel)
        POINTER.new_door = self.room, self.point, self.other

    def confirm(self) -> str:
        room = self.diagram.rooms[self.room]
        if self.other is None:
            east, north = self.point - room.at[:]
            edits.connect(self.diagram, OUTSIDE, room.name, heading=math.atan2(north, east))
            return "Add Entrance"
        if self.other == self.room:
            return "Select Room"
        edits.join(self.diagram, room.name, self.diagram.rooms[self.other].name)
        return "Add Door"


class Move(Gesture):
    hints: Hints = (("EVENT_CTRL", "Snap"),)
    reshapes_house = True

    def __init__(self, bubbles: Bubbles, pixel: Pixel) -> None:
        super().__init__(bubbles, pixel)
        names = edits.with_linked_stairs(self.diagram, (room.name for room in edits.selected_rooms(self.diagram)))
        self.origins = {name: np.array(self.diagram.rooms[name].at) for name in names}

    def follow(self, bubbles: Bubbles, pixel: Pixel, snap: bool) -> None:
        super().follow(bubbles, pixel, snap)
        step = self.ruler.coarse_step
        for name, origin in self.origins.items():
            place = origin + self.point - self.start
            self.diagram.rooms[name].at = (place / step).round() * step if snap else place.round(2)

    def confirm(self) -> str:
        return "Move Rooms"

    def cancel(self) -> None:
        for name, origin in self.origins.items():
            self.diagram.rooms[name].at = origin


class Drag(Move):
    """One bubble, by its middle. Dropped on another, it springs back and leaves a door."""

    hints = (*Move.hints, ("MOUSE_LMB_DRAG", "Drop on a room for a door"))

    def __init__(self, bubbles: Bubbles, pixel: Pixel, room: int) -> None:
        super().__init__(bubbles, pixel)
        self.door = Connect(bubbles, pixel, room)

    def follow(self, bubbles: Bubbles, pixel: Pixel, snap: bool) -> None:
        super().cancel()
        self.door.follow(Bubbles(self.diagram, bubbles.plane), pixel, snap)
        other = None if self.door.other in bubbles.voids else self.door.other  # a bubble may lie over a tall room
        if other is None or self.diagram.rooms[other].name in self.origins:
            POINTER.new_door = None
            super().follow(bubbles, pixel, snap)

    def confirm(self) -> str:
        return self.door.confirm() if POINTER.new_door else super().confirm()


class Duplicate(Move):
    reshapes_house = False

    def __init__(self, bubbles: Bubbles, pixel: Pixel) -> None:
        self.originals = [room.name for room in edits.selected_rooms(bubbles.diagram)]
        edits.duplicate(bubbles.diagram, in_place=True)
        super().__init__(bubbles, pixel)

    def confirm(self) -> str:
        return "Duplicate Rooms"

    def cancel(self) -> None:
        edits.remove(self.diagram, self.origins)
        edits.select(self.diagram, [self.diagram.rooms[name] for name in self.originals])


class Resize(Gesture):
    hints = (("EVENT_CTRL", "Round numbers"),)
    reshapes_house = True

    def __init__(self, bubbles: Bubbles, pixel: Pixel) -> None:
        super().__init__(bubbles, pixel)
        rooms = edits.selected_rooms(self.diagram)
        self.areas = {room.name: (room.area, room.bubble_area) for room in rooms}
        centres, radii = edits.circles(rooms)
        self.pivot = centres.mean(0)
        self.slack = radii.mean() / 2  # keeps it calm when it starts at the very middle

    def follow(self, bubbles: Bubbles, pixel: Pixel, snap: bool) -> None:
        super().follow(bubbles, pixel, snap)
        now, then = (np.linalg.norm(point - self.pivot) + self.slack for point in (self.point, self.start))
        step = 2 * self.ruler.area_step if snap else self.ruler.area_step
        for name, (_, drawn) in self.areas.items():
            area = drawn * (now / then) ** 2
            self.diagram.rooms[name].area = max(SMALLEST_AREA, round(area / step) * step)

    def confirm(self) -> str:
        return "Resize Rooms"

    def cancel(self) -> None:
        for name, (asked, _) in self.areas.items():
            self.diagram.rooms[name].area = asked


class BoxSelect(Gesture):
    def __init__(self, bubbles: Bubbles, pixel: Pixel, extend: bool) -> None:
        super().__init__(bubbles, pixel)
        self.kept = [room.select and extend for room in self.diagram.rooms]
        self.chosen = self.kept

    def follow(self, bubbles: Bubbles, pixel: Pixel, snap: bool) -> None:
        low = np.minimum(self.start_pixel, pixel)
        high = np.maximum(self.start_pixel, pixel)
        POINTER.box = low[0], low[1], high[0], high[1]
        middles = bubbles.plane.pixels(bubbles.centres)
        inside = ((low <= middles) & (middles <= high)).all(1)
        self.chosen = (inside | np.array(self.kept, dtype=bool)).tolist()

    def confirm(self) -> str:
        edits.select(self.diagram, compress(self.diagram.rooms, self.chosen))
        return "Box Select Rooms"
