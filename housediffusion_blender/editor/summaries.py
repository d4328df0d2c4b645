"""What a card or a row says of a variant."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from ..client.steps import Json
from ..plan.errors import HouseError
from ..plan.figures import Figures, figures_of
from ..plan.reading import read_plan
from ..scene.tree import Object
from . import naming
from .known_types import type_of, types_in
from .polygons import area_of
from .properties import Variant, Variants
from .units import Ruler

# How a variant can come about, other than from a seed.
EDITED = "edited"
LIVE = "live"
LIKE = "like"
FITTED = "fitted"
IMPORTED = "imported"
BATCH = "batch"

_CAPTIONS = {
    EDITED: "Edited by hand",
    LIVE: "Live",
    LIKE: "Alike · no. {rank}",
    FITTED: "Extended · no. {rank}",
    IMPORTED: "Imported",
    BATCH: "From a batch",
}
_FALLBACK = "Fallback: the model found no plan, so this one was laid out by rule."
_REMARK_WORDS = {"shape": "too thin", "buried": "shut in", "sprawl": "sprawling", "twice": "double door"}
_CONTROL_WORDS = {
    "pinned": "pin",
    "polygon": "lock",
    "min_width": "least width",
    "width": "door width",
    "angled_walls": "angled walls",
}
_WORST = {"dark", "cramped"}  # the remarks that come first
_SORT_KEYS: dict[str, Callable[[Figures], float]] = {
    "walk": lambda figures: figures.walk.length,
    "sightline": lambda figures: figures.sightline.length,
    "loops": lambda figures: figures.loops,
    "dead_ends": lambda figures: len(figures.dead_ends),
}


class MissedControl(NamedTuple):
    """A control that a plan does not meet."""

    room: str | None
    words: str  # a few
    sentence: str


@dataclass(frozen=True)
class Summary:
    plan: Json
    titles: dict[str, str]
    raw: bool
    headline: str
    remarks: list[str]  # a few words each
    details: list[str]  # a sentence each
    remarked_rooms: set[str]
    misses: tuple[MissedControl, ...] = ()  # the gravest first; only a closest plan has any
    figures: Figures | None = None  # a raw sample has none
    figure_words: tuple[str, ...] = ()  # of the walk, the sightline, the loops and the dead ends

    @cached_property
    def bounds(self) -> tuple[np.ndarray, np.ndarray]:
        """The plan's south-west and north-east corners."""
        corners = np.concatenate([room["polygon"] for room in self.plan["rooms"]])
        return corners.min(0), corners.max(0)


def summary_of(variant: Variant) -> Summary:
    """In the scene's units, at its house's scale."""
    return _summarise(variant.plan_json, Ruler.of(variant.id_data))


def in_order(variants: Variants) -> list[int]:
    """Their places as they are shown: those that miss a control come after all the others."""
    figure, sign = _SORT_KEYS.get(variants.sort_by), 1 if variants.least_first else -1

    def standing(place: int) -> tuple[bool, float]:
        summary = summary_of(variants.plans[place])
        return bool(summary.misses), sign * figure(summary.figures) if figure and summary.figures else 0

    return sorted(range(len(variants.plans)), key=standing)


def summary_of_house(root: Object) -> Summary | None:
    """Of the plan that is built, which is no variant's while a wall is being dragged."""
    plan_json = root.housediffusion_house.plan
    return _summarise(plan_json, Ruler.of(root)) if plan_json else None


def caption_of(variant: Variant) -> str:
    """Where a variant came from, in a few words."""
    usual = "Fallback · seed {seed}" if _is_fallback(summary_of(variant).plan) else "Seed {seed} · no. {rank}"
    return _CAPTIONS.get(variant.origin, usual).format(seed=variant.seed, rank=variant.rank)


def _is_fallback(plan: Json) -> bool:
    return plan.get("source", {}).get("method") == "fallback"


@lru_cache(maxsize=128)
def _summarise(plan_json: str, ruler: Ruler) -> Summary:
    plan = json.loads(plan_json)
    titles = naming.titles_of(plan)
    if plan.get("source", {}).get("raw"):
        return _summarise_sample(plan, titles)
    remarks = plan.get("report", {}).get("remarks", [])
    remarks = sorted(remarks, key=lambda remark: _in_a_word(remark, plan) not in _WORST)
    details = [naming.reworded(ruler.converted(remark["message"]), titles) for remark in remarks]
    figures = _figures(plan_json)
    return Summary(
        plan,
        titles,
        raw=False,
        headline=ruler.area(sum(abs(area_of(room["polygon"])) for room in plan["rooms"])),
        remarks=[f"{titles.get(remark.get('room'), 'Plan')}: {_in_a_word(remark, plan)}" for remark in remarks],
        details=[_FALLBACK, *details] if _is_fallback(plan) else details,
        remarked_rooms={remark["room"] for remark in remarks if remark.get("room")},
        misses=tuple(_worded(miss, titles, ruler) for miss in plan.get("misses") or []),
        figures=figures,
        figure_words=_in_words(figures, ruler) if figures else (),
    )


@lru_cache(maxsize=128)
def _figures(plan_json: str) -> Figures | None:
    """None for a plan that cannot be built, whose card must still be drawn."""
    try:
        return figures_of(read_plan(json.loads(plan_json)))
    except HouseError:
        return None


def _in_words(figures: Figures, ruler: Ruler) -> tuple[str, ...]:
    def counted(number: int, thing: str) -> str:
        return f"{number} {thing}" if number == 1 else f"{number} {thing}s"

    return (
        f"Walk {ruler.rough_length(figures.walk.length)}",
        f"Sight {ruler.rough_length(figures.sightline.length)}",
        counted(figures.loops, "loop"),
        counted(len(figures.dead_ends), "dead end"),
    )


def _worded(miss: Json, titles: dict[str, str], ruler: Ruler) -> MissedControl:
    room = miss.get("room")
    key: str = miss["control"]
    control = _CONTROL_WORDS.get(key, key)
    words = f"{titles[room]}: {control}" if room in titles else control.capitalize()
    return MissedControl(room, words, f"{naming.reworded(ruler.converted(miss['message']), titles)}.")


def _summarise_sample(plan: Json, titles: dict[str, str]) -> Summary:
    wrong = {kind: pairs for kind in ("missing", "extra") if (pairs := plan["connections"][kind])}
    counts = ", ".join(f"{len(pairs)} {kind}" for kind, pairs in wrong.items())
    details = [f"{kind.title()}: {titles[a]} to {titles[b]}" for kind, pairs in wrong.items() for a, b in pairs]
    remarks = [counts] if wrong else []
    return Summary(plan, titles, raw=True, headline="Raw", remarks=remarks, details=details, remarked_rooms=set())


def _in_a_word(remark: Json, plan: Json) -> str:
    kind: str = remark["kind"]
    room = next((room for room in plan["rooms"] if room["id"] == remark.get("room")), None)
    if kind == "size" and room:
        is_small = abs(area_of(room["polygon"])) < type_of(room, types_in(plan)).typical_area
        return "cramped" if is_small else "large"
    return _REMARK_WORDS.get(kind, kind)
