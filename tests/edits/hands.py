"""What a designer does, through Blender's own operators wherever it has one. It runs in any Blender.

Each function works on the active house, takes plain values, and names parts as an export does.
"""

import time

import bmesh
import bpy

from housediffusion_blender.editor import background, drag_task, locks
from housediffusion_blender.scene.roots import active_root, plan_of, set_active_root
from housediffusion_blender.scene.roster import parts_in

MARK = 1000  # a reshaped mesh has a corner whose U is this, plus the edit's number
TILT = 1e-3  # a moved part is tilted by this, times the edit's number; the builder tilts nothing


def house():
    return active_root(bpy.context)


def part(name):
    return parts_in(house())[name]


def select(*objects):
    """The first becomes the active one."""
    bpy.ops.object.select_all(action="DESELECT")
    for obj in objects:
        obj.select_set(True)
    bpy.context.view_layer.objects.active = objects[0]


def click(*names):
    """Closes the cutaway if it hides one of the parts."""
    if any(part(name).hide_viewport for name in names):
        house().housediffusion_house.cutaway = False
    select(*map(part, names))


def press(operator, **properties):
    assert getattr(bpy.ops.housediffusion, operator)(**properties) == {"FINISHED"}


def set_setting(name, value):
    setattr(house().housediffusion_house, name, value)


def work_on(name):
    set_active_root(bpy.context, bpy.data.objects[name])


def reshape(name, number):
    """In Edit Mode: adds a marked triangle that stands on a vertex."""
    click(name)
    bpy.ops.object.mode_set(mode="EDIT")
    mesh = bmesh.from_edit_mesh(part(name).data)
    foot = next(iter(mesh.verts))
    steps = (0.3, 0.2), (0.0, 0.4)
    tips = [mesh.verts.new((foot.co.x + across, foot.co.y + 0.1, foot.co.z + up)) for across, up in steps]
    mesh.faces.new([foot, *tips]).loops[1][mesh.loops.layers.uv[0]].uv = MARK + number, 0
    bmesh.update_edit_mesh(part(name).data)
    bpy.ops.object.mode_set(mode="OBJECT")


def move(name, number):
    part(name).location.z += 0.25
    part(name).rotation_euler.x = TILT * number


def delete(*names):
    click(*names)
    bpy.ops.object.delete()


def delete_selected_and_undo():
    """With the Delete key, Blender records the undo step before any handler has run."""
    bpy.ops.ed.undo_push(message="Select")
    bpy.ops.object.delete("EXEC_DEFAULT", True)
    bpy.ops.ed.undo()


def dress(name):
    """A modifier that adds faces, and a custom property."""
    if "Thick" not in part(name).modifiers:  # a second one twists faces, which have no one cut into triangles
        part(name).modifiers.new("Thick", "SOLIDIFY")
    part(name)["loot"] = 3


def paint(name, material):
    part(name).material_slots[0].material = bpy.data.materials.get(material) or bpy.data.materials.new(material)


def smooth_house():
    set_setting("cutaway", False)
    select(*(obj for obj in parts_in(house()).values() if obj.type == "MESH"))
    bpy.ops.object.shade_smooth()


def add_box(name, place, size=0.5, parent=None):
    """At a place in the house's frame. `parent` is "house", a part's name, or None."""
    root = house()
    parent = parent and (root if parent == "house" else part(parent))
    bpy.context.view_layer.update()
    bpy.ops.mesh.primitive_cube_add(size=size, location=place)
    box = bpy.context.object
    box.name = name
    box.matrix_basis = root.matrix_world @ box.matrix_basis
    if parent:
        box.parent = parent
        box.matrix_parent_inverse = parent.matrix_world.inverted()
    set_active_root(bpy.context, root)


def cut_hole(name, cutter, place, parent=None):
    add_box(cutter, place, 0.7, parent)
    part(name).modifiers.new(cutter, "BOOLEAN").object = bpy.data.objects[cutter]


def place_house(location=(0, 0, 0), turn=0.0, scale=(1, 1, 1)):
    root = house()
    root.location, root.rotation_euler, root.scale = location, (0, 0, turn), scale


def duplicate_all(step=(30, 0, 0)):
    """A, Shift-D and a drag. Blender updates the scene between the last two."""
    bpy.context.view_layer.objects.active = house()
    bpy.ops.object.select_all(action="SELECT")
    bpy.ops.object.duplicate()
    bpy.ops.transform.translate(value=step)


def start(template, variants):
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    press("use_template", template=template)
    house().housediffusion_variants.count = variants
    press("generate")


def generate(seed):
    locks.set_locks(house(), locks.locked_by_hand(house()), locked=False)
    house().housediffusion_variants.seed = seed
    press("generate")


def lock_and_reroll(room):
    """Where the rest will not fit round the room, the add-on says so and the house stays."""
    locks.set_locks(house(), locks.locked_by_hand(house()), locked=False)
    locks.toggle(house(), [room])
    try:
        press("reroll")
    except RuntimeError as error:
        if "Traceback" in str(error):
            raise
    locks.toggle(house(), [room])


def drag_wall(room, side):
    """Drags one of a room's walls by 0.3 m, if it can go there."""
    polygon = next(each["polygon"] for each in plan_of(house())["rooms"] if each["id"] == room)
    start, end = (complex(*polygon[(side + step) % len(polygon)]) for step in (0, 1))
    grab = (start + end) / 2
    to = grab + 0.3j * (end - start) / abs(end - start)
    task = drag_task.follow_hand(house(), "wall", [grab.real, grab.imag])
    task.wish = {"to": [to.real, to.imag]}
    task.release()
    while background.tick() is not None:
        time.sleep(0.005)


def end_step(number):
    """Records an undo step, as Blender does after each thing that a person does."""
    bpy.context.scene["step"] = number
    bpy.context.view_layer.update()
    bpy.ops.ed.undo_push(message=f"Step {number}")


def undo_to(number):
    while bpy.context.scene["step"] != number:
        bpy.ops.ed.undo()


def begin_step():
    """Marks any undo steps that the add-on records before `end_step`."""
    bpy.context.scene["step"] = -1


def reopen(path):
    bpy.ops.wm.save_as_mainfile(filepath=path)
    bpy.ops.wm.open_mainfile(filepath=path)


def link(path, name, as_instance=False):
    """Saves the scene, and links all of its objects into a new file."""
    collection = bpy.data.collections.new("Linked")
    collection.use_fake_user = True
    for obj in bpy.context.scene.objects:
        collection.objects.link(obj)
    bpy.ops.wm.save_as_mainfile(filepath=path, copy=True)
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    bpy.ops.wm.link(directory=f"{path}/Collection/", filename="Linked", instance_collections=as_instance)
    bpy.context.view_layer.objects.active = bpy.data.objects["Linked" if as_instance else name]


def open_file(path):
    bpy.ops.wm.open_mainfile(filepath=path)


def open_linked_file(path):
    """The one that `link` saved, without the collection that it added."""
    open_file(path)
    bpy.data.collections.remove(bpy.data.collections["Linked"])
