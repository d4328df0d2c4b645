"""`housediffusion train`: gather the plans, then train with checkpoints and a progress bar."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from rich.progress import MofNCompleteColumn, Progress

from model_server.console import messages
from model_server.corpus.shards import Example, read_shard, shard_paths, synthesise_missing
from model_server.diffusion.devices import choose_device
from model_server.diffusion.weights import fingerprint, load_weights
from model_server.errors import BadInput
from model_server.training.process_group import ProcessGroup, joined
from model_server.training.recipes import FINE_TUNING, configuration
from model_server.training.trainer import Trainer

CHECKPOINT_STEPS = 250
CORPUS_PLANS = 60_000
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

    @property
    def fine_tunes(self) -> bool:
        return self.data is not None and self.config is None


def train(run: Run) -> None:
    config, recipe = configuration(run.config or "standard", run.without)
    start = None
    if run.fine_tunes:
        if run.without:
            raise BadInput("Fine-tuning keeps the network whole. Drop --without, or name a --config to start afresh.")
        start = load_weights(run.weights)[0]
        config, recipe = start.config, FINE_TUNING
    recipe = replace(recipe, **{name: value for name, value in run.recipe.items() if value is not None})
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with (
        joined(choose_device(run.device)) as group,
        Progress(*columns, console=messages, disable=group.rank > 0) as bar,
    ):
        examples = [example for example in _examples(run, group, bar) if len(example[0].types) != recipe.hold_out]
        if not examples:
            raise BadInput("No plans are left to train on. Give more, or change --hold-out.")
        trainer = Trainer(examples, config, recipe, group, run.compiled)
        if start:
            trainer.start_from(start, fingerprint(run.weights))
        trainer.resume(run.out)
        if group.rank == 0 and recipe.steps == 0:
            trainer.save(run.out)
        task, errors = bar.add_task("Training", total=recipe.steps, completed=trainer.step), []
        while trainer.step < recipe.steps:
            errors.append(trainer.advance())
            bar.advance(task)
            if group.rank == 0 and (trainer.step % CHECKPOINT_STEPS == 0 or trainer.step == recipe.steps):
                trainer.save(run.out)
                messages.log(f"step {trainer.step}: error {sum(errors) / len(errors):.4f}")
                errors.clear()


def _examples(run: Run, group: ProcessGroup, bar: Progress) -> list[Example]:
    own, plans = [], CORPUS_PLANS
    if run.data:
        from model_server.corpus.plan_folders import read_examples  # training on a finished corpus needs no shapely

        own = read_examples(run.data)
        plans = min(round(REHEARSAL * len(own)), CORPUS_PLANS) if run.fine_tunes else 0
    shards = shard_paths(run.corpus, plans if run.plans is None else run.plans)
    task = bar.add_task("Corpus", total=sum(map(len, shards.values())))
    for ready in synthesise_missing(shards) if group.local_rank == 0 else ():
        bar.advance(task, ready)
    group.wait()
    return own + [example for path in shards for example in read_shard(path)]
