"""`housediffusion train`: gather the plans, then train with checkpoints and a progress bar."""

import hashlib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from rich.progress import MofNCompleteColumn, Progress

from model_server.console import messages
from model_server.corpus.examples import Example
from model_server.corpus.graphs import record_graphs
from model_server.corpus.plan_folders import read_examples
from model_server.corpus.shards import read_shard, shard_paths, synthesise_missing, synthesiser_version
from model_server.diffusion.config import Config
from model_server.diffusion.devices import Placement
from model_server.diffusion.weights import fingerprint, load_weights
from model_server.errors import BadInput
from model_server.resources import WEIGHTS
from model_server.training import checkpoints
from model_server.training.checkpoints import Provenance
from model_server.training.distilling import Distiller
from model_server.training.process_group import ProcessGroup, joined
from model_server.training.recipes import DISTILLING, FINE_TUNING, Recipe, configuration
from model_server.training.trainer import Trainer

CHECKPOINT_STEPS = 250
CORPUS_PLANS = 100_000
POSED_TOKENS, MOST_NOISINGS = 8192, 4  # in a larger batch each plan stands several times, with other noise
LEARNT = ("envelopes", "scales", "spare_corners")  # what a warm start may add to a network of the same shape
REHEARSAL = 0.25  # synthetic plans for each of the user's, so that fine-tuning forgets less


@dataclass
class Run:
    out: Path
    corpus: Path
    plans: int | None
    data: Path | None
    config: str | None
    without: list[str]
    weights: Path
    device: str
    compiled: bool
    recipe: dict[str, Any]  # what replaces the configuration's own settings; None replaces nothing
    warm_start: bool = False  # the configuration starts from `weights`, not from random ones
    distil: bool = False  # `weights` teach a copy of themselves to draw in a few steps

    @property
    def fine_tunes(self) -> bool:
        return self.data is not None and self.config is None


def train(run: Run) -> None:
    """Train, or go on where the run in `out` stopped. If a GPU fails, the CPU goes on from the last checkpoint."""
    start, earlier = load_weights(run.weights) if run.fine_tunes or run.warm_start or run.distil else (None, {})
    config, recipe = _configuration(run, start.config if start else None)
    placement = Placement(run.device)
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with joined(placement.device) as group, Progress(*columns, console=messages, disable=group.rank > 0) as bar:
        own = read_examples(run.data) if run.data else []
        synthetic = _synthetic_plans(run, len(own), group, bar)
        examples = [example for example in own + synthetic if len(example.layout.rooms) != recipe.hold_out]
        if not examples:
            raise BadInput("No plans are left to train on. Give more, or change --hold-out.")
        provenance = Provenance(
            start=fingerprint(run.weights) if start else None,
            starts_from_shipped=start is not None and run.weights == WEIGHTS,
            own_plans=_hash_of(own) if own else None,
            corpus=f"{synthesiser_version()}: {len(synthetic)}",
            graphs=_graphs(examples, earlier),
        )

        def train_on(device: torch.device) -> None:
            kind = Distiller if run.distil else Trainer
            trainer = kind(examples, config, recipe, group._replace(device=device), run.compiled)
            if start:
                trainer.start_from(start)
            checkpoints.resume(trainer, run.out, provenance)
            _advance_to_the_end(trainer, run.out, provenance, bar)

        if group.size > 1:  # one process that moved to the CPU would hang the others
            train_on(group.device)
        else:
            placement.run(train_on)


def _configuration(run: Run, start: Config | None) -> tuple[Config, Recipe]:
    config, recipe = configuration(run.config or "standard", run.without)
    if start and start.distilled:
        raise BadInput(f"{run.weights} holds distilled weights. Name those that they were distilled from.")
    if start and run.distil:
        if run.config or run.without or start.schedule == "cosine":
            raise BadInput("--distil takes no --config or --without, and no weights of the paper's configurations.")
        config, recipe = replace(start, distilled=True), DISTILLING
    elif start and run.fine_tunes:
        if run.without:
            raise BadInput("Fine-tuning keeps the network whole. Drop --without, or name a --config to start afresh.")
        config, recipe = start, FINE_TUNING
    elif start and not run.config and not run.without:
        config = replace(start, **{name: getattr(config, name) for name in LEARNT})
    elif start and replace(start, **{name: getattr(config, name) for name in LEARNT}) != config:
        raise BadInput(f"{run.weights} holds another network than this --config. Name its own, or drop --warm-start.")
    recipe = replace(recipe, **{name: value for name, value in run.recipe.items() if value is not None})
    noisings = min(recipe.batch_tokens // POSED_TOKENS, MOST_NOISINGS)
    return config, replace(recipe, noisings=max(noisings, recipe.noisings))


def _synthetic_plans(run: Run, own: int, group: ProcessGroup, bar: Progress) -> list[Example]:
    plans = CORPUS_PLANS
    if run.data:
        plans = min(round(REHEARSAL * own), CORPUS_PLANS) if run.fine_tunes else 0
    shards = shard_paths(run.corpus, plans if run.plans is None else run.plans)
    task = bar.add_task("Corpus", total=sum(map(len, shards.values())))
    if group.local_rank == 0:
        for ready in synthesise_missing(shards):
            bar.advance(task, ready)
    group.wait()
    return [example for path in shards for example in read_shard(path)]


def _graphs(examples: list[Example], earlier: dict[str, Any]) -> str | None:
    """The record of all that the weights have trained on; None if those that they start from have none."""
    if earlier and "graphs" not in earlier:
        return None
    return record_graphs((example.conditioning for example in examples), earlier.get("graphs", ""))


def _hash_of(examples: list[Example]) -> str:
    digest = hashlib.sha256()
    for conditioning, layout, _ in examples:
        digest.update(repr((conditioning.types, conditioning.links)).encode())
        digest.update((np.vstack([*layout.rooms, *layout.doors]).round(3) + 0.0).tobytes())
    return digest.hexdigest()[:16]


def _advance_to_the_end(trainer: Trainer, out: Path, provenance: Provenance, bar: Progress) -> None:
    steps, saves = trainer.recipe.steps, trainer.group.rank == 0
    if saves and trainer.step >= steps:
        checkpoints.save(trainer, out, provenance)  # a kill may have come between the checkpoint and the weights
        messages.print(f"{out} has had its {trainer.step} steps. Raise --steps to train further.")
    task = bar.add_task("Training", total=steps, completed=trainer.step)
    errors = []
    for error in trainer.run():
        errors.append(error)
        bar.advance(task)
        if saves and (trainer.step % CHECKPOINT_STEPS == 0 or trainer.step == steps):
            checkpoints.save(trainer, out, provenance)
            messages.log(f"step {trainer.step}: error {sum(errors) / len(errors):.4f}")
            errors.clear()
