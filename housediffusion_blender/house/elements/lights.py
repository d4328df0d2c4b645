"""Lights: one under each ceiling lamp, and one at each fire or lantern."""

from collections.abc import Iterator

from ...plan.model import Room
from ..furnishing import RoomFurniture, furniture_of
from ..parts import Light, Parent, Part, Properties
from .element import WALKABLE_LOOKS, Element

# By a style's furniture: the colour of its lamps, and their watts for each square metre. Dark rooms take more.
_LAMPS = {
    "modern": ((1.0, 0.93, 0.84), 4.0),
    "classic": ((1.0, 0.83, 0.62), 4.8),
    "industrial": ((0.9, 0.96, 1.0), 5.0),
    "rustic": ((1.0, 0.78, 0.54), 8.0),
}
_FIRE = (1.0, 0.55, 0.24)
_LEAST_AREA = 4.0  # a smaller room is lit as one of this size
_USUAL_CEILING = 2.6
_BELOW_ITS_LAMP = 0.2
_BELOW_THE_CEILING = 0.5  # at least, so that the ceiling has no hot spot and beams throw no long shadows
_RADIUS = 0.12


class Lights(Element):
    looks = WALKABLE_LOOKS
    repeats = False  # each room has its own seed and locks

    def in_room(self, room: Room, parent: Parent) -> Iterator[Part]:
        if not (furniture := furniture_of(self.house, room)):
            return
        properties: Properties = {"marker": "light", "room": room.id}
        for point, height, light in (*self._lamps(room, furniture), *self._glows(furniture)):
            yield parent.marker(f"{parent.stem}_light", point, height, light=light, properties=properties)

    def _lamps(self, room: Room, furniture: RoomFurniture) -> Iterator[tuple[complex, float, Light]]:
        ceiling = self.house.height_of(room)
        colour, watts = _LAMPS[self.style.furniture]
        lowest = {
            placed.centre: placed.lift for placed in furniture.props.values() if placed.prop.type == "ceiling_lamp"
        }
        for point in furniture.lamps:
            share = max(furniture.area / len(furniture.lamps), _LEAST_AREA) * (ceiling / _USUAL_CEILING) ** 0.5
            height = min(lowest.get(point, ceiling) - _BELOW_ITS_LAMP, ceiling - _BELOW_THE_CEILING)
            yield point, height, Light(colour, round(watts * share, 1), _RADIUS)

    def _glows(self, furniture: RoomFurniture) -> Iterator[tuple[complex, float, Light]]:
        for placed in furniture.props.values():
            if prop_glow := placed.prop.glow:
                height, watts = prop_glow
                is_within = height * furniture.stock.up < (
                    placed.prop.height or height + 1
                )  # so it shines from its front
                point = placed.centre + placed.facing * placed.prop.depth / 2 * is_within
                yield point, height * furniture.stock.up, Light(_FIRE, watts, _RADIUS)
