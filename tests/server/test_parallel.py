"""Worker processes."""

import json
import os
import subprocess

import psutil
import pytest

from model_server.errors import Failure
from model_server.parallel import spread
from model_server.service.local_server import COMMAND
from tests.addon.processes import ends, python


class Fatal:
    """It kills the worker that receives it."""

    def __reduce__(self):
        return os._exit, (1,)


def test_an_item_that_kills_its_worker_costs_no_other():
    items = [-1, Fatal(), -2, -3, -4, -5]
    assert list(spread(abs, items, 1, on_crash=lambda item: "crashed")) == [1, "crashed", 2, 3, 4, 5]
    with pytest.raises(Failure, match="ended without an answer"):
        list(spread(abs, [Fatal()]))


def test_busy_workers_end_when_their_parent_is_killed():
    code = "import time; from model_server.parallel import spread\n"
    code += "for _ in spread(time.sleep, [0, 600, 600]): print(flush=True)"
    with python(code, stderr=subprocess.DEVNULL) as parent:
        assert parent.stdout.readline()
        workers = psutil.Process(parent.pid).children(recursive=True)
        parent.kill()
    assert workers
    assert all(map(ends, workers))


def test_bulk_workers_end_with_the_command(flat, tmp_path):
    (tmp_path / "flat.json").write_text(json.dumps(flat))
    words = [*COMMAND, "generate", "flat.json", "--raw", "--count", "10000"]
    with subprocess.Popen(words, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as command:
        assert command.stdout.readline()
        workers = psutil.Process(command.pid).children(recursive=True)
        command.terminate()
    assert workers
    assert all(map(ends, workers))
