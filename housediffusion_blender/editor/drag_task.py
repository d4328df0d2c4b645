"""Keeping a house up with a drag: of a bubble in live mode, or of a wall or a door."""

from collections.abc import Callable

from bpy.types import Object

from ..client.steps import Failure, Json, Steps
from ..plan.errors import HouseError
from ..scene.roots import plan_of, prepare, show_plan
from . import background, locks, variants
from .connection import SERVER
from .document import as_document, fingerprint
from .properties import diagram_of, variants_of
from .summaries import EDITED, LIVE
from .tasks import Task, task_of
from .units import in_designers_words


class DragTask(Task):
    """One request is under way at a time, and always for the latest wish: those in between are never sent."""

    def __init__(self, root: Object, name: str, origin: str, ask: Callable[[Json, Json], Steps[Json]], wish: Json):
        """`ask` is given the plan on show and a wish. The house meets `wish` already."""
        super().__init__(root, name, lambda _: self._follow())
        self.wish = self._first_wish = self._asked = self._answered = wish
        self._first_plan = self._kept = self._shown = plan_of(root) or {}
        self._origin = origin
        self._ask = ask
        self._held = True
        self._holding = locks.holding(root)
        self._trouble = ""

    @property
    def has_caught_up(self) -> bool:
        """Whether the server has answered the latest wish."""
        return self._answered == self.wish

    def release(self) -> None:
        """The drag is over. The plan on show is kept, and the last wish's follows if it is still to come."""
        self._held = False
        self._keep()
        if self.is_active and self._asked not in (self.wish, self._answered):
            self.cancel()
            self.start()

    def abandon(self) -> None:
        """The drag was cancelled: put the house back."""
        self.cancel()
        if self._shown is not self._kept:
            show_plan(self.root, self._kept)

    def _follow(self) -> Steps[str]:
        while self._held or not self.has_caught_up:
            if not self.has_caught_up:
                yield from self._catch_up()
            yield
        return self._trouble

    def _catch_up(self) -> Steps[None]:
        wish = self._asked = self.wish
        try:
            plan = self._first_plan if wish == self._first_wish else (yield from self._ask(self._shown, wish))
            yield from background.sliced(prepare(self.root, plan))
            if not self._held:
                yield from self.safe_moment()
            show_plan(self.root, plan)
        except (Failure, HouseError) as failure:
            self._trouble = f"The house did not follow. {in_designers_words(str(failure), self.root)}"
        else:
            self._shown = plan
            self._trouble = ""
            if not self._held:
                self._keep()
                self.record_undo_step()
        self._answered = wish

    def _keep(self) -> None:
        if self._shown is not self._kept:
            root = self.root
            self._kept = self._shown
            asked = fingerprint(as_document(diagram_of(root))) if self._origin == LIVE else None
            variants.keep_derived(root, self._shown, self._origin, asked)
            locks.set_locks(root, self._holding, locked=True)  # a lock keeps the model off, not the hand


def can_follow(root: Object) -> bool:
    """Whether a built house is on show, and nothing but an earlier drag is at work on it."""
    task = task_of(root)
    built = plan_of(root) and not variants.raw_sample_on_show(root)
    return bool(built) and (task is None or isinstance(task, DragTask))


def follow_diagram(root: Object) -> DragTask:
    """Start a task whose wishes are diagrams."""
    start = as_document(diagram_of(root))
    seed = variants_of(root).seed
    positions = {room["id"]: room["at"] for room in start["rooms"]}
    first = True

    def ask(shown: Json, wish: Json) -> Steps[Json]:
        nonlocal first
        like = shown
        if first:  # until now, bubbles may have moved without the house: only this drag pulls
            like = _redrawn({"diagram": start, **shown}, lambda room: {**room, "at": positions.get(room["id"])})
        request = {"diagram": wish, "count": 1, "seed": seed, "live": True, "like": like}
        job = yield from SERVER.generate(request, lambda *_: None)
        first = False
        return job["plans"][0]

    return _started(DragTask(root, "Live Update", LIVE, ask, start))


def follow_hand(root: Object, what: str, grab: list[float]) -> DragTask:
    """Start a task whose wishes say where the wall or the door at `grab` should go."""
    request = {"plan": _plan_to_edit(root), "storey": diagram_of(root).storey, "what": what, "grab": grab}

    def ask(_: Json, wish: Json) -> Steps[Json]:
        return SERVER.edit({**request, **wish})

    return _started(DragTask(root, f"Move {what.title()}", EDITED, ask, {"to": grab}))


def _plan_to_edit(root: Object) -> Json:
    """The plan on show, without its locks, and without the controls that have gone since it was drawn."""
    diagram = diagram_of(root)
    plan = plan_of(root) or {}
    if not plan.get("diagram"):
        return plan

    def still_binding(room: Json) -> Json:
        now = diagram.rooms.get(room["id"])
        dropped = [key for key in ("area", "min_width", "corners", "pinned") if not getattr(now, key, False)]
        if not (now and now.fills_hole):
            dropped.append("polygon")
        return room | dict.fromkeys(dropped)

    plan = _redrawn(plan, still_binding)
    if plan["diagram"].get("massing") != diagram.massing:
        plan["diagram"].pop("massing", None)
    if not diagram.footprint:
        plan["diagram"].pop("footprint", None)
        plan.pop("footprint", None)
    return plan


def _redrawn(plan: Json, change: Callable[[Json], Json]) -> Json:
    """The plan, as if each room had been asked for a little differently."""
    rooms = [change(room) for room in plan["diagram"]["rooms"]]
    return {**plan, "diagram": {**plan["diagram"], "rooms": rooms}}


def _started(task: DragTask) -> DragTask:
    if earlier := task_of(task.root):
        earlier.cancel()
    task.start()
    return task
