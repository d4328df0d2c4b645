"""A tall room with a gallery that overlooks it."""

import bpy
import driver as d


def steps():
    bpy.data.batch_remove(list(bpy.data.objects))
    yield from d.open_sidebar(unfolded=("rooms", "building"))
    yield from d.use_template("two_storey_house")
    hall = d.diagram().rooms["living_room_1"]
    hall.storeys, d.diagram().front_choice = 2, "south"
    yield from d.press_button("arrange")
    yield from d.at_rest()
    yield from d.click(d.middle("living_room_1"))
    yield from d.screenshot("tall-room")
    over_the_hall = d.middle("living_room_1")
    yield from d.press("PAGE_UP")
    yield from d.drag(d.rim("corridor_1"), over_the_hall)
    assert d.document()["doors"][-1]["kind"] == "overlook"
    yield from d.screenshot("overlook")
