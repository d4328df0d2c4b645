"""Reading a .glb without Blender."""

import json
import struct

import numpy as np
import trimesh


def gltf_nodes(path):
    data = path.read_bytes()
    (length,) = struct.unpack_from("<I", data, 12)
    return {node["name"]: node for node in json.loads(data[20 : 20 + length])["nodes"]}


def gltf_meshes(path):
    """By the node's name, in the house's frame with z up. A mesh of several materials comes whole."""
    scene = trimesh.load(path, force="scene", process=False)
    upright = trimesh.transformations.rotation_matrix(np.pi / 2, [1, 0, 0])
    names, pieces = gltf_nodes(path), {}
    for node in scene.graph.nodes_geometry:
        place, geometry = scene.graph[node]
        owner = node if node in names else scene.graph.transforms.parents[node]
        pieces.setdefault(owner, []).append(scene.geometry[geometry].copy().apply_transform(upright @ place))
    return {name: meshes[0] if len(meshes) == 1 else _joined(meshes) for name, meshes in pieces.items()}


def _joined(meshes):
    vertices, faces = trimesh.util.append_faces([mesh.vertices for mesh in meshes], [mesh.faces for mesh in meshes])
    return trimesh.Trimesh(vertices, faces, process=False)
