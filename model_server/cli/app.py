"""The command line. Each command imports what it needs when it runs, so that help and refusals are instant."""

import io
import json
import os
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from housediffusion_blender.catalog.kinds import KINDS
from housediffusion_blender.catalog.kinds.reading import MOST_STOREYS
from housediffusion_blender.catalog.styles import STYLES
from model_server.console import messages
from model_server.errors import Failure, explained
from model_server.limits import MAX_BULK, MAX_COUNT, MAX_SEED
from model_server.resources import WEIGHTS

app = typer.Typer(
    help="Floor plans and 3D houses from bubble diagrams.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
data_commands = typer.Typer(help="Plans to train on.", no_args_is_help=True)
app.add_typer(data_commands, name="data")

DEVICES = "cpu, cuda, mps, or auto for a GPU if there is one. A GPU that fails leaves the work to the CPU."
Weights = Annotated[Path, Option(help="A weights file.", show_default="the shipped weights")]
Device = Annotated[str, Option(help=DEVICES)]
Seed = Annotated[int, Option(min=0, max=MAX_SEED, help="The same seed gives the same result.")]
Engine = StrEnum("Engine", ["none", "godot", "unity", "unreal"])
Look = StrEnum("Look", ["massing", "blockout", "finished"])
Size = StrEnum("Size", ["small", "medium", "large"])
Part = StrEnum("Part", ["http", "commands", "blender", "streets", "training"])
Preset = StrEnum("Preset", ["real", "godot", "unity", "unreal"])


@app.command()
def generate(
    diagrams: Annotated[list[Path], Argument(help="Diagram files.")],
    count: Annotated[int, Option(min=1, max=MAX_BULK, help="Plans for each diagram.")] = 4,
    seed: Seed = 0,
    out: Annotated[Path, Option(help="The folder for the plans.")] = Path("out"),
    raw: Annotated[bool, Option("--raw", help="Write samples as the model left them.")] = False,
    closest: Annotated[
        bool, Option("--closest", help="Also write plans that miss a control, if too few meet all.")
    ] = False,
    furnish: Annotated[bool, Option("--furnish", help="Draw furniture in the SVG files.")] = False,
    weights: Weights = WEIGHTS,
    device: Annotated[str | None, Option(help=DEVICES, show_default=f"cpu; auto above {MAX_COUNT} plans")] = None,
) -> None:
    """Draw floor plans, as JSON and SVG, best first."""
    from model_server.cli.plan_files import generate_files

    if raw and furnish:
        raise typer.BadParameter("raw samples have no exact walls to furnish.", param_hint="--furnish")
    raise typer.Exit(
        generate_files(diagrams, out, count, weights, device, furnish, seed=seed, raw=raw, closest=closest)
    )


@app.command()
def invent(
    kind: Annotated[str, Argument(help=f"{', '.join(KINDS)}; or a .json file with a kind of your own.")],
    out: Annotated[Path, Option(help="The diagram file to write.")],
    seed: Seed = 0,
    size: Annotated[Size | None, Option(case_sensitive=False, show_default="the seed's")] = None,
    storeys: Annotated[int | None, Option(min=1, max=MOST_STOREYS, show_default="the seed's")] = None,
    footprint: Annotated[
        str | None, Option(help="Width and depth in metres, as 12x9; or a JSON file with a list of corners.")
    ] = None,
) -> None:
    """Make a diagram for a kind of building."""
    from model_server.cli.inventing import write_invented

    write_invented(kind, out, seed, size and size.value, storeys, footprint)
    print(out)


@app.command()
def build(
    plan: Annotated[Path, Argument(help="A plan file.")],
    out: Annotated[Path, Option(help="A .glb, .gltf, .fbx, .obj or .blend file, or FOLDER/project.godot.")],
    look: Annotated[Look | None, Option(case_sensitive=False)] = None,
    preset: Annotated[Preset, Option(case_sensitive=False, help="An engine, player and scale.")] = Preset.real,
    engine: Annotated[Engine | None, Option(case_sensitive=False, help="Units, axes and collision.")] = None,
    player_width: Annotated[float | None, Option(help="In metres. Doors and stairs follow.")] = None,
    player_height: Annotated[float | None, Option(help="In metres. Doors and storeys follow.")] = None,
    scale: Annotated[float | None, Option(help="Multiplies the plan's x and y. Storeys follow.")] = None,
    storey_height: Annotated[float | None, Option(help="In metres.")] = None,
    style: Annotated[
        str | None, Option(help=f"{', '.join(STYLES)}; or a .json file. Implies the finished look.")
    ] = None,
    style_seed: Annotated[int | None, Option(help="Each gives other colours and details.")] = None,
    furnish: Annotated[bool, Option("--furnish", help="Furnish and light the rooms.")] = False,
    prop_density: Annotated[float | None, Option(help="From 0 to 2; the usual is 1. Implies --furnish.")] = None,
    prop_seed: Annotated[int | None, Option(help="Each gives another arrangement. Implies --furnish.")] = None,
    props: Annotated[
        Path | None, Option(help="Your own props: a .blend file, or an asset library's folder. Implies --furnish.")
    ] = None,
    merge: Annotated[
        bool | None, Option(help="Join the fixed meshes into one.", show_default="only in an FBX for Unreal")
    ] = None,
    distance_version: Annotated[bool, Option("--distance-version", help="Add a mesh of the outside alone.")] = False,
    interior: Annotated[bool, Option(help="Without it, the house is a shell with shut doors.")] = True,
    play: Annotated[bool, Option(help="Start a project, if Godot is found.")] = True,
) -> None:
    """Build a plan into a 3D house."""
    from model_server.cli.blender.build import build_house, style_settings
    from model_server.cli.plan_files import clean_plan

    with clean_plan(plan) as cleaned:
        build_house(
            cleaned,
            out,
            preset,
            {"merge": merge, "distance_version": distance_version, "interiors": interior},
            play,
            **style_settings(style),
            style_seed=style_seed,
            look=look or (style and Look.finished),
            engine=engine,
            player_width=player_width,
            player_height=player_height,
            scale=scale,
            storey_height=storey_height,
            furnish=furnish or any(choice is not None for choice in (prop_density, prop_seed, props)),
            props=str(props.absolute()) if props else None,
            prop_density=prop_density,
            prop_seed=prop_seed,
        )
    print(out)


@app.command()
def serve(
    port: Annotated[int, Option(min=0, max=65535, help="0 picks a free port.")] = 0,
    weights: Weights = WEIGHTS,
    device: Device = "cpu",
    exit_with_stdin: Annotated[bool, Option("--exit-with-stdin", help="Stop when standard input closes.")] = False,
) -> None:
    """Run the job server on 127.0.0.1."""
    from model_server.service.server import run_server

    run_server(port, weights, device, exit_with_stdin)


@app.command()
def install(
    blender: Annotated[Path | None, Option(help="Blender's program.", show_default="found by itself")] = None,
    zip_file: Annotated[Path | None, Option("--zip", help="Only write the extension's zip.")] = None,
) -> None:
    """Put the add-on into Blender."""
    from model_server.cli.blender.install import install_addon, write_zip

    if zip_file:
        write_zip(zip_file)
        print(zip_file)
    else:
        install_addon(blender)


@app.command()
def doctor(
    as_json: Annotated[bool, Option("--json", help="Print the findings as JSON.")] = False,
    weights: Weights = WEIGHTS,
    device: Device = "cpu",
) -> None:
    """Check the installation, and name the cure for what is wrong."""
    from model_server.cli.doctor import examine

    findings = list(examine(weights, device))
    if as_json:
        print(json.dumps([finding._asdict() for finding in findings]))
    else:
        print(*findings, sep="\n")
    raise typer.Exit(0 if all(finding.ok for finding in findings) else 1)


@data_commands.command("import")
def import_data(
    source: Annotated[
        Path, Argument(help="ResPlan's .pkl or .zip, Swiss Dwellings' .csv, or House-GAN++ or plan JSON.")
    ],
    out: Annotated[Path, Option(help="The folder for the plan files.")],
) -> None:
    """Convert real floor plans to plan files, and say how many were dropped and why."""
    from model_server.importers.importing import import_source

    print(json.dumps(import_source(source, out), indent=2))


@app.command()
def train(
    out: Annotated[Path, Option(help="The folder for the checkpoint and weights.")] = Path("runs/model"),
    data: Annotated[
        Path | None, Option(help="A folder of plan files. Without --config, --weights are fine-tuned.")
    ] = None,
    config: Annotated[str | None, Option(help="standard, small, tiny, paper, paper-angled or paper-small.")] = None,
    without: Annotated[list[str] | None, Option(help="A part of the network to leave out.")] = None,
    corpus: Annotated[Path, Option(help="The synthetic corpus's folder; missing plans are made.")] = Path(
        "runs/corpus"
    ),
    plans: Annotated[int | None, Option(min=0, help="How many synthetic plans.", show_default="100,000")] = None,
    steps: Annotated[int | None, Option(min=0, show_default="the configuration's")] = None,
    batch_tokens: Annotated[int | None, Option(min=1, help="A batch's size, over all processes.")] = None,
    hold_out: Annotated[int | None, Option(min=1, help="Leave out plans with this many rooms.")] = None,
    float32: Annotated[bool, Option("--float32", help="Do not use bfloat16.")] = False,
    compiled: Annotated[bool, Option("--compile", help="Faster, but needs a C++ compiler.")] = False,
    warm_start: Annotated[bool, Option("--warm-start", help="Start from --weights, not from random ones.")] = False,
    distil: Annotated[bool, Option("--distil", help="Teach a copy of --weights to draw in a few steps.")] = False,
    seed: Seed = 0,
    weights: Weights = WEIGHTS,
    device: Device = "auto",
) -> None:
    """Train or fine-tune a model. Run the same command again to resume."""
    from model_server.training import run

    recipe = {"steps": steps, "seed": seed, "batch_tokens": batch_tokens, "hold_out": hold_out}
    if float32:
        recipe["bfloat16"] = False
    run.train(
        run.Run(out, corpus, plans, data, config, without or [], weights, device, compiled, recipe, warm_start, distil)
    )


@app.command()
def evaluate(
    diagrams: Annotated[list[Path] | None, Argument(help=".json or .jsonl files.", show_default="unseen ones")] = None,
    out: Annotated[Path, Option(help="The folder for the report and picture sheets.")] = Path("out/evaluation"),
    corpus: Annotated[Path, Option(help="The training corpus, to find the nearest plans in.")] = Path("runs/corpus"),
    count: Annotated[int, Option(min=1, max=MAX_COUNT, help="Samples and plans for each diagram.")] = 4,
    rooms: Annotated[int | None, Option(min=1, help="Only this room count.", show_default="the one held out")] = None,
    real: Annotated[Path | None, Option(help="A folder of real plans to measure the distance to.")] = None,
    features: Annotated[str, Option(help="The image model for --real: a name or a folder.")] = "facebook/dinov2-small",
    raw: Annotated[bool, Option("--raw", help="Measure samples only, not finished plans.")] = False,
    sampler_steps: Annotated[int | None, Option(min=2, max=1000, show_default="the configuration's")] = None,
    seed: Seed = 0,
    weights: Weights = WEIGHTS,
    device: Device = "auto",
) -> None:
    """Measure how well a model follows diagrams."""
    from model_server.evaluation import report
    from model_server.pipeline.generate import Generator

    asked = report.Evaluation(diagrams or [], out, corpus, count, seed, rooms, real, features, raw, sampler_steps)
    print(json.dumps(report.evaluate(Generator(weights, device), asked), indent=2))


@app.command()
def bench(
    parts: Annotated[list[Part] | None, Argument(show_default="all")] = None,
    repeats: Annotated[int, Option(min=1, help="Diagrams of each size.")] = 20,
    weights: Weights = WEIGHTS,
    device: Device = "cpu",
) -> None:
    """Measure time and memory, against the paper's configuration."""
    from model_server.cli.benchmark.run import run_benchmark

    print(json.dumps(run_benchmark([part.value for part in parts or ()], repeats, weights, device), indent=2))


def main() -> None:
    """Run the command. A failure becomes one message and an exit status."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy's threads would spin while another program holds a core
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a path may hold letters that the console lacks
    try:
        app()
    except Failure as failure:
        messages.print(str(failure))
        sys.exit(failure.exit_status)
    except OSError as error:
        messages.print(explained(error))
        sys.exit(1)
