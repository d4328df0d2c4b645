"""Faults in mid-job, with real processes. The work survives, the cause is named, and Generate works again."""

import sys

import bpy
import psutil
import pytest

import housediffusion_blender
from housediffusion_blender.client import exchange, release, server
from housediffusion_blender.client.steps import finish
from housediffusion_blender.editor import background, tasks, work
from housediffusion_blender.editor.checks import CHECKS
from housediffusion_blender.editor.connection import GPU_GIVEN_UP, SERVER, chosen_program, preferences
from housediffusion_blender.editor.document import as_document
from housediffusion_blender.editor.upkeep import UPKEEP
from housediffusion_blender.scene.roots import active_root, plan_of
from model_server.diffusion.devices import present_gpus
from model_server.resources import WEIGHTS
from tests.addon.driving import overlay_words, start_generating, tick_until
from tests.addon.processes import ends, posix_only, python, script


def the_house():
    return bpy.data.objects["House"]


def state():
    root = the_house()
    return as_document(root.housediffusion_diagram), plan_of(root), len(root.children_recursive)


def message():
    return tasks.notice_of(active_root(bpy.context))[0]


@pytest.fixture
def survives(ops, built):
    """After the test, the diagram and the house are as they were, and the next Generate works."""
    before = state()
    yield
    tick_until()
    assert state() == before
    ops.more_variants()
    assert len(the_house().housediffusion_variants.plans) == 2


@pytest.fixture
def job(survives, monkeypatch):
    """A long job under way. Calling this gives its state on the server."""
    paths = []

    def watched(endpoint, method, path, body):
        paths.append(path)
        return exchange.exchange(endpoint, method, path, body)

    monkeypatch.setattr(server, "exchange", watched)
    start_generating(the_house(), count=64)
    tick_until(lambda: tasks.task_of(the_house()).progress > 0)
    path = paths[-1]
    return lambda: finish(exchange.exchange(finish(SERVER.process.endpoint()), "GET", path))[1]["state"]


def server_process():
    return psutil.Process(SERVER.process.pid)


def test_cancelling_ends_the_job_on_the_server(ops, job):
    ops.cancel()
    tick_until()
    assert job() == "cancelled"


def test_undoing_ends_the_job_and_keeps_what_can_be_redone(ops, built, job):
    bpy.ops.ed.undo_push(message="Before")
    ops.add_room(type="study")
    bpy.ops.ed.undo_push(message="Add Room")
    bpy.ops.ed.undo()
    tick_until()
    assert (job(), message()) == ("cancelled", "Generate was stopped by undo or redo.")
    assert bpy.ops.ed.redo.poll()


def test_loading_a_file_ends_the_job(job, tmp_path):
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "mon étude.blend"), copy=True)
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "mon étude.blend"))
    tick_until()
    assert (job(), message()) == ("cancelled", "Generate was stopped by opening another file.")


def test_a_job_does_not_bring_a_deleted_house_back(ops, root):
    start_generating(root, count=1)
    background.tick()
    bpy.data.objects.remove(root)
    tick_until()
    assert not bpy.data.objects
    assert "its house was deleted" in message()
    ops.use_template(template="studio")
    ops.generate()
    assert plan_of(the_house())


def test_the_token_is_in_no_command_line_environment_log_or_file(built, tmp_path, capfd):
    token, process = finish(SERVER.process.endpoint()).token, server_process()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "house.blend"), compress=False, copy=True)
    assert token.encode() not in (tmp_path / "house.blend").read_bytes()
    log = SERVER.process._log
    log.seek(0)
    assert token not in str([process.cmdline(), process.environ(), log.read(), capfd.readouterr()])
    assert token not in repr(finish(SERVER.process.endpoint()))


@posix_only
def test_a_strangers_file_starts_no_program_that_it_names(ops, built, tmp_path, monkeypatch):
    trap = script(tmp_path / "housediffusion", f"touch '{tmp_path}/sprung'")
    for owner in (built, built.housediffusion_diagram, bpy.context.scene, bpy.context.scene.housediffusion_options):
        owner["program"] = owner["weights"] = trap
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "gift.blend"), copy=True)
    monkeypatch.chdir(tmp_path)
    children = psutil.Process().children()
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "gift.blend"))
    overlay_words(the_house())
    tick_until()
    assert psutil.Process().children() == children
    assert chosen_program() != trap
    assert not (tmp_path / "sprung").exists()


