"""Finding and starting the server."""

import os
import sys
import time
from contextlib import nullcontext
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import pytest

from housediffusion_blender.client import patience, program
from housediffusion_blender.client import server as calls
from housediffusion_blender.client.process import ServerProcess
from housediffusion_blender.client.server import Server
from housediffusion_blender.client.steps import Failure, finish
from tests.addon.processes import posix_only, script


@posix_only
def test_the_order_is_preference_then_own_server_then_installer_then_path(tmp_path, monkeypatch):
    chosen, installer, on_path = (script(tmp_path / name, "") for name in ("my é", "installer", "housediffusion"))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(program, "INSTALLED_BY", tmp_path / "note")
    assert program.find_program("") == on_path
    program.INSTALLED_BY.write_text(installer)
    assert program.find_program("") == installer
    own = Path(script(tmp_path / "own", ""))
    assert program.find_program("", own) == str(own)
    assert program.find_program(chosen, own) == chosen


def test_a_missing_program_names_the_cure(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    monkeypatch.setattr(sys, "executable", str(tmp_path / "python"))
    with pytest.raises(Failure, match="housediffusion install"):
        program.find_program("")
    with pytest.raises(Failure, match="nowhere is not a program"):
        program.find_program(str(tmp_path / "nowhere"))


@posix_only
@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("echo 'The weights are missing.' >&2; exit 1", "did not start: The weights are missing."),
        ("exit 3", "status 3"),
        ("echo Hello; read line", "not the HouseDiffusion server"),
        ("read line", "was not ready within"),
    ],
)
def test_a_failed_start_names_its_cause(tmp_path, monkeypatch, body, cause):
    if "within" in cause:
        monkeypatch.setattr("housediffusion_blender.client.process.START_PATIENCE", 0.05)
    server = Server(lambda: ServerProcess(script(tmp_path / "server", body)))
    with pytest.raises(Failure, match=cause):
        finish(server.check(b"{}"))
    assert not server.running
    server.stop()


@posix_only
def test_a_program_in_the_working_folder_is_never_run(tmp_path, monkeypatch):
    """Blender starts in the folder of the .blend that was double-clicked."""
    stranger = script(tmp_path / "housediffusion", "")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", os.pathsep.join(["", ".", os.environ["PATH"]]))
    assert Path(program.find_program()).resolve() != Path(stranger).resolve()
    with pytest.raises(Failure, match="full path"):
        program.find_program("./housediffusion")


@pytest.mark.parametrize(("cpu_share", "stalls"), [(0.02, False), (0.001, True)])
def test_a_job_without_progress_has_stalled_only_if_the_server_is_idle(monkeypatch, cpu_share, stalls):
    polls = iter(range(1000))

    def answer(*_):
        yield
        poll = next(polls)
        state = "done" if poll == 999 else "running"
        return {"id": "a", "state": state, "progress": 0, "cpu_seconds": poll * cpu_share}

    monkeypatch.setattr(patience, "time", SimpleNamespace(monotonic=count().__next__))  # a second for each poll
    monkeypatch.setattr(calls, "SLOWEST_POLL", 0)
    monkeypatch.setattr(calls, "_call", answer)
    steps = Server(lambda: SimpleNamespace(notice="", stop=lambda cause: None)).generate({}, lambda *_: None)
    with pytest.raises(Failure, match="made no progress") if stalls else nullcontext():
        list(steps)


def test_time_asleep_does_not_count_against_the_server(monkeypatch):
    waiting = patience.Patience(45)
    next_morning = time.monotonic() + 40_000
    monkeypatch.setattr(patience, "time", SimpleNamespace(monotonic=lambda: next_morning))
    assert not waiting.is_over()
