"""`housediffusion train`: make the corpus, then train with checkpoints and a progress bar."""

from pathlib import Path

from rich.progress import MofNCompleteColumn, Progress

from model_server.console import messages
from model_server.data.corpus import read_shard, shard_paths, synthesise_missing
from model_server.diffusion.devices import choose_device
from model_server.diffusion.network import SIZES
from model_server.errors import BadInput
from model_server.training.trainer import Recipe, Trainer

CHECKPOINT_STEPS = 250


def train(out: Path, corpus: Path, plans: int, size: str, steps: int, seed: int, device: str, compiled: bool) -> None:
    if size not in SIZES:
        raise BadInput(f"There is no size '{size}'. Use one of: {', '.join(SIZES)}.")
    config, recipe = SIZES[size], Recipe(steps, seed)
    chosen, shards = choose_device(device), shard_paths(corpus, plans)
    with Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=messages) as progress:
        task = progress.add_task("Corpus", total=plans)
        for ready in synthesise_missing(shards):
            progress.advance(task, ready)
        trainer = Trainer(
            [example for path in shards for example in read_shard(path)], config, recipe, chosen, compiled
        )
        trainer.resume(out)
        task = progress.add_task("Training", total=recipe.steps, completed=trainer.step)
        errors = []
        while trainer.step < recipe.steps:
            errors.append(trainer.advance())
            progress.advance(task)
            if trainer.step % CHECKPOINT_STEPS == 0 or trainer.step == recipe.steps:
                trainer.save(out)
                messages.log(f"step {trainer.step}: error {sum(errors) / len(errors):.4f}")
                errors.clear()
