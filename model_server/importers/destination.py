"""The folder that plans are imported into. It may gather several sources, whose plans may share names."""

import hashlib
import os
import re
from itertools import count
from pathlib import Path

from model_server.outputs import Outputs

LONGEST_NAME = 60


class Destination:
    """An import replaces what the same source gave before, as long as that is unchanged, and nothing else."""

    def __init__(self, folder: Path, source: Path) -> None:
        self._folder = folder
        source_hash = hashlib.sha256(os.fsencode(source.resolve())).hexdigest()[:16]
        self._outputs = Outputs(folder, f"import-{source_hash}", source)
        # Names are kept in lower case, since Windows and macOS tell no others apart.
        self._others: dict[str, Path] = {}
        self._used: set[str] = set()

    def write(self, name: str, text: str) -> None:
        """As NAME.json, or as NAME.2.json and so on if another plan has that name."""
        if not self._used:  # not sooner, so that a source that cannot be read changes nothing
            self._outputs.set_aside()
            self._others = {path.name.lower(): path for path in self._folder.glob("*")}
        stem = re.sub(r"[^\w-]+", "_", name)[:LONGEST_NAME]
        for number in count(1):
            file_name = f"{stem}.json" if number == 1 else f"{stem}.{number}.json"
            key = file_name.lower()
            if key in self._used:
                continue
            if key not in self._others:
                self._outputs.write(file_name, text)
            elif not _holds(self._others[key], text):
                continue
            self._used.add(key)
            return

    def finish(self) -> None:
        """Delete the source's earlier plans, which were only set aside until now."""
        self._outputs.drop_set_aside()


def _holds(path: Path, text: str) -> bool:
    """Whether that very plan is there already, as after its source was moved."""
    return path.is_file() and path.read_text(encoding="utf-8", errors="replace") == text
