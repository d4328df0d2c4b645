"""Unity and Unreal bake their navigation with Recast, so it stands in for them, with their default agents."""

import json
import math
from typing import NamedTuple

import numpy as np
import pytest
import trimesh

from tests.engines.programs import needs_node, run_node

pytestmark = needs_node


class Agent(NamedTuple):
    radius: float
    height: float
    climb: float
    slope: float  # degrees
    voxel_width: float
    voxel_height: float

    def settings(self):
        """In Recast's words, where lengths count voxels."""
        return {
            "cs": self.voxel_width,
            "ch": self.voxel_height,
            "walkableRadius": math.ceil(round(self.radius / self.voxel_width, 6)),
            "walkableHeight": math.ceil(round(self.height / self.voxel_height, 6)),
            "walkableClimb": math.floor(round(self.climb / self.voxel_height, 6)),
            "walkableSlopeAngle": self.slope,
        }


AGENTS = {
    "real": Agent(0.25, 1.75, 0.25, 45, 0.05, 0.05),
    "unity": Agent(0.5, 2.0, 0.4, 45, 1 / 6, 1 / 12),
    "unreal": Agent(0.34, 1.44, 0.35, 44, 0.19, 0.1),
}


def nodes_of(house):
    """From a .glb's JSON chunk, whose length stands after the file's header."""
    content = house.read_bytes()
    return json.loads(content[20 : 20 + int.from_bytes(content[12:16], "little")])["nodes"]


def rooms_without_path(house, agent, folder):
    scene = trimesh.load(house)
    places = {"player_start": {}, "room": {}}
    for node in nodes_of(house):
        extras = node.get("extras", {})
        if extras.get("marker") in places:
            places[extras["marker"]][extras.get("id")] = scene.graph[node["name"]][0][:3, 3].tolist()

    # Unreal bakes from the hulls, where a house has them.
    names = [name for name in scene.graph.nodes_geometry if name.startswith("UCX_")] or scene.graph.nodes_geometry
    placed = (scene.graph[name] for name in names)
    positions = np.concatenate(
        [trimesh.transform_points(scene.geometry[mesh].triangles.reshape(-1, 3), matrix) for matrix, mesh in placed]
    )
    job = {
        "positions": positions.ravel().tolist(),
        "indices": list(range(len(positions))),
        "settings": agent.settings(),
        "start": places["player_start"][None],
        "goals": places["room"],
    }
    (folder / "job.json").write_text(json.dumps(job))
    ends = run_node("recast_paths.js", folder / "job.json")
    assert ends
    return [room for room, end in ends.items() if not end or math.dist(end, places["room"][room]) > 2 * agent.radius]


@pytest.mark.parametrize(("preset", "look"), [("real", "finished"), ("unity", "blockout"), ("unreal", "blockout")])
def test_a_path_leads_to_every_room_of_three_storeys(house_file, tmp_path, preset, look):
    assert rooms_without_path(house_file("villa", preset, look), AGENTS[preset], tmp_path) == []


def test_doors_of_real_width_are_found_too_narrow_for_unity(house_file, tmp_path):
    cut_off = rooms_without_path(house_file("flat", "real", "blockout"), AGENTS["unity"], tmp_path)
    assert "bed" in cut_off
    assert "living" not in cut_off
