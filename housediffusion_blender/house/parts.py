"""A plan as a tree of named parts: storeys hold rooms, openings and the shell; those hold meshes."""

import cmath
import math
from collections import defaultdict
from dataclasses import dataclass, field

from .elements import joinery, slabs, strips
from .elements.roofs import roof
from .elements.walls import add_walls
from .geometry.fill import fill
from .geometry.loops import Loop, area, contains, distance, sides
from .geometry.shape import Point3, Shape
from .grid import snapped
from .naming import Names, safe_name
from .openings import Opening, cut_openings, without_gates
from .plan import OUTSIDE, Plan, Room
from .storey import Storey, face_loop, knitted, lay_out
from .style import SLAB, Style
from .swings import Leaf, hang_doors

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
    overhead: bool = False  # hidden by the cutaway
    properties: Properties = field(default_factory=dict)
    slot: Point3 | None = None  # for a door or window from the user's kit: the opening's width, middle in y, and height


def as_built(plan: Plan, style: Style) -> Plan:
    """The plan at its scale and on its grid."""
    scaled = knitted(plan).scaled(style.scale)
    return snapped(scaled, style.grid, style.scale) if style.grid else scaled


def house_parts(plan: Plan, style: Style, from_kit: frozenset[str] = frozenset()) -> list[Part]:
    """Every part, parents first. Openings of the kinds in `from_kit` get a slot instead of joinery."""
    return _Assembly(as_built(plan, style), style, from_kit).parts


def _standing_point(polygon: Loop) -> complex:
    """A point well inside a polygon, near its middle."""
    faces, walls = fill([polygon]), sides(polygon)
    middles = [sum(face) / len(face) for face in faces]
    centroid = sum(middle * area(face) for middle, face in zip(middles, faces, strict=True)) / area(polygon)
    inside = [centroid] * contains(walls, centroid) + middles
    return max(inside, key=lambda point: round(min(distance(point, *wall) for wall in walls), 6))


class _Assembly:
    def __init__(self, plan: Plan, style: Style, from_kit: frozenset[str]) -> None:
        self.parts: list[Part] = []
        self.style, self.from_kit, self.names = style, from_kit, Names()
        self.finished = style.look == "finished"
        self.room_names = {OUTSIDE: OUTSIDE} | {room.id: safe_name(room.id) for room in plan.rooms}
        self.middles = {room.id: _standing_point(room.polygon) for room in plan.rooms}
        self.connections: dict[str, list[str]] = defaultdict(list)
        for first, second in (link.between for link in plan.links if link.kind != "window"):
            self.connections[first].append(second)
            self.connections[second].append(first)
        self.entrances: list[tuple[int, Opening]] = []
        self.storey_names: dict[int, str] = {}
        storeys = plan.storeys()
        for number, level in storeys.items():
            self.add_storey(number, level, lowest=number == min(storeys), topmost=number == max(storeys))
        self.add_player_start(plan)

    def add(self, part: Part) -> str:
        part.name = self.names.claim(part.name)
        self.parts.append(part)
        return part.name

    def add_storey(self, number: int, plan: Plan, lowest: bool, topmost: bool) -> None:
        style, massing = self.style, self.style.look == "massing"
        storey = lay_out(plan.rooms, style, topmost)
        openings = cut_openings(storey, plan.links, style)
        self.entrances += [(number, o) for o in openings if o.beyond == OUTSIDE and o.link.kind != "window"]
        wanted = f"storey_{number}" if number >= 0 else f"basement_{-number}"
        place = (0.0, 0.0, number * style.storey_height)
        name = self.add(Part(wanted, None, location=place, properties={"marker": "storey", "storey": number}))
        self.storey_names[number] = name
        for room in plan.rooms:
            self.add_room(room, storey, name)
        self.add_openings(storey, openings, name)
        if storey.facade:
            self.add(Part(f"{name}_roof", name, roof(storey, style, topmost), overhead=True))
        thickness = SLAB if lowest else SLAB / 2
        self.add(Part(f"{name}_slab", name, slabs.slab(storey.footprint, style.outer_depth, thickness, massing)))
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
            "type": room.type,
            "label": room.label,
            "tags": room.tags,
            "connections": list(dict.fromkeys(self.connections[room.id])),
            "storey": room.storey,
            "area": round(area(room.polygon), 2),
        }
        marker = self.add(Part(f"room_{name}", parent, location=(middle.real, middle.imag, 0.0), properties=properties))

        def add_mesh(role: str, shape: Shape) -> None:
            self.add(Part(f"{name}_{role}", marker, shape, origin=middle, overhead=role == "ceiling"))

        if self.style.look == "massing":
            add_mesh("volume", slabs.volume(room, storey.wall_height))
            return
        add_mesh("floor", slabs.floor(room))
        if ring := storey.rings.get(room.id):
            walls = Shape()
            add_walls(walls, ring, storey.wall_height, f"wall_{room.type}", glazed=self.finished)
            if self.finished:
                strips.add_skirting(walls, ring)
            add_mesh("walls", walls)
            add_mesh("ceiling", slabs.ceiling(face_loop(ring), storey.ceilings[room.id]))

    def add_openings(self, storey: Storey, openings: list[Opening], parent: str) -> None:
        has_leaves = self.finished and "door" not in self.from_kit
        doors = [opening for opening in openings if has_leaves and opening.link.kind == "door" and opening.depths]
        leaves = dict(zip(map(id, doors), hang_doors(storey, doors), strict=True))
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
