"""Drags that the house follows."""

import numpy as np

from ...editor import drag_task
from ...editor.document import as_document
from ...editor.polygons import nearest_on, to_the_right, unit
from ...editor.units import Ruler
from .bubbles import Bubbles, Hit
from .built_plan import BuiltPlan
from .gestures import Gesture, Pixel
from .pointer import POINTER


class Live(Gesture):
    """Another gesture, with the plan redrawn as the bubbles move."""

    def __init__(self, gesture: Gesture) -> None:
        self.gesture = gesture
        self.hints = gesture.hints
        self.diagram = gesture.diagram
        self.task = drag_task.follow_diagram(self.diagram.root)

    def follow(self, bubbles: Bubbles, pixel: Pixel, snap: bool) -> None:
        self.gesture.follow(bubbles, pixel, snap)
        self.task.wish = as_document(self.diagram)

    def confirm(self) -> str:
        step = self.gesture.confirm()
        self.task.wish = as_document(self.diagram)
        self.task.release()
        return step

    def cancel(self) -> None:
        self.gesture.cancel()
        self.task.abandon()


class Slide(Gesture):
    """A wall moves across itself, and a door along its wall. The server says how far they can go."""

    hints = (("EVENT_CTRL", "Coarse steps"),)

    def __init__(self, bubbles: Bubbles, pixel: Pixel, hit: Hit) -> None:
        self.diagram = bubbles.diagram
        built = self._built(bubbles)
        self.ruler = Ruler.of(self.diagram.root)
        segment = built.segments(hit)[hit.place]
        is_wall = hit.part == "wall"
        along = unit(segment[1] - segment[0])
        start = built.plane.point(pixel)
        self.start = segment.mean(0) if start is None else start
        self.grab = nearest_on(segment[None], self.start)[0] if is_wall else segment.mean(0)
        self.way = to_the_right(along) if is_wall else along
        self.task = drag_task.follow_hand(self.diagram.root, "wall" if is_wall else "door", self.grab.tolist())

    def follow(self, bubbles: Bubbles, pixel: Pixel, snap: bool) -> None:
        if (point := self._built(bubbles).plane.point(pixel)) is not None:
            step = self.ruler.coarse_step if snap else self.ruler.fine_step
            distance = (point - self.start) @ self.way
            to = self.grab + self.way * round(distance / step) * step
            self.task.wish = {"to": to.tolist()}
            POINTER.slide = np.stack([self.grab, to])

    def confirm(self) -> str:
        self.task.release()
        return self.task.name

    def cancel(self) -> None:
        self.task.abandon()

    def _built(self, bubbles: Bubbles) -> BuiltPlan:
        return BuiltPlan(bubbles.plane.viewport, self.diagram.root)
