"""A house says which rooms cannot be reached, and why."""

import pytest

from housediffusion_blender.catalog.presets import PRESETS
from housediffusion_blender.catalog.settings import LOOKS, Settings
from housediffusion_blender.house.assemble import house_parts
from housediffusion_blender.plan.reading import read_plan
from housediffusion_blender.scene.roots import show_plan
from housediffusion_blender.scene.settings import configure
from tests.house.sample_plans import flat, rectangle, stair_tower, stairwell, villa


def problems(plan, settings):
    return [part.problem for part in house_parts(read_plan(plan), settings) if part.problem]


@pytest.mark.parametrize("preset", PRESETS)
def test_a_sound_house_has_no_problem(preset):
    assert problems(flat(), PRESETS[preset].settings) == []
    assert problems(villa(), PRESETS[preset].settings) == []


@pytest.mark.parametrize("look", LOOKS)
def test_a_room_without_a_door_is_named(look):
    plan = flat()
    del plan["doors"][1]
    assert problems(plan, Settings(look=look)) == ["Room 'bed' cannot be reached. Add a door."]


@pytest.mark.parametrize(
    ("length", "width", "cause"),
    [(1.6, 1.2, "do not fit"), (3, 1.2, "are as steep as a ladder"), (6.5, 1.2, "")],
)
def test_stairs_that_cannot_be_climbed_cut_the_upper_storey_off(length, width, cause):
    plan = stairwell(rectangle(0, 0, width, length), [[0.1, 0], [1, 0]], [[1, length], [0.1, length]])
    expected = f"Rooms 'room_1' and 'stairs_1' cannot be reached. The stairs from 'stairs_0' to 'stairs_1' {cause}."
    assert [problem[: len(expected)] for problem in problems(plan, Settings())] == ([expected] if cause else [])


def test_a_door_on_an_upper_storey_is_a_way_in():
    door = [[0.2, 0], [1.1, 0]]
    (problem,) = problems(stair_tower(rectangle(0, 0, 1.4, 1.4), [[door], [door]]), Settings())
    assert problem.startswith("The stairs from 'stairs_0' to 'stairs_1' do not fit.")


def test_a_ladder_beside_proper_stairs_is_reported_but_cuts_nothing_off():
    plan = villa()
    for storey, neighbour in enumerate(("hall", "landing")):
        name = f"back_{storey}"
        plan["rooms"].append({"id": name, "type": "stairs", "storey": storey, "polygon": rectangle(-2, 0, 0, 2)})
        plan["doors"].append({"between": [name, neighbour], "segment": [[0, 0.5], [0, 1.4]]})
    plan["doors"].append({"between": ["back_0", "back_1"], "kind": "stairs"})
    (problem,) = problems(plan, Settings())
    assert problem.startswith("The stairs from 'back_0' to 'back_1'")


def test_the_panel_names_a_door_that_thick_walls_have_shut(root):
    plan = flat()
    plan["rooms"][3]["type"] = "storage"
    plan["rooms"][3]["polygon"] = rectangle(3, 5, 6, 8)
    plan["doors"][3]["segment"] = [[3.1, 5], [3.9, 5]]
    show_plan(root, plan)
    assert root.housediffusion_house.problem == ""
    configure(root, inner_wall=0.6)
    assert root.housediffusion_house.problem.startswith(
        "Room 'deck' cannot be reached. The door between 'living' and 'deck' is too narrow"
    )
