"""RPLAN in House-GAN++'s JSON: loops of edges on a canvas of 256 pixels."""

from collections import defaultdict

from pydantic import BaseModel, ConfigDict, Field
from shapely import Polygon

from model_server.importers.survey import Dropped, Survey

PIXEL = 18 / 256  # metres
FRONT_DOOR, DOOR = 15, 17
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
    model_config = ConfigDict(allow_inf_nan=False)

    room_type: list[int] = Field(max_length=256)
    edges: list[tuple[float, float, float, float, int, int]] = Field(max_length=4096)
    ed_rm: list[list[int]]

    def survey(self, name: str) -> Survey | Dropped:
        if len(self.edges) != len(self.ed_rm) or not all(self.ed_rm):
            return Dropped("its edges and loops do not match")
        loops, survey = defaultdict(list), Survey(name)
        for (x, y, *_), (loop, *_) in zip(self.edges, self.ed_rm, strict=True):
            loops[loop].append((x * PIXEL, (256 - y) * PIXEL))
        for loop, code in enumerate(self.room_type):
            if len(loops[loop]) < 3:
                return Dropped("its edges and loops do not match")
            if code in (FRONT_DOOR, DOOR):
                (survey.doors if code == DOOR else survey.entrances).append(Polygon(loops[loop]))
            else:
                survey.rooms.append((TYPES.get(code, "room"), Polygon(loops[loop])))
        return survey
