"""Makes the cards clickable, whichever tool is in hand."""

from typing import Any

from bpy.types import Context, Gizmo, GizmoGroup

from ...editor.playback import playback_of
from ...editor.properties import variants_of
from ...scene.roots import active_root
from . import cards
from .overlay import is_showing
from .pointer import POINTER
from .view import Viewport

_OPERATORS = {
    "star": "housediffusion.toggle_favourite",
    "show": "housediffusion.show_variant",
    "turn": "housediffusion.show_variant",
    "more": "housediffusion.more_variants",
}


class HOUSEDIFFUSION_GT_cards(Gizmo):
    bl_idname = "HOUSEDIFFUSION_GT_cards"

    def draw(self, context: Context) -> None:
        """The overlay draws the cards, so that they lie over the bubbles."""

    def test_select(self, context: Any, location: Any) -> int:
        root = active_root(context)
        buttons = cards.buttons(Viewport.of(context), variants_of(root)) if root else []
        POINTER.region = context.region.as_pointer()
        POINTER.button = cards.button_at(buttons, location)
        if POINTER.button >= 0:
            action, variant, _ = buttons[POINTER.button]
            properties: Any = self.target_set_operator(_OPERATORS[action], index=POINTER.button)
            if action != "more":
                properties.index = variant
        return POINTER.button


class HOUSEDIFFUSION_GGT_cards(GizmoGroup):
    bl_label = "House Variants"
    bl_space_type = "VIEW_3D"
    bl_region_type = "WINDOW"
    bl_options = {"PERSISTENT", "SCALE"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        root = active_root(context)
        return bool(root and root.visible_get() and not playback_of(root) and is_showing(context))

    def setup(self, context: Context) -> None:
        self.gizmos.new(HOUSEDIFFUSION_GT_cards.bl_idname)


CLASSES = (HOUSEDIFFUSION_GT_cards, HOUSEDIFFUSION_GGT_cards)
