from xml.etree import ElementTree

from model_server.floorplan.svg import draw_plan
from tests.server.buildings import block, great_hall, terraced


def words(plan, **options):
    return [node.text for node in ElementTree.fromstring(draw_plan(plan, **options)).findall(".//{*}text")]


def test_like_storeys_are_drawn_once(plans_for):
    (plan,) = plans_for(block(range(6)), count=1)
    furnished = []
    captions = [line for line in words(plan, furniture=lambda _, level: furnished.append(level)) if "storey" in line]
    assert [caption.split(" · ")[0] for caption in captions] == ["storey 0", "storeys 1 to 5"]
    assert furnished == [0, 1]


def test_a_tall_room_stands_on_both_its_storeys(plans_for):
    found = words(plans_for(great_hall(), count=1)[0])
    assert (found.count("hall"), found.count("2 storeys high"), found.count("open to below")) == (2, 1, 1)


def test_a_key_is_named_at_its_door_and_in_its_room_as_text(plans_for):
    name = '</text><script>"&'
    diagram = terraced()
    diagram["rooms"][1]["keys"] = [name]
    diagram["doors"][0] |= {"one_way": True}
    diagram["doors"][-1] |= {"key": name, "secret": True, "one_way": True}
    found = words(plans_for(diagram, count=1)[0])
    assert found.count(name) == 3  # the one at the door has a halo
    assert found.count("S") == 1
