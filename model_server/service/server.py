"""The server's process: its socket, its one line of output and its end."""

import json
import os
import secrets
import socket
import sys
import threading
from pathlib import Path

import uvicorn

from model_server.errors import Failure
from model_server.limits import HOST
from model_server.service.api import create_app
from model_server.service.jobs import Jobs


def run_server(port: int, weights: Path, device: str, exit_with_stdin: bool) -> None:
    """Listen on loopback, print the address and the token, and serve until the process is ended."""
    if not weights.is_file():
        raise Failure(f"{weights}: there is no such weights file. Check the path, or reinstall HouseDiffusion.")
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        raise Failure(f"Port {port} cannot be used: {error.strerror}. Try --port 0.") from error
    # Without this, a reply's body waits 40 ms behind its headers on a kept-alive connection.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if exit_with_stdin:
        threading.Thread(target=_exit_when_closed, args=[_take_stdin()], daemon=True).start()
    token = secrets.token_urlsafe(32)
    app = create_app(Jobs(weights, device), token)
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning", access_log=False, timeout_graceful_shutdown=1))
    print(json.dumps({"url": f"http://{HOST}:{listener.getsockname()[1]}", "token": token}), flush=True)
    server.run([listener])


def _take_stdin() -> int:
    """Move standard input to a descriptor that no library knows, and put the null device in its place.

    Libraries such as numpy's look at standard input as they load. On Windows that waits for any read in progress.
    """
    pipe = os.dup(sys.stdin.fileno())
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), sys.stdin.fileno())
    return pipe


def _exit_when_closed(pipe: int) -> None:
    """The system closes the pipe however the parent ends, even when it is killed."""
    while os.read(pipe, 4096):
        pass
    os._exit(0)
