"""The objects that designers take footprints and rooms from. Window scenarios use these too."""

import bpy


def select(data, name="Plot"):
    """A new object of a mesh or a curve, active and selected."""
    obj = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(obj)
    obj.select_set(True)
    bpy.context.view_layer.objects.active = obj
    return obj


def mesh_of(points, faces, edges=()):
    mesh = bpy.data.meshes.new("Plot")
    mesh.from_pydata([(*point, 0)[:3] for point in points], edges, faces)
    return mesh


def loose_faces(faces):
    """Each face has vertices of its own, as in many imported meshes."""
    places = iter(range(sum(map(len, faces))))
    return mesh_of([point for face in faces for point in face], [[next(places) for _ in face] for face in faces])


def walls_round(loop, height=6):
    ends = zip(loop, [*loop[1:], loop[0]], strict=True)
    return [[(*start, 0), (*end, 0), (*end, height), (*start, height)] for start, end in ends]


def building(outline, height=6):
    """Walls and a flat roof with no bottom face, as map importers make them."""
    return loose_faces([*walls_round(outline, height), [(*corner, height) for corner in outline]])


def traced(rooms):
    """A face for each room, which is given as a material's name and a polygon."""
    mesh = loose_faces([polygon for _, polygon in rooms])
    for slot, (face, (name, _)) in enumerate(zip(mesh.polygons, rooms, strict=True)):
        mesh.materials.append(bpy.data.materials.new(name) if name else None)
        face.material_index = slot
    return mesh
