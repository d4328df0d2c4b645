"""A plan as a tree of named parts: storeys hold rooms, openings and the shell; those hold meshes."""

import cmath
import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from ..catalog.settings import SLAB, Settings
from ..plan.geometry.loops import Loop, area, contains, distance, sides
from ..plan.model import OUTSIDE, Plan, Room
from ..plan.stairs.forms import Stair
from ..plan.stairs.stairwells import stairwells_of
from .elements import joinery, slabs, steps, strips
from .elements.roofs import Above, roof
from .elements.walls import add_walls
from .geometry.buffers import Buffers, buffers
from .geometry.fill import fill
from .geometry.shape import Point3, Shape
from .model.grid import snapped
from .model.openings import Opening, cut_openings, without_gates
from .model.stairs import Well, fit_stair, is_ladder, is_narrow
from .model.storey import Storey, face_loop, knitted, lay_out
from .model.swings import Leaf, hang_doors
from .naming import Names, safe_name
from .surfaces import room_surface

Properties = dict[str, str | float | list[str]]


@dataclass
class Part:
    """An object of the house: a mesh if it has a shape, else a marker."""

    name: str
    parent: str | None
    shape: Shape | None = None
    location: Point3 = (0.0, 0.0, 0.0)  # in the parent's frame
    turn: float = 0.0
    origin: complex = 0j  # the point of the shape that lies at the part's location
    storey: int = 0
    overhead: bool = False  # hidden by the cutaway
    ramp: bool = False  # collides as its hulls do, and not by its faces
    problem: str = ""  # what the user should know about it
    properties: Properties = field(default_factory=dict)
    slot: Point3 | None = None  # for a door or window from the user's kit: the opening's width, middle in y, and height

    @cached_property
    def mesh(self) -> Buffers:
        assert self.shape
        return buffers(self.shape)


def as_built(plan: Plan, style: Settings) -> Plan:
    """The plan at its scale and on its grid."""
    scaled = knitted(plan).scaled(style.scale)
    return snapped(scaled, style.grid, style.scale) if style.grid else scaled


def house_parts(plan: Plan, style: Settings, from_kit: frozenset[str] = frozenset()) -> list[Part]:
    """Every part, parents first. Openings of the kinds in `from_kit` get a slot instead of joinery."""
    *_, parts = assemble(plan, style, from_kit)
    return parts


def assemble(plan: Plan, style: Settings, from_kit: frozenset[str]) -> Iterator[list[Part]]:
    """The parts so far, a few more each time."""
    assembly = _Assembly(built := as_built(plan, style), style, from_kit)
    assembly.drawn = plan
    for _ in assembly.add_all(built):
        yield list(assembly.parts.values())


def _standing_point(polygon: Loop) -> complex:
    """A point well inside a polygon, near its middle."""
    faces, walls = fill([polygon]), sides(polygon)
    middles = [sum(face) / len(face) for face in faces]
    centroid = sum(middle * area(face) for middle, face in zip(middles, faces, strict=True)) / area(polygon)
    inside = [centroid] * contains(walls, centroid) + middles
    return max(inside, key=lambda point: round(min(distance(point, *wall) for wall in walls), 6))


def _wells(stairs: dict[str, Stair], *rooms: str) -> list[Loop]:
    return [Well(stairs[room]).outline for room in rooms if room in stairs]


def shortcoming(stair: Stair | None, style: Settings) -> str:
    if not stair:
        return "do not fit"
    if is_ladder(stair, style):
        return "are as steep as a ladder"
    return "are narrower than a door" if is_narrow(stair, style.door_width) else ""


