"""Object names that stay the same between exports and mean nothing special to an engine."""

import re
import unicodedata
import zlib
from functools import lru_cache

_LONGEST = 18  # bytes: a door's name holds two rooms, and Blender 4 keeps 63 bytes
_LONGEST_LIKENESS = 12  # bytes: leaves room for a checksum
_RESERVED_WORDS = (
    "noimp col convcol occ navmesh vehicle wheel rigid loop cycle alpha vcol "  # Godot
    "ucx ubx usp ucp mcdcx socket lod "  # Unreal and Unity
    "leaf glass furniture"  # what is not fixed structure
)
_RESERVED = re.compile(rf"(?<![a-z])({'|'.join(_RESERVED_WORDS.split())})(?![a-z])|(col|occ)(?=only)")


@lru_cache(maxsize=1024)
def safe_name(text: str) -> str:
    """The text itself where that is safe, else a likeness of it with a checksum."""
    name = _defused("_".join(words(text.lower())))
    if name and name == text and len(name.encode()) <= _LONGEST:
        return name
    checksum = zlib.crc32(text.encode(errors="surrogatepass")) % 10_000
    shortened = name.encode()[:_LONGEST_LIKENESS].decode(errors="ignore")
    likeness = _defused(shortened).rstrip("_") or "room"
    return f"{likeness}_{checksum:04}"


def words(text: str) -> list[str]:
    """The runs of letters and digits, with the marks that many scripts write their vowels in."""
    return "".join(sign if unicodedata.category(sign)[0] in "LMN" else " " for sign in text).split()


def _defused(name: str) -> str:
    """With an x after each word that an engine would act on."""
    return _RESERVED.sub(r"\g<0>x", name)


class Names:
    """Hands out each name once, numbering the repeats."""

    def __init__(self) -> None:
        self._taken: set[str] = set()

    def claim(self, wanted: str) -> str:
        """The wanted name the first time, and then `wanted_2`, `wanted_3` and so on."""
        name, number = wanted, 1
        while name in self._taken:
            number += 1
            name = f"{wanted}_{number}"
        self._taken.add(name)
        return name
