"""Stand-in programs, other Blenders, and seeing that a process has ended."""

import subprocess
import sys

import psutil
import pytest

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs a shell script or a signal")


def script(path, body):
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return str(path)


def python(code, **options):
    return subprocess.Popen(
        [sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8", **options
    )


def ends(process):
    for _ in range(600):
        try:
            # Its first thread is a zombie while the others are still ending, with its sockets open.
            if process.status() == psutil.STATUS_ZOMBIE and (sys.platform != "linux" or process.num_threads() == 1):
                return True
            process.wait(0.05)
        except psutil.NoSuchProcess:
            return True
        except psutil.TimeoutExpired:
            continue
    return False