@pytest.mark.parametrize("ending", ["quit", "kill"])
def test_a_second_blender_has_its_own_server_which_ends_with_it(survives, ending):
    code = """
import bpy
from housediffusion_blender.client.steps import finish
from housediffusion_blender.editor.connection import SERVER
finish(SERVER.health())
print("server", SERVER.process.pid, flush=True)
input()
"""
    with python(code) as blender:
        other = psutil.Process(int(next(line for line in blender.stdout if line.startswith("server")).split()[1]))
        assert other != server_process()
        assert finish(SERVER.health())["ready"]
        blender.kill() if ending == "kill" else blender.communicate("\n")
    assert ends(other)


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on another process's memory")
def test_a_server_out_of_memory(survives):
    process = server_process()
    limit = process.rlimit(psutil.RLIMIT_AS)
    process.rlimit(psutil.RLIMIT_AS, (process.memory_info().vms + (8 << 20), limit[1]))
    rooms = [{"id": str(n), "type": "room", "corners": 32} for n in range(60)]
    start_generating(the_house(), count=64, diagram={"rooms": rooms, "doors": [["0", str(n)] for n in range(1, 60)]})
    tick_until()
    assert "memory" in message()
    if SERVER.running:
        process.rlimit(psutil.RLIMIT_AS, limit)


def test_a_killed_server(job):
    server_process().kill()
    tick_until()
    assert message().startswith("The server stopped: it")


def test_a_hung_server_never_holds_up_a_tick(job, monkeypatch):
    hung = server_process()
    hung.suspend()
    for _ in range(20):
        assert background.tick()
    assert tasks.task_of(the_house())
    with monkeypatch.context() as patch:
        patch.setattr(exchange, "PATIENCE", 0)
        tick_until()
    assert "it does not answer" in message()
    assert ends(hung)


def test_a_job_that_makes_no_progress(survives, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(server, "STALL_PATIENCE", -1)
        start_generating(the_house(), count=64)
        tick_until()
    assert "made no progress" in message()


@pytest.mark.skipif(bool(present_gpus()), reason="needs a computer without a GPU")
def test_without_a_working_gpu_the_cpu_draws_and_the_panel_says_so(survives):
    def notice():
        return finish(SERVER.generate(work.request_for(the_house(), count=1), lambda *_: None)).get("message", "")

    assert (notice(), server_process().cmdline()[-1]) == ("", "cpu")
    preferences().use_gpu = True
    try:
        assert "finds no GPU" in notice()
        process = server_process()
        process.kill()
        assert ends(process)
        assert (notice(), server_process().cmdline()[-1]) == (GPU_GIVEN_UP, "cpu")
    finally:
        preferences().use_gpu = False


def test_disabling_the_addon_ends_the_server(job):
    process = server_process()
    housediffusion_blender.unregister()
    assert ends(process)
    assert not bpy.app.timers.is_registered(background.tick)
    housediffusion_blender.register()


@posix_only
def test_a_bad_program_missing_or_damaged_weights_and_another_version(ops, survives, tmp_path, monkeypatch):
    """In one test, since each recovery costs a start of the model."""

    def failure():
        start_generating(the_house())
        tick_until()
        return message()

    preferences().program = script(tmp_path / "broken é", "echo 'ImportError: no torch' >&2; exit 1")
    assert failure() == "The server did not start: ImportError: no torch"
    ops.doctor()
    assert "no torch" in UPKEEP.findings[-1]["detail"]
    preferences().program = ""

    weights = tmp_path / "mes poids é.safetensors"
    preferences().weights = str(weights)
    assert f"{weights.name}: there is no such weights file" in failure()
    weights.write_bytes(WEIGHTS.read_bytes()[:1000])
    assert "damaged" in failure()
    ops.doctor()
    assert [(found["name"], bool(found["cure"])) for found in UPKEEP.findings if not found["ok"]] == [("Weights", True)]

    weights.write_bytes(WEIGHTS.read_bytes())
    with monkeypatch.context() as patch:
        patch.setattr(release, "VERSION", "99.0")
        assert "The add-on is version 99.0, but its server is version" in failure()
    assert not CHECKS.trouble
    finish(SERVER.health())
    assert str(weights) in server_process().cmdline()
