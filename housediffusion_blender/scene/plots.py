"""A street's plots. Each is one mesh object in a collection of its own: an outline at first, and then its building.

A building is not a house: it has no parts and no handlers watch it, so hundreds weigh little. It holds a house's
plan and settings, from which it can be opened as one.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import bpy
from bpy.props import BoolProperty, PointerProperty, StringProperty

from ..plan.geometry.loops import Loop, Segment
from .materials import Library
from .records import PREFIX, is_root
from .tree import Object

STREET = f"{PREFIX}_street"  # marks a street's collection
WAITING = "It was stopped before its building was made."
_ABOVE_GROUND = 0.05  # metres at which an outline floats
_EMPTY = "finished_empty_plot:paint:e0402a"  # the role of its material


@dataclass
class PlotRecord:
    """Lengths are the plan's metres, in the object's own frame."""

    number: int
    outline: list[list[float]]
    party_walls: list[list[list[float]]]
    preset: str
    units: float  # of the scene, to a metre of the plan
    seed: int
    kind: str = ""
    storeys: int | None = None
    to_road: float = 0.0  # the length of a path from its front, if it gets paths
    problem: str = WAITING  # why it has no building
    is_unfit: bool = False  # whether it can never have one
    given_name: str = ""
    settings: dict[str, Any] = field(default_factory=dict)  # its building's
    raised: float = 0.0  # from the ground to its floor, in the scene's units
    fingerprint: int = 0  # of its building as it was made

    @property
    def loop(self) -> Loop:
        return [complex(*point) for point in self.outline]

    @property
    def party_segments(self) -> list[Segment]:
        return [(complex(*start), complex(*end)) for start, end in self.party_walls]

    def save(self, obj: Object) -> None:
        obj.housediffusion_plot.record = json.dumps(vars(self))


class HouseDiffusionPlot(bpy.types.PropertyGroup):
    record: StringProperty(options={"HIDDEN"})
    ground: PointerProperty(type=bpy.types.Object)
    enterable: BoolProperty(
        name="Can Be Entered",
        description="Export its interior. When off, it is exported as a shell with its doors shut",
        default=True,
        options=set(),
    )


def is_plot(obj: Object | None) -> bool:
    return obj is not None and obj.is_property_set("housediffusion_plot") and bool(obj.housediffusion_plot.record)


def has_building(obj: Object) -> bool:
    """Of a plot."""
    return bool(obj.housediffusion_house.plan)


def plot_record(obj: Object) -> PlotRecord:
    return PlotRecord(**json.loads(obj.housediffusion_plot.record))


def add_street(scene: Any) -> Any:
    """An empty collection for a street's plots."""
    street = bpy.data.collections.new("Street")
    street[STREET] = True
    scene.collection.children.link(street)
    return street


def streets_in(scene: Any) -> list[Any]:
    """Looks into no street, since one may hold hundreds of collections."""
    found = list(scene.collection.children)
    for collection in found:
        found += () if STREET in collection else collection.children
    return [collection for collection in found if STREET in collection]


def buildings_in(scene: Any) -> Iterator[Object]:
    """The plots that have a building, and the houses that have been opened in a street."""
    in_streets = {obj for street in streets_in(scene) for obj in street.all_objects}
    return (
        obj for obj in scene.objects if (is_plot(obj) or (is_root(obj) and obj in in_streets)) and has_building(obj)
    )


def add_plot(street: Any, record: PlotRecord) -> Object:
    """An empty one, in a collection of its own."""
    obj: Object = bpy.data.objects.new(f"Plot {record.number}", bpy.data.meshes.new("Plot"))
    record.given_name = obj.name
    record.save(obj)
    _draw_outline(obj.data, record)
    collection = bpy.data.collections.new(f"{street.name} {record.number}")
    collection.objects.link(obj)
    street.children.link(collection)
    return obj


def mark_failed(obj: Object, problem: str) -> None:
    """An empty plot shows its reason as its name, as far as that has room."""
    record = plot_record(obj)
    record.problem = problem
    rename(obj, record, f"Plot {record.number}: {problem}")
    record.save(obj)
    obj.show_name = True
    if not obj.data.materials:
        obj.data.materials.append(Library()[_EMPTY])


def rename(obj: Object, record: PlotRecord, name: str) -> None:
    """Unless the designer has named it."""
    if obj.name == record.given_name:
        obj.name = name
        record.given_name = obj.name


def _draw_outline(mesh: Any, record: PlotRecord) -> None:
    units = record.units
    corners = [(x * units, y * units, _ABOVE_GROUND * units) for x, y in record.outline]
    mesh.from_pydata(corners, [], [range(len(corners))] if len(corners) > 2 else [])
