"""Exports, read back without Blender."""

import re

import pytest

from tests.edits.eyes import measures
from tests.house.gltf import gltf_meshes


def exported_meshes(path):
    """The measures of each mesh that is drawn, by its name without an engine's suffix."""
    found = {}
    for name, mesh in gltf_meshes(path).items():
        if not re.search("^UCX_|_ramp", name):
            found[name.removesuffix("-col")] = measures(mesh.triangles)
    return found


def assert_alike(found, expected):
    """Two tables of measures."""
    assert sorted(found) == sorted(expected), found.keys() ^ expected.keys()
    for name, numbers in expected.items():
        assert found[name] == pytest.approx(numbers, rel=2e-3, abs=5e-3), (name, found[name], numbers)
