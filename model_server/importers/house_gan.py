"""RPLAN in House-GAN++'s JSON: loops of edges on a canvas of 256 pixels."""

from collections import defaultdict

from pydantic import BaseModel, ConfigDict, Field
from shapely import Polygon

from model_server.importers.dwelling import Dropped, Dwelling

CANVAS = 256  # pixels
PIXEL = 18 / CANVAS  # metres
FRONT_DOOR = 15
DOOR = 17
MISMATCH = "its edges and loops do not match"
TYPES = {
    1: "living_room",
    2: "kitchen",
    3: "bedroom",
    4: "bathroom",
    5: "balcony",
    6: "entrance",
    7: "dining_room",
    8: "study",
    10: "storage",
}


class HouseGan(BaseModel):
    """One file, under the format's own keys."""

    model_config = ConfigDict(allow_inf_nan=False)

    room_type: list[int] = Field(max_length=256)  # a code for each loop
    edges: list[tuple[float, float, float, float, int, int]] = Field(max_length=4096)  # x and y of the start come first
    ed_rm: list[list[int]]  # for each edge, its loop's number comes first

    def dwelling(self, name: str) -> Dwelling | Dropped:
        """In metres, with y upwards."""
        if len(self.edges) != len(self.ed_rm) or not all(self.ed_rm):
            return Dropped(MISMATCH)
        loops = defaultdict(list)
        for (x, y, *_), (loop, *_) in zip(self.edges, self.ed_rm, strict=True):
            loops[loop].append((x * PIXEL, (CANVAS - y) * PIXEL))
        dwelling = Dwelling(name)
        for loop, code in enumerate(self.room_type):
            if len(loops[loop]) < 3:
                return Dropped(MISMATCH)
            shape = Polygon(loops[loop])
            if code == DOOR:
                dwelling.doors.append(shape)
            elif code == FRONT_DOOR:
                dwelling.entrances.append(shape)
            else:
                dwelling.rooms.append((TYPES.get(code, "room"), shape))
        return dwelling
