"""The designer's collection of modules: reading it, and fitting the house's sizes to it."""

from dataclasses import dataclass
from typing import Any

from mathutils import Matrix

from ..catalog.modules import DOOR_WALL, FLOOR, ROOF_EDGE, WALL, WINDOW_WALL, Module, faults_of, kind_of
from ..catalog.settings import FINEST_GRID, FLAT, LIMITS
from ..house.geometry.shape import Point3
from ..plan.errors import HouseError
from .kit import Kit, measured
from .records import record_of
from .tree import Object

_ON_THE_WALLS_LINE = (WALL, WINDOW_WALL, DOOR_WALL, ROOF_EDGE)
_THINNEST = 0.01  # metres that a flat module is taken to have
_HIDDEN = 0.01  # keeps what is built along the outer walls inside the modules


@dataclass(frozen=True)
class ModularKit:
    modules: tuple[Module, ...]
    objects: dict[str, Kit]  # by the module's name
    unused: list[str]  # why some objects are no modules

    def piece(self, name: str, number: int, stretch: Point3) -> tuple[Object, Matrix]:
        """One of a module's meshes, and its place about the middle of the module's foot, or of a floor's top."""
        kit, kind = self.objects[name], kind_of(name)
        anchor = (kit.low + kit.high) / 2
        anchor.z = kit.high.z if kind == FLOOR else kit.low.z
        if kind in _ON_THE_WALLS_LINE:  # so that a sill or a cornice does not shift its wall
            wall = self.objects[next(module.name for module in self.modules if module.kind == WALL)]
            anchor.y = (wall.low.y + wall.high.y) / 2
        source, matrix = kit.pieces[number]
        return source, Matrix.Diagonal((*stretch, 1.0)) @ Matrix.Translation(-anchor) @ matrix

    def faults(self, grid: float, storey_height: float) -> list[str]:
        return [*faults_of(self.modules, grid, storey_height), *self.unused]

    def sizes(self) -> dict[str, Any]:
        """The settings with which the first wall fits as it is. Raises HouseError if no house can have them."""
        wall = next((module for module in self.modules if module.kind == WALL), None)
        if not wall:
            return {}
        width, thickness, height = wall.size
        limits = {"wide": (width, (FINEST_GRID, LIMITS["grid"][1])), "high": (height, LIMITS["storey_height"])}
        for word, (size, (low, high)) in limits.items():
            if not low <= size <= high:
                raise HouseError(f"'{wall.name}' is {size:.3g} m {word}, and a wall can be {low:g} to {high:g} m.")
        inner = min(max(thickness, LIMITS["inner_wall"][0] + _HIDDEN), LIMITS["inner_wall"][1])
        roof = {"roof": FLAT} if any(module.kind == ROOF_EDGE for module in self.modules) else {}
        return {"grid": width, "storey_height": height, "inner_wall": inner, "outer_wall": inner - _HIDDEN} | roof


def read_modules(collection: Any, units_per_metre: float) -> ModularKit:
    """Each object without a parent is a module, with its children. Its name says which kind."""
    modules, objects, unused = [], {}, []
    members = set(collection.all_objects) if collection else set()
    for top in sorted((obj for obj in members if obj.parent not in members), key=lambda obj: obj.name):
        if top.type not in {"MESH", "EMPTY"} or record_of(top) or top.housediffusion_house.plan:
            continue
        kind, kit = kind_of(top.name), measured(top)
        if not kind:
            unused.append(f"'{top.name}' is not used: its name does not say what it is.")
        elif not kit.pieces:
            unused.append(f"'{top.name}' is not used: it has no mesh.")
        else:
            x, y, z = (max(round(length / units_per_metre, 4), _THINNEST) for length in (kit.high - kit.low)[:])
            modules.append(Module(top.name, kind, (x, y, z), tuple(obj.name for obj, _ in kit.pieces)))
            objects[top.name] = kit
    return ModularKit(tuple(modules), objects, unused)
