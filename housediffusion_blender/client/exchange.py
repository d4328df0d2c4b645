"""One HTTP request over a non-blocking socket."""

import io
import json
import select
import socket
from dataclasses import dataclass
from http.client import HTTPResponse
from typing import Any

from .patience import Patience
from .steps import Json, Steps

PATIENCE = 180.0  # seconds; a server that loads torch from a cold disk, beside a render, can be silent for long
LARGE_ANSWER = 1 << 16  # bytes, like the next
READ_BYTES = 1 << 18


@dataclass(frozen=True)
class Endpoint:
    """Where a server listens on loopback. Its token stays out of tracebacks."""

    port: int
    token: str

    def __repr__(self) -> str:
        return f"Endpoint(port={self.port})"


class _Received(io.BytesIO):
    """Bytes that have arrived, in the guise of the socket that `HTTPResponse` reads."""

    def makefile(self, mode: str) -> io.BytesIO:
        return self


def exchange(endpoint: Endpoint, method: str, path: str, body: bytes = b"") -> Steps[tuple[int, Json]]:
    """The answer's status and document. Raises OSError, HTTPException or ValueError if there is none."""
    head = (
        f"{method} {path} HTTP/1.1\r\n"
        f"Host: 127.0.0.1:{endpoint.port}\r\n"
        f"Authorization: Bearer {endpoint.token}\r\n"
        "Content-Type: application/json\r\n"
        f"Content-Length: {len(body)}\r\n"
        "Connection: close\r\n\r\n"
    )
    unsent = memoryview(head.encode() + body)
    received: Any = _Received()
    patience = Patience(PATIENCE)
    with socket.socket() as link:
        link.setblocking(False)
        link.connect_ex(("127.0.0.1", endpoint.port))
        while True:
            readable, writable, refused = select.select([link], [link] if unsent else [], [link], 0)
            if refused:  # how Windows reports a failed connection
                raise ConnectionRefusedError
            if readable:
                if not _receive(link, received):
                    break
            elif writable:
                unsent = unsent[link.send(unsent) :]
            elif patience.is_over():
                raise TimeoutError(f"no answer in {PATIENCE:g} seconds")
            else:
                yield
    large = received.tell() > LARGE_ANSWER
    received.seek(0)
    response = HTTPResponse(received)
    response.begin()
    document = json.loads(response.read() or b"{}")
    if large:  # parsing has used up this step
        yield
    return response.status, document


def _receive(link: socket.socket, received: io.BytesIO) -> bool:
    """Take what has arrived, and say whether more may follow."""
    try:
        return received.write(link.recv(READ_BYTES)) > 0
    except ConnectionResetError:
        # A server that refuses a large body resets the connection after its answer.
        return False
