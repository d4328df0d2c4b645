"""A house stands as soon as one plan is found, while the others are still sought."""

import json

import pytest

from housediffusion_blender.editor import tasks
from housediffusion_blender.scene.roots import plan_of
from tests.addon.driving import start_generating, tick_until


@pytest.fixture
def undo_steps(monkeypatch):
    steps = []
    monkeypatch.setattr(tasks.Task, "record_undo_step", lambda task: steps.append(plan_of(task.root)))
    return steps


@pytest.fixture
def first(ops, root, undo_steps):
    """The plan on show during a long job."""
    ops.use_template(template="family_house")
    start_generating(root, count=16)
    tick_until(lambda: plan_of(root))
    assert tasks.task_of(root)
    assert not undo_steps
    return plan_of(root)


def stored(root):
    return [json.loads(variant.plan_json) for variant in root.housediffusion_variants.plans]


def test_it_stays_on_show_if_it_is_among_the_variants(root, first, undo_steps):
    tick_until()
    plans = stored(root)
    assert len(plans) == 16
    assert undo_steps == [first if first in plans else plans[0]]
    assert json.loads(root.housediffusion_variants.shown.plan_json) == plan_of(root)


def test_cancel_keeps_it_as_the_only_variant(ops, root, first, undo_steps):
    ops.cancel()
    tick_until()
    assert stored(root) == undo_steps == [first]
