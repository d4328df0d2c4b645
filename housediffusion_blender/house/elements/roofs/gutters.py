"""Gutters along the eaves, and the pipes that come down from them."""

from ....plan.geometry.loops import dot, unit
from ...geometry.shape import Shape
from ...geometry.sweeps import bar, lathe, sweep
from ...model.house import House
from ...model.storey import Storey
from ..facade.plinths import foot_of
from ..faces import WallFace, faces_of
from .pitched import PitchedRoof

_SECTION = ((0.0, 0.015), (0.07, 0.015), (0.115, 0.06), (0.115, 0.125), (0.1, 0.125), (0.06, 0.07), (0.0, 0.07))
_PIPE = 0.07
_OFF_THE_WALL = 0.115  # to a pipe's middle, which clears the plinth
_FROM_A_CORNER = 0.55
_CLEAR_OF_OPENINGS = 0.2
_SHORTEST_EAVE = 2.5  # that has a pipe


def add_gutters(shape: Shape, roof: PitchedRoof, house: House, storey: Storey) -> None:
    runs = [(end, start) for start, end in roof.eaves]
    sweep(shape, runs, [(depth, roof.soffit + height) for depth, height in _SECTION], "gutter")
    for start, end in (run for run in runs if abs(run[1] - run[0]) > _SHORTEST_EAVE):
        along, overhang = unit(end - start), roof.slopes.overhang
        inset = (overhang + _FROM_A_CORNER) * along
        for at_eave in (start + inset, end - inset):
            if _has_a_way_down(house, storey, on_wall := at_eave - 1j * overhang * along):
                _add_pipe(shape, on_wall, along, roof, foot_of(house) - storey.number * house.settings.storey_height)
                break


def _has_a_way_down(house: House, storey: Storey, point: complex) -> bool:
    """Whether every storey down to the ground has bare wall there, with no balcony in front of it."""

    def is_on(faces: list[WallFace], margin: float) -> bool:
        for face in faces:
            along = face.side.along(point)
            is_in_plane = abs(dot(point - face.side.face[0], 1j * face.side.direction)) < 0.02
            if is_in_plane and any(first < along < last for first, last in face.free(0.0, 1e3, margin)):
                return True
        return False

    below = [faces_of(house, house.storeys[number]) for number in range(storey.number + 1) if number in house.storeys]
    return all(is_on(faces.outer, _CLEAR_OF_OPENINGS) and is_on(faces.rim, 0.0) for faces in below)


def _add_pipe(shape: Shape, on_wall: complex, along: complex, roof: PitchedRoof, ground: float) -> None:
    foot, head = (on_wall + 1j * reach * along for reach in (_OFF_THE_WALL, roof.slopes.overhang + 0.06))
    neck = roof.soffit - 0.42
    lathe(shape, foot, along, [(0.0, ground), (_PIPE, ground), (_PIPE, neck + 0.03), (0.0, neck + 0.03)], "gutter", 6)
    if abs(head - foot) > 0.01:
        bar(shape, (foot.real, foot.imag, neck), (head.real, head.imag, roof.soffit + 0.03), 0.8 * _PIPE, "gutter")
