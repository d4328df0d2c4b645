"""Finding and starting the server."""

import subprocess
import sys

import psutil
import pytest

from housediffusion_blender.client import program
from housediffusion_blender.client.server import Server
from housediffusion_blender.client.steps import Failure, finish

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs a shell script")


def script(path, body):
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return str(path)


@posix_only
def test_the_preference_comes_before_the_installer_and_the_installer_before_path(tmp_path, monkeypatch):
    chosen, installer, on_path = (script(tmp_path / name, "") for name in ("my é", "installer", "housediffusion"))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(program, "INSTALLED_BY", tmp_path / "note")
    assert program.find_program("") == on_path
    program.INSTALLED_BY.write_text(installer)
    assert program.find_program("") == installer
    assert program.find_program(chosen) == chosen


def test_a_missing_program_names_the_cure(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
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
        ("read line", "did not start within"),
    ],
)
def test_a_failed_start_names_its_cause(tmp_path, monkeypatch, body, cause):
    if "within" in cause:
        monkeypatch.setattr("housediffusion_blender.client.process.START_PATIENCE", 0.05)
    server = Server(lambda: script(tmp_path / "server", body))
    with pytest.raises(Failure, match=cause):
        finish(server.check(b"{}"))
    assert not server.running
    server.stop()


def test_the_server_ends_when_its_blender_is_killed():
    code = (
        "from housediffusion_blender.client import process, program, steps\n"
        "server = process.ServerProcess(program.find_program(''))\n"
        "steps.finish(server.endpoint())\n"
        "print(server.pid, flush=True)\n"
        "input()"
    )
    with subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        server = psutil.Process(int(parent.stdout.readline()))
        parent.kill()
    _, alive = psutil.wait_procs([server], timeout=30)
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)
