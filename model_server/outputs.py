"""The files that a command writes into the user's folder. Nothing but its own earlier output is ever replaced."""

import hashlib
import json
import os
from collections.abc import Iterable, Mapping
from itertools import count
from pathlib import Path

from model_server.console import messages
from model_server.errors import BadInput
from model_server.files import replacing, write_text

RECORDS = ".housediffusion"  # a folder among the outputs
SET_ASIDE = ".old"


class Outputs:
    """What is made in a folder, under one `name`, from one `source` file.

    A record holds the source and each file's hash, so a file is ours only while it is as we wrote it. A source is known
    by its place, so it stays the same when it is edited, or moved together with the folder.

    A run calls `check`, `set_aside` and `write`, and `drop_set_aside` once it has succeeded. Wherever it stops, no
    earlier file is lost and none looks like its own.
    """

    def __init__(self, folder: Path, name: str, source: Path | None = None) -> None:
        self._folder = folder
        self._record = folder / RECORDS / f"{name}.record"
        self._source = _way_to(source, folder) if source else ""
        self._earlier_source, recorded = self._read_record()
        self._hashes = {name: digest for name, digest in recorded.items() if _hash_of_file(folder / name) == digest}
        self._set_aside: list[str] = []

    def check(self, names: Iterable[str]) -> None:
        """Raises BadInput if another's file has one of these names, or another source's output would mix with ours."""
        if self._earlier_source != self._source:
            for name in self._current():
                source = os.path.normpath(self._folder / self._earlier_source)
                raise BadInput(f"{self._folder / name} was made from {source}. Move it, or choose another --out.")
        for name in names:
            self._check_name(name)

    def set_aside(self) -> list[Path]:
        """Rename the earlier output of this source, and return where it lies now."""
        if self._earlier_source != self._source:
            self._hashes = {}
            return []
        moves = {name: self._spare_name(name) for name in self._current()}
        if moves:
            self._hashes |= {spare: self._hashes[name] for name, spare in moves.items()}
            self._write_record()
        for name, spare in moves.items():
            (self._folder / name).replace(self._folder / spare)
            del self._hashes[name]
        self._set_aside = list(self._hashes)
        return [self._folder / spare for spare in moves.values()]

    def write(self, name: str, text: str) -> Path:
        """Write a file, and return its path. Raises BadInput if another's file has that name."""
        self._check_name(name)
        content = text.encode()
        with replacing(self._folder / name) as scratch:
            scratch.write_bytes(content)
            self._put_on_record(name, content)
        return self._folder / name

    def write_in_place_of_any(self, name: str, content: bytes) -> None:
        """Write under a name that the user chose. Another's file of that name is kept, under a spare one."""
        path = self._folder / name
        if path.is_dir():
            raise BadInput(f"{path} is a folder. Name a file in it.")
        with replacing(path) as scratch:
            scratch.write_bytes(content)
            if self._is_taken(name) and _hash_of_file(path) not in (_hash(content), _hash(b"")):
                spare = path.rename(self._folder / self._spare_name(name))
                messages.print(f"{path} was not this command's own, unchanged output, so it is kept as {spare.name}.")
            self._put_on_record(name, content)

    def drop_set_aside(self) -> None:
        """Delete what `set_aside` renamed, in this run or a failed one before it."""
        while self._set_aside:
            path = self._folder / self._set_aside.pop()
            if _hash_of_file(path) == self._hashes.pop(path.name):
                path.unlink()

    def _put_on_record(self, name: str, content: bytes) -> None:
        """This comes before the file takes its place, so that no file of ours is ever unknown."""
        if not self._hashes:
            self._write_record()
        self._hashes[name] = _hash(content)
        with self._record.open("a", encoding="utf-8") as record:
            record.write(_line(name, self._hashes[name]))

    def _current(self) -> list[str]:
        return [name for name in self._hashes if not name.endswith(SET_ASIDE)]

    def _is_taken(self, name: str) -> bool:
        return name not in self._hashes and os.path.lexists(self._folder / name)

    def _check_name(self, name: str) -> None:
        if self._is_taken(name):
            raise BadInput(
                f"{self._folder / name} would be overwritten, and it is not on record as this command's own, "
                "unchanged output. Move it, or choose another --out."
            )

    def _spare_name(self, name: str) -> str:
        spares = (name + SET_ASIDE if number == 1 else f"{name}.{number}{SET_ASIDE}" for number in count(1))
        return next(spare for spare in spares if not self._is_taken(spare))

    def _write_record(self) -> None:
        lines = [_line("", self._source), *(_line(name, digest) for name, digest in self._hashes.items())]
        write_text(self._record, "".join(lines))

    def _read_record(self) -> tuple[str, dict[str, str]]:
        """The source, which stands under no name, and the hashes. A damaged line only leaves a file unknown."""
        entries = {}
        for line in self._record.read_bytes().splitlines() if self._record.is_file() else ():
            try:
                name, value = json.loads(line)
                if Path(name).name == name:  # a record never reaches outside its folder
                    entries[name] = str(value)
            except (ValueError, TypeError):
                continue
        return entries.pop("", self._source), entries


def write_named(path: Path, content: bytes, companions: Mapping[str, bytes] | None = None) -> None:
    """Write the file that the user named, after those that belong beside it, such as its textures."""
    try:
        outputs = Outputs(path.parent, f"file.{path.name}")
        for name, each in {**(companions or {}), path.name: content}.items():
            outputs.write_in_place_of_any(name, each)
    except OSError as error:
        raise BadInput(f"{path} cannot be written: {error.strerror}.") from error


def _line(name: str, value: str) -> str:
    return json.dumps([name, value]) + "\n"


def _way_to(source: Path, folder: Path) -> str:
    place = source.parent.resolve() / source.name
    on_one_drive = place.drive == folder.resolve().drive
    return Path(os.path.relpath(place, folder.resolve()) if on_one_drive else place).as_posix()


def _hash(content: bytes) -> str:
    """Line ends do not count, since version control changes them."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]


def _hash_of_file(path: Path) -> str | None:
    return _hash(path.read_bytes()) if path.is_file() and not path.is_symlink() else None