class _Assembly:
    def __init__(self, plan: Plan, style: Settings, from_kit: frozenset[str]) -> None:
        self.drawn = plan
        self.parts: dict[str, Part] = {}
        self.style, self.from_kit, self.names = style, from_kit, Names()
        self.finished = style.look == "finished"
        self.room_names = {OUTSIDE: OUTSIDE} | {room.id: safe_name(room.id) for room in plan.rooms}
        self.middles = {room.id: _standing_point(room.polygon) for room in plan.rooms}
        self.connections: dict[str, list[str]] = defaultdict(list)
        for first, second in (link.between for link in plan.openings if link.kind != "window"):
            self.connections[first].append(second)
            self.connections[second].append(first)
        self.entrances: list[tuple[int, Opening]] = []
        self.storey_names: dict[int, str] = {}
        levels = plan.storeys()
        self.storeys = {n: lay_out(level.rooms, style, topmost=n + 1 not in levels) for n, level in levels.items()}
        self.openings = {n: cut_openings(self.storeys[n], level.openings, style) for n, level in levels.items()}
        self.stairs_up: dict[str, Stair] = {}  # by the room that they leave
        self.stairs_down: dict[str, Stair] = {}  # and by the room that they reach

    def add_all(self, plan: Plan) -> Iterator[None]:
        stacks = [(stack, self.fit_stack(stack)) for stack in stairwells_of(plan) if self.style.look != "massing"]
        for number in self.storeys:
            yield from self.add_storey(number)
        for stack, stair in stacks:
            self.add_stack(stack, stair, plan)
        self.add_player_start(plan)
        yield

    def add(self, part: Part) -> str:
        part.name = self.names.claim(part.name)
        part.storey = self.parts[part.parent].storey if part.parent else part.storey
        self.parts[part.name] = part
        return part.name

    def fit_stack(self, stack: list[str]) -> Stair | None:
        rings = {room: ring for storey in self.storeys.values() for room, ring in storey.rings.items()}
        if stair := fit_stair(self.drawn, stack, [rings[room] for room in stack], self.style):
            self.stairs_up |= dict.fromkeys(stack[:-1], stair)
            self.stairs_down |= dict.fromkeys(stack[1:], stair)
            self.middles |= dict.fromkeys(stack, stair.foot.middle) | {stack[-1]: stair.head.middle}
        return stair

    def above(self, number: int) -> Above | None:
        storey = self.storeys.get(number + 1)
        return Above(storey, _wells(self.stairs_down, *storey.rooms), underground=number < 0) if storey else None

    def add_storey(self, number: int) -> Iterator[None]:
        style, massing = self.style, self.style.look == "massing"
        storey, openings = self.storeys[number], self.openings[number]
        self.entrances += [(number, o) for o in openings if o.beyond == OUTSIDE and o.link.kind != "window"]
        wanted = f"storey_{number}" if number >= 0 else f"basement_{-number}"
        place = (0.0, 0.0, number * style.storey_height)
        properties: Properties = {"marker": "storey", "storey": number}
        name = self.add(Part(wanted, None, location=place, storey=number, properties=properties))
        self.storey_names[number] = name
        for room in storey.rooms.values():
            self.add_room(room, storey, name)
            yield
        self.add_openings(storey, openings, name)
        yield
        if storey.facade:
            self.add(Part(f"{name}_roof", name, roof(storey, style, self.above(number)), overhead=True))
        yield
        thickness = SLAB / 2 if number - 1 in self.storeys else SLAB
        wells = _wells(self.stairs_down, *storey.rooms)
        self.add(Part(f"{name}_slab", name, slabs.slab(storey, thickness, wells, massing)))
        if not massing:
            self.add_shell(storey, openings, name)

    def add_shell(self, storey: Storey, openings: list[Opening], parent: str) -> None:
        facade, railings = Shape(), Shape()
        for ring in storey.facade:
            add_walls(facade, ring, storey.wall_height, "facade", glazed=self.finished)
        lines = without_gates(storey.railings, openings)
        if self.finished:
            strips.add_railings(railings, lines)
        else:
            strips.add_parapets(railings, lines, min(0.1, 0.8 * self.style.inner_wall))
        for role, shape in (("facade", facade), ("railings", railings)):
            if shape.sheets:
                self.add(Part(f"{parent}_{role}", parent, shape))

    def add_room(self, room: Room, storey: Storey, parent: str) -> None:
        name, middle = self.room_names[room.id], self.middles[room.id]
        properties: Properties = {
            "marker": "room",
            "id": room.id,
            "type": room.type.name,
            "label": room.label,
            "tags": room.tags,
            "connections": list(dict.fromkeys(self.connections[room.id])),
            "storey": room.storey,
            "area": round(area(room.polygon), 2),
        }
        if room.type.base != room.type.name:
            properties["base"] = room.type.base
        marker = self.add(Part(f"room_{name}", parent, location=(middle.real, middle.imag, 0.0), properties=properties))

        def add_mesh(role: str, shape: Shape) -> None:
            self.add(
                Part(f"{name}_{role}", marker, shape, origin=middle, overhead=role == "ceiling", ramp=role == "steps")
            )

        if self.style.look == "massing":
            add_mesh("volume", slabs.volume(room, storey.wall_height))
            return
        add_mesh("floor", slabs.floor(room, _wells(self.stairs_down, room.id)))
        if ring := storey.rings.get(room.id):
            walls = Shape()
            add_walls(walls, ring, storey.wall_height, room_surface("wall", room.type), glazed=self.finished)
            if self.finished and room.id not in self.stairs_down:
                strips.add_skirting(walls, ring)
            add_mesh("walls", walls)
            add_mesh(
                "ceiling", slabs.ceiling(face_loop(ring), storey.ceilings[room.id], _wells(self.stairs_up, room.id))
            )
            railings, height = Shape(), self.style.storey_height
            if stair := self.stairs_up.get(room.id):
                add_mesh("steps", steps.steps(stair, height))
                steps.add_stair_railings(railings, stair, ring, height, self.finished)
            if stair := self.stairs_down.get(room.id):
                steps.add_well_railing(railings, stair, ring, room.id in self.stairs_up, self.finished)
            if railings.sheets:
                add_mesh("railings", railings)

    def add_stack(self, stack: list[str], stair: Stair | None, plan: Plan) -> None:
        """A marker at the foot of each stair."""
        level = {room.id: room.storey for room in plan.rooms}
        tags = {frozenset(link.between): link.tags for link in plan.openings}
        for pair in pairwise(stack):
            properties: Properties = {
                "marker": "door",
                "type": "stairs",
                "tags": tags[frozenset(pair)],
                "connections": list(pair),
                "form": stair.form if stair else "none",
                "width": round(stair.foot.width, 3) if stair else 0.0,
                "height": self.style.storey_height,
            }
            point, way = (stair.foot.end, stair.foot.direction) if stair else (self.middles[pair[0]], 1j)
            name = "_".join(["door", *(self.room_names[room] for room in pair)])
            place, turn = (point.real, point.imag, 0.0), cmath.phase(way / 1j)
            marker = Part(name, self.storey_names[level[pair[0]]], location=place, turn=turn, properties=properties)
            if fault := shortcoming(stair, self.style):
                marker.problem = (
                    f"The stairs from '{pair[0]}' to '{pair[1]}' {fault}. "
                    "Enlarge these rooms, raise the scale, or move their doors to one end."
                )
            self.add(marker)

    def add_openings(self, storey: Storey, openings: list[Opening], parent: str) -> None:
        has_leaves = self.finished and "door" not in self.from_kit
        doors = [opening for opening in openings if has_leaves and opening.link.kind == "door" and opening.depths]
        leaves = dict(zip(map(id, doors), hang_doors(storey, doors, self.stairs_up | self.stairs_down), strict=True))
        for opening in openings:
            kind, height = opening.link.kind, opening.cut.high - opening.cut.low
            marker = self.add_opening_marker(opening, parent)
            if not opening.depths or self.style.look == "massing":
                continue
            if kind in self.from_kit:
                slot = opening.width, (opening.depths[0] - opening.depths[1]) / 2, height
                role = "glass" if kind == "window" else "leaf"
                self.add(Part(f"{marker}_kit_{role}", marker, slot=slot, properties={"kit": kind}))
            elif self.finished and kind == "window":
                frame, glass = joinery.window(opening.width, height, opening.depths)
                self.add(Part(f"{marker}_frame", marker, frame))
                self.add(Part(f"{marker}_glass", marker, glass))
            elif self.finished and kind == "door":
                self.add(Part(f"{marker}_frame", marker, joinery.door_frame(opening.width, height, opening.depths)))
                for leaf in leaves[id(opening)]:
                    self.add_leaf(leaf, opening, marker)

    def add_opening_marker(self, opening: Opening, parent: str) -> str:
        link, cut, centre = opening.link, opening.cut, opening.centre
        properties: Properties = {"width": round(opening.width, 3), "height": round(cut.high - cut.low, 3)}
        if link.kind == "window":
            name = f"window_{self.room_names[opening.room]}"
            properties |= {"marker": "window", "room": opening.room}
        else:
            name = "_".join(["door", *(self.room_names[side] for side in link.between)])
            properties |= {"marker": "door", "type": link.kind, "tags": link.tags, "connections": list(link.between)}
        place, turn = (centre.real, centre.imag, cut.low), cmath.phase(opening.direction)
        return self.add(Part(name, parent, location=place, turn=turn, properties=properties))

    def add_leaf(self, leaf: Leaf, door: Opening, marker: str) -> None:
        hinge = (leaf.hinge - door.centre) / door.direction
        shut = 0.0 if (leaf.shut / door.direction).real > 0 else math.pi
        self.add(
            Part(
                f"{marker}_leaf",
                marker,
                joinery.leaf(leaf.width, door.cut.high, -leaf.turn),
                location=(hinge.real, hinge.imag, 0.0),
                turn=shut + leaf.turn * math.radians(min(self.style.leaf_angle, leaf.swing)),
                properties={"opens_into": leaf.room, "shut_angle": math.degrees(shut), "swing": leaf.turn * leaf.swing},
            )
        )

    def add_player_start(self, plan: Plan) -> None:
        """Just inside the entrance nearest the ground, looking in along its y axis; else in the first room."""
        room, turn = min(plan.rooms, key=lambda room: abs(room.storey)), 0.0
        point = self.middles[room.id]
        if self.entrances:
            _, door = min(self.entrances, key=lambda entrance: abs(entrance[0]))
            room, turn = next(room for room in plan.rooms if room.id == door.room), cmath.phase(door.direction)
            point, walls, step = self.middles[room.id], sides(room.polygon), 0.5 * self.style.scale
            inside = door.centre + 1j * door.direction * step
            if contains(walls, inside) and min(distance(inside, *wall) for wall in walls) > 0.85 * step:
                point = inside
        place = (point.real, point.imag, 0.0)
        properties: Properties = {
            "marker": "player_start",
            "type": "player_start",
            "tags": [],
            "connections": [room.id],
        }
        self.add(Part("player_start", self.storey_names[room.storey], location=place, turn=turn, properties=properties))
