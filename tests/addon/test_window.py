"""The zip, installed in a real Blender window and worked with the mouse.

HOUSEDIFFUSION_TEST_BLENDER names the Blender. It needs an X display of at least 1600 x 1000, such as xvfb-run's.
"""

import os
import subprocess
from pathlib import Path

import pytest
from PIL import ImageGrab

from model_server.cli.blender.install import install_addon

BLENDER = os.environ.get("HOUSEDIFFUSION_TEST_BLENDER")
SCENARIOS = Path(__file__).with_name("window")
SIZE = (1600, 1000)
PREFERENCES = """
import bpy
bpy.context.preferences.view.show_splash = bpy.context.preferences.use_preferences_save = False
for repository in bpy.context.preferences.extensions.repos:
    repository.enabled &= not repository.use_remote_url
bpy.ops.wm.save_userpref()
"""

pytestmark = pytest.mark.skipif(not BLENDER, reason="HOUSEDIFFUSION_TEST_BLENDER is not set")


@pytest.fixture(scope="module")
def play(tmp_path_factory):
    home = tmp_path_factory.mktemp("blender é")
    pictures = Path(os.environ.get("HOUSEDIFFUSION_TEST_SCREENSHOTS", home))
    pictures.mkdir(parents=True, exist_ok=True)

    def run(scenario):
        script = (
            f"import sys; sys.path.append({str(SCENARIOS)!r}); import driver, {scenario} as s; driver.run(s.steps())"
        )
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
        return "".join(said)

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BLENDER_USER_RESOURCES", str(home))
        install_addon(Path(BLENDER))
        subprocess.run([BLENDER, "--background", "--python-expr", PREFERENCES], check=True, capture_output=True)
        yield run


@pytest.mark.parametrize("scenario", sorted({path.stem for path in SCENARIOS.glob("*.py")} - {"driver", "stand_ins"}))
def test_scenario(play, scenario):
    said = play(scenario)
    assert "PASSED" in said
    assert "Traceback" not in said
