"""What a finished plan promises, checked from its document alone."""

from itertools import combinations

import pytest
import shapely
from shapely import LineString, Point, Polygon

from housediffusion_blender.plan.check import check_plan


def shapes_of(plan):
    return {room.id: Polygon(room.polygon) for room in plan.rooms}


def storey_of(window, plan):
    own = next(room.storey for room in plan.rooms if room.id == window.room)
    return own if window.storey is None else window.storey


def merged(shapes):
    grown = shapely.buffer(list(shapes), 1e-4, join_style="mitre")
    return shapely.union_all(grown).buffer(-1e-4, join_style="mitre")


def assert_valid(plan, diagram):
    check_plan(plan.as_json())
    assert type(plan).model_validate(plan.as_json()).as_json() == plan.as_json()
    assert plan.misses is None
    shapes, outlines, types = shapes_of(plan), {}, plan.room_types()
    assert [(door.between, door.kind) for door in plan.doors] == [(door.between, door.kind) for door in diagram.doors]
    assert all(
        shape.exterior.is_ccw and not shape.buffer(-0.49, join_style="mitre").is_empty for shape in shapes.values()
    )
    for level in sorted({room.storey for room in plan.rooms}):
        own = {room.id: shapes[room.id] for room in plan.rooms if level in (room.storey, *room.upper_storeys)}
        whole = outlines[level] = merged(own.values())
        indoors = merged(own[room.id] for room in plan.rooms if room.id in own and not types[room.id].open_air)
        assert Polygon(whole.exterior).area == pytest.approx(sum(shape.area for shape in own.values()), abs=1e-2)
        assert level <= 0 or outlines[level - 1].buffer(0.01).contains(indoors) or indoors.is_empty
        doors = [door for door, at in zip(plan.doors, diagram.door_storeys(), strict=True) if at == level]
        windows = [window for window in plan.windows if storey_of(window, plan) == level]
        openings = [(door.segment, [own.get(end, whole) for end in door.between]) for door in doors]
        openings += [(window.segment, [own[window.room], indoors]) for window in windows]
        for segment, sides in openings:
            assert all(side.boundary.buffer(1e-3).covers(LineString(segment)) for side in sides)
        party_walls = shapely.MultiLineString(plan.party_walls or []).buffer(0.01, cap_style="flat")
        assert not any(party_walls.intersects(LineString(segment).centroid) for segment, _ in openings)
        assert all(LineString(a).distance(LineString(b)) > 0.09 for (a, _), (b, _) in combinations(openings, 2))

    for asked, door in zip(diagram.doors, plan.doors, strict=True):
        if door.kind == "stairs":
            assert shapes[door.between[0]].hausdorff_distance(shapes[door.between[1]]) < 1e-3
        else:
            assert LineString(door.segment).length > (asked.width or 0.7) - 1e-3
    for room in diagram.rooms:
        shape = shapes[room.id]
        assert shape.area == pytest.approx(room.area or shape.area, rel=0.1)
        assert room.corners in (None, len(shape.exterior.coords) - 1)
        assert not room.min_width or not shape.buffer(0.002 - room.min_width / 2, join_style="mitre").is_empty
        assert not room.pinned or shape.distance(Point(room.at)) < 2e-3
        assert not room.polygon or shape.hausdorff_distance(Polygon(room.polygon)) < 2e-3
    assert bool(plan.footprint) == bool(diagram.footprint)
    assert not plan.footprint or outlines[0].hausdorff_distance(Polygon(plan.footprint)) < 0.011
