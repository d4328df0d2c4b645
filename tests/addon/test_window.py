"""The zip, installed in a real Blender window and worked with the mouse.

HOUSEDIFFUSION_TEST_BLENDER names the Blender. It needs an X display of at least 1600 x 1000, such as xvfb-run's.
HOUSEDIFFUSION_TEST_SCREENSHOTS names a folder that keeps pictures of each step.
"""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
import shapely.affinity
from PIL import ImageGrab

from housediffusion_blender.catalog.templates import TEMPLATES
from model_server.cli.blender.install import install_addon
from tests.engines.programs import needs_godot, visit_in_godot

BLENDER = os.environ.get("HOUSEDIFFUSION_TEST_BLENDER")
SCENARIOS = Path(__file__).with_name("window")
NOT_PLAYED_ALONE = {"driver", "stand_ins", "surveyed_plots"}
SIZE = (1600, 1000)
PREFERENCES = """
import bpy
view = bpy.context.preferences.view
view.show_splash = view.show_tooltips = bpy.context.preferences.use_preferences_save = False
view.smooth_view = 0
for repository in bpy.context.preferences.extensions.repos:
    repository.enabled &= not repository.use_remote_url
bpy.ops.wm.save_userpref()
"""

pytestmark = pytest.mark.skipif(not BLENDER, reason="HOUSEDIFFUSION_TEST_BLENDER is not set")


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """Blender's own folder, in which the scenarios also run."""
    return tmp_path_factory.mktemp("blender é")


@pytest.fixture(scope="module")
def play(home):
    pictures = Path(os.environ.get("HOUSEDIFFUSION_TEST_SCREENSHOTS", home))
    pictures.mkdir(parents=True, exist_ok=True)

    def run(scenario):
        folders = [str(SCENARIOS), str(SCENARIOS.parent)]
        script = f"import sys; sys.path += {folders!r}; import driver, {scenario}; driver.run({scenario}.steps())"
        command = [BLENDER, "--enable-event-simulate", "-p", "0", "0", *map(str, SIZE), "--python-expr", script]
        said = []
        with subprocess.Popen(
            command, cwd=home, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        ) as blender:
            for line in blender.stdout:
                said.append(line)
                print(line, end="")
                if line.startswith("SCREENSHOT"):
                    ImageGrab.grab((0, 0, *SIZE), xdisplay=os.environ["DISPLAY"]).save(
                        pictures / f"{line.split()[1]}.png"
                    )
                    print(file=blender.stdin, flush=True)
        assert "PASSED" in "".join(said)
        assert "Traceback" not in "".join(said)

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BLENDER_USER_RESOURCES", str(home))
        install_addon(Path(BLENDER))
        subprocess.run([BLENDER, "--background", "--python-expr", PREFERENCES], check=True, capture_output=True)
        yield run


@pytest.mark.parametrize("scenario", sorted({path.stem for path in SCENARIOS.glob("*.py")} - NOT_PLAYED_ALONE))
def test_scenario(play, scenario):
    play(scenario)


def surveyed(corners, degrees, seed):
    """An outline as a survey gives it: turned, with stray points along its walls, and a few centimetres out."""
    outline = shapely.affinity.rotate(shapely.Polygon(corners).segmentize(4), degrees, origin=(0, 0))
    points = np.array(outline.exterior.coords[:-1])
    return (points + np.random.default_rng(seed).normal(0, 0.04, points.shape)).round(2).tolist()


@needs_godot
def test_surveyed_footprints_become_houses_that_godot_can_navigate(play, home):
    with_chimney = [(0, 0), (12, 0), (12, 6), (7, 6), (7, 9.5), (0, 9.5), (0, 4), (-0.5, 4), (-0.5, 3.3), (0, 3.3)]
    on_a_street_corner = [(0, 0), (11, 0), (11, 6.5), (8, 9.5), (0, 9.5)]
    plots = [
        {"name": "chimney", "outline": surveyed(with_chimney, 23, 0), "place": (12_000, -3_000, 40)},
        {"name": "corner", "outline": surveyed(on_a_street_corner, -58, 1), "place": (20, 10, 0)},
    ]
    for plot, template in zip(plots, ("two_bedroom_flat", "two_storey_house"), strict=True):
        plot["diagram"] = TEMPLATES[template]
    (home / "plots.json").write_text(json.dumps(plots))
    play("surveyed_plots")
    for plot in plots:
        visit = visit_in_godot(home / f"{plot['name']}.glb")
        assert sorted(visit.rooms) == sorted(room["id"] for room in plot["diagram"]["rooms"])
        assert visit.no_path == []
