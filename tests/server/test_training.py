import json
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from torch.nn.utils import parameters_to_vector

from model_server.corpus.synthesis import synthesise
from model_server.diffusion.discrete import Bits
from model_server.diffusion.network import Denoiser
from model_server.diffusion.sampling import SampleInput, Sampling, sample
from model_server.diffusion.weights import fingerprint, load_weights
from model_server.errors import BadInput
from model_server.floorplan.geometry import is_square, polygons
from model_server.resources import WEIGHTS
from model_server.training import checkpoints
from model_server.training.augmentation import OutlineMode, posed, with_bay
from model_server.training.checkpoints import Provenance
from model_server.training.distilling import Distiller
from model_server.training.process_group import ProcessGroup
from model_server.training.recipes import CONFIGURATIONS, configuration
from model_server.training.run import Run, train
from model_server.training.trainer import Trainer

RELEASED = Path(__file__).parents[1] / "released/run"
CPU = ProcessGroup(torch.device("cpu"))


@pytest.fixture(scope="module")
def examples():
    return [example for example in map(synthesise, range(60)) if len(example[0].types) < 12]


def tiny_trainer(examples, steps, seed=0, without=(), kind=Trainer):
    config, recipe = configuration("tiny", without)
    return kind(examples, config, replace(recipe, steps=steps, seed=seed, flaw_weight=0.3), CPU)


def run(folder, config=None, data=None, plans=None, **recipe):
    train(Run(folder / "model", folder / "corpus", plans, data, config, [], WEIGHTS, "cpu", False, recipe))
    return load_weights(folder / "model/weights.safetensors")


def vector(network):
    return parameters_to_vector(network.parameters()).detach()


def test_training_lowers_the_error(examples):
    trainer = tiny_trainer(examples, 120)
    errors = list(map(float, trainer.run()))
    assert np.mean(errors[-20:]) < 0.7 * np.mean(errors[:10])


@pytest.mark.parametrize("kind", [Trainer, Distiller])
def test_training_resumes_exactly(examples, tmp_path, kind):
    straight = tiny_trainer(examples, 8, kind=kind)
    for step, _ in enumerate(straight.run()):
        if step == 3:
            checkpoints.save(straight, tmp_path, Provenance())
    resumed = tiny_trainer(examples, 8, kind=kind)
    checkpoints.resume(resumed, tmp_path, Provenance())
    assert len(list(resumed.run())) == 4
    checkpoints.save(resumed, tmp_path, Provenance())
    assert load_weights(tmp_path / "weights.safetensors")[1]["step"] == 8
    torch.testing.assert_close(resumed.ema.state_dict(), straight.ema.state_dict(), atol=0, rtol=0)
    with pytest.raises(BadInput, match="other settings"):
        checkpoints.resume(tiny_trainer(examples, 8, seed=1, kind=kind), tmp_path, Provenance())


def test_a_checkpoint_of_format_1_is_trained_further(tmp_path):
    shutil.copytree(RELEASED, tmp_path / "model")
    before = load_weights(RELEASED / "weights.safetensors")[0]
    after, training = run(tmp_path, "tiny", plans=30, steps=82, bfloat16=False)
    assert training["step"] == 82
    assert 0 < (after.labels[0].weight - before.labels[0].weight).abs().max() < 0.01


def test_a_finished_run_is_not_passed_off_as_one_on_other_data(plans_for, flat, tmp_path):
    for name, plan in zip("ab", plans_for(flat, count=2), strict=True):
        (tmp_path / name).mkdir()
        (tmp_path / name / "plan.json").write_text(json.dumps(plan.as_json()))
    run(tmp_path, "tiny", data=tmp_path / "a", steps=1)
    kept = fingerprint(tmp_path / "model/weights.safetensors")
    with pytest.raises(BadInput, match="other --data"):
        run(tmp_path, "tiny", data=tmp_path / "b", steps=1)
    with pytest.raises(BadInput, match="on other plans"):
        run(tmp_path, "tiny", data=tmp_path / "a", plans=2, steps=1)
    assert fingerprint(tmp_path / "model/weights.safetensors") == kept


def test_weights_without_a_checkpoint_are_not_replaced(tmp_path):
    (tmp_path / "model").mkdir()
    shutil.copy(RELEASED / "weights.safetensors", tmp_path / "model")
    with pytest.raises(BadInput, match="would replace"):
        run(tmp_path, "tiny", plans=2, steps=1)


@pytest.mark.parametrize("mode", OutlineMode)
def test_a_posed_plan_meets_its_own_controls(examples, mode):
    rng, checked = np.random.default_rng(0), 0
    for example in examples:
        conditioning, layout = posed(example, mode, rng)
        shapes, controls = polygons(layout.rooms), conditioning.controls
        assert len(layout.doors) == len(conditioning.links)
        assert all(shapes[room].area == pytest.approx(area, 1e-3) for room, area in controls.areas.items())
        assert all(np.array_equal(layout.rooms[room], loop) for room, loop in controls.locks.items())
        checked += len(controls.areas) + len(controls.locks)
    assert checked


