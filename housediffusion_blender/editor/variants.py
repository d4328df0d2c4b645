"""The plans that a house can swap between."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from bpy.types import Object

from ..client.steps import Json
from ..scene.roots import plan_of, show_plan
from . import naming
from .document import digest
from .properties import MAX_SEED, Variant, variants_of

# How a variant can come from another plan.
EDITED, LIVE, LIKE, FITTED = "edited", "live", "like", "fitted"
_CAPTIONS = {EDITED: "Edited by hand", LIVE: "Live", LIKE: "Alike · no. {rank}", FITTED: "Extended · no. {rank}"}
_FALLBACK = "Fallback: the model found no plan, so this one was laid out by rule."
_REMARK_WORDS = {"size": "large", "shape": "too thin", "buried": "shut in", "sprawl": "sprawling"}


@dataclass(frozen=True)
class Summary:
    """What a card or a row says of a plan."""

    plan: Json
    titles: dict[str, str]
    raw: bool
    headline: str
    remarks: list[str]  # a few words each
    details: list[str]  # a sentence each
    remarked_rooms: set[str]

    @cached_property
    def bounds(self) -> tuple[np.ndarray, np.ndarray]:
        corners = np.concatenate([room["polygon"] for room in self.plan["rooms"]])
        return corners.min(0), corners.max(0)


def summary_of(variant: Variant) -> Summary:
    return _summarise(variant.plan_json)


def caption_of(variant: Variant) -> str:
    usual = "Fallback · seed {seed}" if _is_fallback(summary_of(variant).plan) else "Seed {seed} · no. {rank}"
    return _CAPTIONS.get(variant.origin, usual).format(seed=variant.seed, rank=variant.rank)


def _is_fallback(plan: Json) -> bool:
    return plan["source"].get("method") == "fallback"


@lru_cache(maxsize=128)
def _summarise(plan_json: str) -> Summary:
    plan = json.loads(plan_json)
    titles = naming.titles((room["id"], room["type"], room.get("label") or "") for room in plan["rooms"])
    if plan["source"].get("raw"):
        wrong = {kind: pairs for kind in ("missing", "extra") if (pairs := plan["connections"][kind])}
        remarks = [", ".join(f"{len(pairs)} {kind}" for kind, pairs in wrong.items())] if wrong else []
        details = [f"{kind.title()}: {titles[a]} to {titles[b]}" for kind, pairs in wrong.items() for a, b in pairs]
        return Summary(plan, titles, True, "Raw", remarks, details, set())
    found = sorted(plan["report"]["remarks"], key=lambda remark: _in_a_word(remark) not in {"dark", "cramped"})
    return Summary(
        plan,
        titles,
        raw=False,
        headline=f"{plan['report']['area']:.0f} m²",
        remarks=[f"{titles.get(one.get('room'), 'Outline')}: {_in_a_word(one)}" for one in found],
        details=[_FALLBACK] * _is_fallback(plan) + [naming.reworded(remark["message"], titles) for remark in found],
        remarked_rooms={remark["room"] for remark in found if remark.get("room")},
    )


def _in_a_word(remark: Json) -> str:
    kind: str = remark["kind"]
    return "cramped" if kind == "size" and "cramped" in remark["message"] else _REMARK_WORDS.get(kind, kind)


def store(root: Object, plans: Iterable[Json], request: Json, asked: str, keep_shown: bool, origin: str) -> int:
    """New plans take the place of all but the favourites. Returns the index of the best new one."""
    variants = variants_of(root)
    shown = variants.shown.name if keep_shown and variants.shown else None
    for index in reversed(range(len(variants.plans))):
        if not variants.plans[index].favourite and variants.plans[index].name != shown:
            variants.plans.remove(index)
    names = []
    for rank, plan in enumerate(plans, 1):
        trace = plan["source"].pop("trace", None)
        text = json.dumps(plan)
        names.append(digest(text))
        variant = variants.plans.get(names[-1]) or variants.plans.add()
        variant.name, variant.plan_json, variant.asked, variant.origin = names[-1], text, asked, origin
        variant.seed, variant.count, variant.rank = request["seed"], request["count"], rank
        if trace:
            variant.trace_json = json.dumps(trace)
    variants.shown_index = variants.plans.find(shown) if shown else -1
    return variants.plans.find(names[0])


def keep_derived(root: Object, plan: Json, origin: str, asked: str | None) -> None:
    """The house stands as this plan already. A run of changes shares one variant, and hand work is a favourite."""
    variants = variants_of(root)
    parent = variants.shown
    asked = asked or (parent.asked if parent else "")
    if not (parent and parent.origin == origin and (origin == EDITED or not parent.favourite)):
        variants.plans.add().favourite = origin == EDITED
        variants.shown_index = len(variants.plans) - 1
    variant, text = variants.plans[variants.shown_index], json.dumps(plan)
    variant.name, variant.plan_json, variant.asked, variant.origin = digest(text), text, asked, origin


def show(root: Object, index: int) -> None:
    """Swap the house. A raw sample is only drawn, so the house stays."""
    variants = variants_of(root)
    if 0 <= index < len(variants.plans):
        variant = variants.plans[index]
        if not summary_of(variant).raw:
            show_plan(root, json.loads(variant.plan_json))
        variants.shown_index = index


def raw_sample_on_show(root: Object) -> Summary | None:
    shown = variants_of(root).shown
    return summary if shown and (summary := summary_of(shown)).raw else None


def plan_on_show(root: Object) -> Json | None:
    sample = raw_sample_on_show(root)
    return sample.plan if sample else plan_of(root)


def unused_seed(root: Object) -> int:
    variants = variants_of(root)
    taken = {variant.seed for variant in variants.plans}
    seed = variants.seed
    while seed == variants.seed or seed in taken:
        seed = (seed + 1) % (MAX_SEED + 1)
    return seed
