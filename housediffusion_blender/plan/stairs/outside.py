"""Outside stairs, which lead from the ground to the entrances of upper storeys.

One storey up, it is a flight along the wall or away from it. Higher, it is a U on every storey, which also serves
the entrances that lie under the highest. Where a lower storey is in the way, a bridge leads out over its roof.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from ...catalog.settings import Settings
from ..access import inner_side
from ..geometry.loops import Loop, distance, dot, share_area, sides, unit
from ..limits import OFF_THE_WALL
from ..model import OUTSIDE, Kind, Opening, Plan
from .forms import Stair, StairSize, Stretch, apron, straight_stair, u_stair

_BESIDE_THE_DOOR = 0.35  # of landing at each jamb, which leaves room for the door to be widened
_BRIDGE_STEP = 0.5  # bridges grow by this much
_LONGEST_BRIDGE = 15.0  # at scale 1
_BEFORE_A_DOOR = 1.5  # door widths of ground that stay free
_BEFORE_A_WINDOW = 0.6
_HAIR = 0.02


@dataclass(frozen=True)
class OutsideStair:
    stair: Stair  # of one storey. Each storey below the highest door repeats it
    landing: Stretch  # at the height of each floor, running away from the wall
    bridge: Stretch | None  # from the wall to the landing, where they are apart
    doors: dict[int, Opening]  # that it leads to, by storey

    @property
    def top(self) -> int:
        return max(self.doors)

    @property
    def ground(self) -> list[Stretch]:
        """What it stands over, with the free ground at its foot."""
        return [*self.stair.stretches, self.landing, self.stair.foot]


def upper_entrances(plan: Plan) -> dict[Opening, int]:
    """The doors to the outside above the ground storey, each with its storey, highest first."""
    storeys = plan.storey_numbers()
    entrances = [(door, storeys[inner_side(door)]) for door in plan.doors if OUTSIDE in door.between]
    return {door: storey for door, storey in sorted(entrances, key=lambda pair: -pair[1]) if storey > 0}


def outside_stairs(plan: Plan, settings: Settings) -> list[OutsideStair]:
    """For a plan at its scale. An entrance that has no room for one is in none of them."""
    found: list[OutsideStair] = []
    waiting = upper_entrances(plan)
    while waiting:
        door = next(iter(waiting))
        served = _under(plan, door, waiting)
        if stair := _best(plan, served, found, settings):
            found.append(stair)
        done = served.values() if stair else [door]
        waiting = {other: storey for other, storey in waiting.items() if other not in done}
    return found


def without_a_stair(plan: Plan, stairs: list[OutsideStair]) -> list[Opening]:
    """The upper entrances that none of these stairs leads to."""
    return [door for door in upper_entrances(plan) if all(door not in one.doors.values() for one in stairs)]


def _under(plan: Plan, door: Opening, entrances: dict[Opening, int]) -> dict[int, Opening]:
    """A door and the entrances below it that its landings would lie before."""
    outwards = _outwards(plan, door)
    stacked = {entrances[door]: door}
    for other, storey in entrances.items():
        offset = (other.middle - door.middle) / outwards
        if abs(offset.real) < OFF_THE_WALL and abs(offset.imag) < door.width + other.width:
            stacked.setdefault(storey, other)
    return stacked


def _outwards(plan: Plan, door: Opening) -> complex:
    walls = sides(next(room.polygon for room in plan.rooms if room.id == inner_side(door)))
    start, end = min(walls, key=lambda wall: distance(door.middle, *wall))
    return -1j * unit(end - start)


def _best(plan: Plan, doors: dict[int, Opening], others: list[OutsideStair], settings: Settings) -> OutsideStair | None:
    """With the shortest bridge, and then before the fewest windows."""
    top = max(doors)
    rooms = [room for room in plan.rooms if room.top_storey >= 0 and room.storey <= top]
    taken = [room.polygon for room in rooms] + [stretch.base for other in others for stretch in other.ground]
    neighbours = [apron(wall, settings.stair_width) for ends in plan.party_walls for wall in (ends, ends[::-1])]
    beside_bridge = [room.polygon for room in rooms if room.top_storey >= min(doors)]
    ways, views = _fronts(plan, doors, settings)
    for number in range(round(_LONGEST_BRIDGE * settings.scale / _BRIDGE_STEP)):
        span = number * _BRIDGE_STEP
        margin = settings.outer_depth + (settings.eaves if span else 0.0)
        options = list(_options(plan, doors, span, settings))
        if (bridge := options[0].bridge) and _meets([bridge], beside_bridge):
            break
        fitting = [
            option
            for option in options
            if not _meets([stretch.grown(margin) for stretch in option.ground], taken + neighbours)
            and not _meets(option.stair.stretches, ways)
        ]
        if fitting:
            return min(fitting, key=lambda option: sum(_meets(option.stair.stretches, [view]) for view in views))
    return None


def _meets(stretches: list[Stretch], obstacles: list[Loop]) -> bool:
    return any(share_area(stretch.base, obstacle, _HAIR) for stretch in stretches for obstacle in obstacles)


def _fronts(plan: Plan, served: dict[int, Opening], settings: Settings) -> tuple[list[Loop], list[Loop]]:
    """The ground before the other entrances that a stair passes, and that before the windows."""
    ways: list[Loop] = []
    views: list[Loop] = []
    for number, storey in plan.storeys().items():
        for opening in storey.openings if 0 <= number <= max(served) else ():
            if OUTSIDE in opening.between and opening not in served.values():
                outwards = _outwards(plan, opening)
                depth = _BEFORE_A_WINDOW if opening.kind == Kind.WINDOW else _BEFORE_A_DOOR * settings.door_width
                front = Stretch(opening.middle, outwards, settings.outer_depth + depth, opening.width).base
                (views if opening.kind == Kind.WINDOW else ways).append(front)
    return ways, views


def _options(plan: Plan, doors: dict[int, Opening], span: float, settings: Settings) -> Iterator[OutsideStair]:
    """Beyond a bridge of that span, best first. They are laid out with x along the wall and y away from it."""
    door = doors[max(doors)]
    outwards = _outwards(plan, door)
    along = 1j * outwards
    jambs = [dot(end - door.middle, along) for other in doors.values() for end in other.segment or ()]
    width = max(settings.stair_width, settings.door_width) + settings.allowance(outwards)
    length = max(max(jambs) - min(jambs) + 2 * _BESIDE_THE_DOOR, width + _BESIDE_THE_DOOR)
    on_face = door.middle + along * (max(jambs) + min(jambs)) / 2 + outwards * settings.outer_depth
    bridge = Stretch(on_face, outwards, span, length) if span else None
    origin = on_face + span * outwards

    size = StairSize(settings.risers, settings.step_run, settings.door_width, width)
    flight = straight_stair(size, width)
    run = flight.stretches[0].length
    layouts = [(u_stair(size, width, width).placed(complex(-length / 2, 2 * width), -1, -1j), 2 * width)]
    if max(doors) == 1:
        along_the_wall = flight.placed(-length / 2 - run, 1, 1j)
        away = flight.placed(complex(-width / 2, width + run), -1j, 1)
        layouts = [(along_the_wall, width), *layouts, (away, width)]
    for stair, depth in layouts:
        for x_axis in (along, -along):
            landing = Stretch(origin, outwards, depth, length)
            yield OutsideStair(stair.placed(origin, x_axis, outwards), landing, bridge, doors)
