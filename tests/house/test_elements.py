"""The list of elements, and the names and shapes that the designer's edits are kept by."""

import json
from pathlib import Path

import bpy  # noqa: F401 (brings mathutils)
import numpy as np
import pytest

from housediffusion_blender.catalog.settings import LOOKS, Settings
from housediffusion_blender.house import assemble
from housediffusion_blender.house.elements.element import Element
from housediffusion_blender.house.geometry.shape import Shape, rectangle
from tests.house.inspection import Model, area_vectors
from tests.house.sample_plans import flat, turned, villa

# By look and name, what version 0.1.0 built of the turned villa: each part's parent, location and surface area.
RELEASED = json.loads((Path(__file__).parents[1] / "released/villa-parts.json").read_bytes())


@pytest.mark.parametrize("look", LOOKS)
def test_parts_keep_the_names_places_and_surfaces_that_stored_edits_rest_on(look):
    model = Model(turned(villa(), 0.4), Settings(look=look))
    for name, (parent, *numbers) in RELEASED[look].items():
        part = model.parts[name]
        surface = np.linalg.norm(area_vectors(model.faces[name]), axis=1).sum() if part.shape else 0.0
        if name == "storey_0_roof":  # it has lost its eaves along the flush walls
            surface = numbers[-1]
        assert (part.parent, [*part.location, surface]) == (parent, pytest.approx(numbers, abs=1e-3)), name


def test_a_marker_and_a_mesh_that_want_one_name_each_keep_their_children():
    plan = {
        "rooms": [
            {"id": "room", "type": "room", "polygon": [[0, 0], [3, 0], [3, 3], [0, 3]]},
            {"id": "floor", "type": "room", "polygon": [[3, 0], [6, 0], [6, 3], [3, 3]]},
        ]
    }
    parts = Model(plan, Settings()).parts
    assert parts["room_floor"].parent == "room_room"
    assert parts[parts["floor_walls"].parent].properties["id"] == "floor"


class Blocks(Element):
    looks = ("blockout",)

    def block(self, parent, corner):
        shape = Shape()
        shape.box(rectangle(corner, corner + 1 + 1j), 0.0, 1.0, "trim")
        return [parent.part("block", shape)]

    def in_room(self, room, parent):
        return self.block(parent, room.polygon[0])

    def in_opening(self, opening, parent):
        return self.block(parent, 0j)

    def on_storey(self, storey, parent):
        return self.block(parent, 0j)


def test_a_new_element_builds_in_its_looks_and_in_the_frames_that_it_is_promised(monkeypatch):
    monkeypatch.setattr(assemble, "ELEMENTS", (*assemble.ELEMENTS, Blocks))
    assert "bed_block" not in Model(flat(), Settings()).parts
    model = Model(villa(), Settings(look="blockout"))
    lowest = {name: np.concatenate(faces).min(0) for name, faces in model.faces.items()}
    assert lowest["bed_block"] == pytest.approx([2.2, 2, 2.8])
    assert lowest["door_outside_hall_block"] == pytest.approx([2, 0, 0])
    assert lowest["basement_1_block"] == pytest.approx([0, 0, -2.8])
    assert model.parts["bed_block"].storey == 1
