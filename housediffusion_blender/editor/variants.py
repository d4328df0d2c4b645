"""The plans that a house can swap between."""

import json
from collections.abc import Iterable

from bpy.types import Object

from ..client.steps import Json
from ..scene.edits import plan_key
from ..scene.recovery import plans_with_edits
from ..scene.roots import plan_of, show_plan
from .document import digest
from .properties import MAX_SEED, Variant, variants_of
from .summaries import BATCH, EDITED, IMPORTED, Summary, summary_of


def store(root: Object, plans: Iterable[Json], request: Json, asked: str, keep_shown: bool, origin: str) -> int:
    """New plans take the place of all but the favourites and those with edits. Returns the best one's index."""
    variants = variants_of(root)
    shown = variants.shown.name if keep_shown and variants.shown else None
    edited = plans_with_edits(root)
    for index in reversed(range(len(variants.plans))):
        variant = variants.plans[index]
        if not (variant.favourite or variant.name == shown or plan_key(variant.plan_json) in edited):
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
    if not (parent and _gives_way(root, parent, origin)):
        variants.plans.add().favourite = origin in (EDITED, IMPORTED, BATCH)
        variants.shown_index = len(variants.plans) - 1
    variant, text = variants.plans[variants.shown_index], json.dumps(plan)
    variant.name, variant.plan_json, variant.asked, variant.origin = digest(text), text, asked, origin


def _gives_way(root: Object, variant: Variant, origin: str) -> bool:
    """Whether a plan of that origin, which was derived from a variant, takes its place."""
    if origin == IMPORTED or variant.origin != origin or (variant.favourite and origin != EDITED):
        return False
    return plan_key(variant.plan_json) not in plans_with_edits(root)


def show(root: Object, index: int) -> None:
    """Swap the house. A raw sample is only drawn, so the house stays."""
    variants = variants_of(root)
    if 0 <= index < len(variants.plans):
        variant = variants.plans[index]
        if not summary_of(variant).raw:
            show_plan(root, json.loads(variant.plan_json))
        variants.shown_index = index


def raw_sample_on_show(root: Object) -> Summary | None:
    """None where the variant on show is a finished plan."""
    shown = variants_of(root).shown
    return summary if shown and (summary := summary_of(shown)).raw else None


def plan_on_show(root: Object) -> Json | None:
    """The raw sample on show, or else the plan that is built."""
    sample = raw_sample_on_show(root)
    return sample.plan if sample else plan_of(root)


def unused_seed(root: Object) -> int:
    """The next seed that no variant has."""
    variants = variants_of(root)
    taken = {variant.seed for variant in variants.plans}
    seed = variants.seed
    while seed == variants.seed or seed in taken:
        seed = (seed + 1) % (MAX_SEED + 1)
    return seed
