"""A project's folder, in which nothing that the user made or changed is ever lost."""

import hashlib
import json
from itertools import count
from pathlib import Path

_RECORD = "addons/housediffusion/.written.json"  # the hash of each file as it was last written


class ProjectFolder:
    """Names are paths from the project's top, with forward slashes."""

    def __init__(self, top: Path) -> None:
        self.top = top
        self.notes: list[str] = []  # of the user's files that were in the way
        try:
            self._hashes = dict(json.loads((top / _RECORD).read_bytes()))
        except (OSError, ValueError, TypeError):  # then every file counts as the user's
            self._hashes = {}

    def start(self, name: str, content: bytes) -> None:
        """Writes a file that is the user's from then on."""
        if not (self.top / name).exists():
            self._write(name, content)

    def update(self, name: str, content: bytes) -> None:
        """Writes a file, unless the user has changed it."""
        if not self._is_users(name, content):
            self._write(name, content)
            self._hashes[name] = _hash(content)
        elif self._hashes.get(name) != _hash(content):
            self.notes.append(f"{name} has your changes, so it was not updated. Delete it to get the new one.")

    def replace(self, name: str, content: bytes) -> None:
        """Writes a file. One that the user has changed is kept under another name."""
        if self._is_users(name, content):
            spares = (self.top / f"{name}.{number}.old" for number in count(1))
            spare = (self.top / name).rename(next(spare for spare in spares if not spare.exists()))
            self.notes.append(f"{name} had your changes, so it is kept as {spare.name}.")
        self.update(name, content)

    def remove_all_but(self, folder: str, names: set[str]) -> None:
        """Deletes what an earlier export wrote into a folder, if it is unchanged and no longer wanted."""
        for path in list((self.top / folder).rglob("*")):
            name = path.relative_to(self.top).as_posix()
            if name not in names and name in self._hashes and not self._is_users(name, b""):
                path.unlink()
                path.with_name(f"{path.name}.import").unlink(missing_ok=True)
                del self._hashes[name]

    def save_record(self) -> None:
        self._write(_RECORD, json.dumps(self._hashes, indent=0, sort_keys=True).encode())

    def _is_users(self, name: str, content: bytes) -> bool:
        path = self.top / name
        return path.exists() and _hash(path.read_bytes()) not in (self._hashes.get(name), _hash(content))

    def _write(self, name: str, content: bytes) -> None:
        """An unchanged file keeps its date, so that Godot does not import it again."""
        path = self.top / name
        if path.is_file() and path.read_bytes() == content:
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f".{path.name}.draft")
        try:
            draft.write_bytes(content)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def _hash(content: bytes) -> str:
    """Line ends do not count, since version control changes them."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]
