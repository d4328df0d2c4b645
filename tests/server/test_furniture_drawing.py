"""Furniture in a plan's drawing."""

from xml.etree.ElementTree import fromstring

from housediffusion_blender.catalog.settings import Settings
from housediffusion_blender.house.assemble import house_parts
from housediffusion_blender.plan.reading import read_plan
from model_server.floorplan.furniture import furnisher
from model_server.floorplan.plan import Plan
from model_server.floorplan.svg import draw_plan
from tests.house.sample_plans import villa


def test_a_drawing_shows_the_props_that_stand_in_the_built_house():
    plan = Plan.model_validate(villa())
    layers = [
        group for group in fromstring(draw_plan(plan, furnisher(plan))).iter() if group.get("class") == "furniture"
    ]
    drawn = [group[0].text for layer in layers for group in layer]
    parts = house_parts(read_plan(villa()), Settings(furnish=True))
    built = [
        part.properties["type"] for part in parts if part.properties.get("marker") == "prop" and not part.location[2]
    ]
    assert "bed" in drawn
    assert sorted(drawn) == sorted(built)
    assert "furniture" not in draw_plan(plan)