def test_two_processes_make_the_update_of_one_with_their_joint_batch(tmp_path):
    alone = vector(run(tmp_path, "tiny", plans=30, steps=4, bfloat16=False, batch_tokens=500)[0])
    launcher = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node", "2", "--rdzv-backend", "c10d"]
    launcher += ["--rdzv-endpoint", "127.0.0.1:0", "--local-addr", "127.0.0.1", "-m", "model_server", "train"]
    options = "--config tiny --plans 30 --steps 4 --batch-tokens 500 --float32 --device cpu --corpus corpus --out team"
    subprocess.run([*launcher, *options.split()], cwd=tmp_path, check=True, timeout=300)
    together = vector(load_weights(tmp_path / "team/weights.safetensors")[0])
    untrained = vector(run(tmp_path / "untrained", "tiny", plans=1, steps=0)[0])
    assert (together - alone).norm() < 0.01 * (alone - untrained).norm()


def test_the_papers_configuration_has_its_size():
    with torch.device("meta"):
        assert len(vector(Denoiser(CONFIGURATIONS["paper"][0]))) == pytest.approx(26.5e6, rel=0.04)
    levels = Sampling.of(CONFIGURATIONS["paper"][0], 8)
    assert (len(levels.levels), sum(level < levels.discrete_below for level in levels.levels)) == (1000, 31)


def test_the_papers_configuration_trains_and_samples_whole_numbers(examples):
    config, recipe = CONFIGURATIONS["paper-angled"]
    trainer = Trainer(examples, replace(config, width=16), replace(recipe, steps=60, batch_plans=4, rate=0.01), CPU)
    errors = list(map(float, trainer.run()))
    assert np.mean(errors[-10:]) < 0.7 * np.mean(errors[:3])
    ((drawing,),) = sample(trainer.network, [SampleInput(examples[0][0], (0,))], Sampling.of(config, 8, 10))
    pixels = np.vstack(drawing.rooms) * 256 / 18
    assert np.allclose(pixels, pixels.round(), atol=1e-3)


def test_bits_spell_every_coordinate():
    corners = Bits.cell * torch.arange(-128.0, 128)
    rounded, bits = Bits().rounded(corners + 0.3 * Bits.cell)
    torch.testing.assert_close((rounded, Bits().corners(bits, corners)), (corners, corners))


def test_a_bay_adds_two_corners_outside(examples):
    before, after = examples[0][1].rooms, with_bay(examples[0], np.random.default_rng(0))[1].rooms
    ((old, new),) = [pair for pair in zip(before, after, strict=True) if len(pair[0]) != len(pair[1])]
    assert (len(new) - len(old), is_square(new)) == (2, False)
    assert polygons([new])[0].contains(polygons([old])[0])


@pytest.mark.parametrize("part", ["loop-attention", "link-attention", "plan-attention", "discrete", "wall-features"])
def test_each_ablation_trains_and_samples(examples, part):
    trainer = tiny_trainer(examples, 2, without=[part])
    assert trainer.network.config != CONFIGURATIONS["tiny"][0]
    assert np.isfinite(next(trainer.run()))
    ((drawing,),) = sample(
        trainer.network, [SampleInput(examples[0][0], (0,))], Sampling.of(trainer.network.config, 8, 3)
    )
    assert np.isfinite(drawing.doors).all()


def test_fine_tuning_starts_from_the_shipped_weights_and_a_count_can_be_held_out(plans_for, flat, tmp_path):
    one_room = {"rooms": [{"id": "only", "type": "room"}]}
    for number, plan in enumerate([*plans_for(flat, count=2), *plans_for(one_room, count=1)]):
        (tmp_path / f"{number}.json").write_text(json.dumps(plan.as_json()))
    network, training = run(tmp_path, data=tmp_path, plans=0, steps=2, batch_tokens=60, hold_out=1)
    assert (training["from"], training["plans"]) == (fingerprint(WEIGHTS), 2)
    tuned, shipped = vector(network.continuous), vector(load_weights(WEIGHTS)[0].continuous)
    assert not torch.equal(tuned, shipped.half().float())
    assert torch.allclose(tuned, shipped, atol=1e-3, rtol=torch.finfo(torch.float16).eps), "the file holds 16 bits"


def test_distilling_makes_weights_that_take_few_steps_and_are_not_trained_further(tmp_path):
    def distil(out, weights):
        train(Run(out, tmp_path / "corpus", 20, None, None, [], weights, "cpu", False, {"steps": 3}, distil=True))

    distil(tmp_path / "student", RELEASED / "weights.safetensors")
    teacher, student = (load_weights(folder / "weights.safetensors")[0] for folder in (RELEASED, tmp_path / "student"))
    assert 0 < (vector(student.continuous) - vector(teacher.continuous)).abs().max() < 0.01
    assert 2 * len(Sampling.of(student.config, 9).levels) < len(Sampling.of(teacher.config, 9).levels)
    with pytest.raises(BadInput, match="distilled weights"):
        distil(tmp_path / "again", tmp_path / "student/weights.safetensors")
