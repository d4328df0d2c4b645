"""What the add-on draws over the 3D viewport, and when."""

from collections.abc import Sequence
from typing import Any

import bpy
from bpy.types import Context, Object

from ...editor import ground
from ...editor.checks import CHECKS
from ...editor.document import as_document
from ...editor.playback import playback_of
from ...editor.properties import diagram_of, options_of, variants_of
from ...editor.summaries import summary_of_house
from ...editor.units import Ruler
from ...editor.variants import raw_sample_on_show
from ...scene.roots import active_root
from . import colours
from .bubbles import GROUND, Bubbles, Hit
from .built_plan import BuiltPlan
from .canvas import Canvas
from .cards import draw_cards
from .draw_diagram import draw_diagram
from .draw_figures import draw_figures
from .draw_footprint import draw_footprint, draw_footprint_through_bubbles, draw_new_outline
from .draw_house import draw_on_house
from .draw_sample import dim_scene, draw_playback, draw_raw_sample
from .pointer import POINTER, Pointer
from .view import Plane, Viewport

TOOL = "housediffusion.sketch_tool"
TAB = "HouseDiffusion"
_handlers: list[Any] = []


def tool_is_active(context: Context) -> bool:
    tool = context.mode == "OBJECT" and context.workspace and context.workspace.tools.from_space_view3d_mode("OBJECT")
    return bool(tool and tool.idname == TOOL)


def is_showing(context: Context) -> bool:
    """The overlay keeps out of other work: it needs the tool in hand or the add-on's tab open."""
    space: Any = context.space_data
    if context.mode != "OBJECT" or not space.overlay.show_overlays:
        return False
    tabs = (region.active_panel_category for region in context.area.regions if region.type == "UI")  # type: ignore[union-attr]
    return tool_is_active(context) or (space.show_region_ui and TAB in tabs)


def bubbles_in(viewport: Viewport, root: Object) -> Bubbles:
    """A house's bubbles, where they lie in a viewport."""
    return Bubbles(diagram_of(root), Plane(viewport, ground.bubbles_to_world(root)))


def hit_at(viewport: Viewport, root: Object, pixel: Sequence[float]) -> Hit:
    """What a click at a pixel would act on. Bubbles lie over the house."""
    hit = bubbles_in(viewport, root).hit(pixel)
    return hit if hit != GROUND or raw_sample_on_show(root) else BuiltPlan(viewport, root).hit(pixel)


def compose(canvas: Canvas, root: Object, pointer: Pointer, with_cards: bool = True) -> None:
    """Gather all that the overlay shows of a house, from the bottom up."""
    diagram = diagram_of(root)
    document = as_document(diagram)
    verdict = CHECKS.verdict(root, document)
    playback = playback_of(root)
    sample = raw_sample_on_show(root)
    bubbles = bubbles_in(canvas.viewport, root)
    plan_plane = Plane(canvas.viewport, ground.plan_to_world(root))
    if playback or sample:
        dim_scene(canvas)
    draw_footprint(canvas, plan_plane, bubbles, verdict)
    if playback:
        draw_playback(canvas, plan_plane, playback, diagram.storey)
    elif sample:
        draw_raw_sample(canvas, plan_plane, sample, diagram.storey)
    else:
        built = BuiltPlan(canvas.viewport, root)
        if options_of(bpy.context).figures and (summary := summary_of_house(root)):
            draw_figures(canvas, built, summary)
        draw_on_house(canvas, built, document, pointer)
    if not playback or diagram.shift:
        draw_diagram(canvas, bubbles, document, verdict, pointer)
        draw_footprint_through_bubbles(canvas, bubbles, verdict)
    if pointer.outline:
        draw_new_outline(canvas, plan_plane, pointer.outline, Ruler.of(root))
    elif with_cards and not playback:
        draw_cards(canvas, variants_of(root), diagram.storey, pointer.button)


def draw() -> None:
    """Blender calls this for each viewport that it redraws."""
    context: Any = bpy.context
    if not is_showing(context):
        return
    canvas = Canvas(Viewport.of(context))
    root = active_root(context)
    if root and root.visible_get():
        pointer = POINTER if POINTER.region == context.region.as_pointer() else Pointer()
        compose(canvas, root, pointer, with_cards=context.space_data.show_gizmo)
    if tool_is_active(context) and not (root and diagram_of(root).rooms) and not POINTER.outline:
        left, _, right, top = canvas.viewport.free
        place = ((left + right) / 2, top - 10 * canvas.ui)
        canvas.note(["Click the ground to add a room"], place, 13, colours.PAPER, colours.SLATE)
    canvas.paint()


def register() -> None:
    _handlers.append(bpy.types.SpaceView3D.draw_handler_add(draw, (), "WINDOW", "POST_PIXEL"))


def unregister() -> None:
    bpy.types.SpaceView3D.draw_handler_remove(_handlers.pop(), "WINDOW")
