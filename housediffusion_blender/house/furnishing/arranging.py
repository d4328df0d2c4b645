"""Furnishing one room: first what its type needs, then what goes with that, then extras while there is floor."""

import math
import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from ...catalog.props import PROPS, Prop, Wish
from .at_walls import places_at_walls
from .cells import Cells, Grid
from .companions import Member, add_companions, put_group
from .floor import Floor
from .in_the_open import (
    floor_around,
    places_in_bays,
    places_in_rows,
    places_in_the_middle,
    places_of_columns,
    scattered_places,
)
from .lamps import lamp_points
from .runs import possible_runs
from .site import Site
from .stock import Stock
from .zones import Placed, footprint

_FULLEST = 0.4  # the share of the floor that is covered before extras stop, at the usual density
_USUAL_ROOM = 70.0  # square metres: a prop's `most` counts for each so many
_MOST_PROPS = 400  # beyond which a room gets no more extras
_MOST_EXTRAS = 40  # of one kind
_TRIES = 10  # of places for a prop that is needed
_TRIES_IF_TIGHT = 30
_TRIES_FOR_AN_EXTRA = 4
_HEADROOM = 0.25  # from the player to a lamp
_FLATTEST_LAMP = 0.08
_LAMP_DROP = 0.25  # the share of a high room that a lamp hangs down through


@dataclass(frozen=True)
class _Effort:
    """One go at a room. Each that fails is followed by a more modest one."""

    firsts: int | None = None  # which of the stand-ins of the first extra goes in before the needs
    tight: bool = False
    smallest: bool = False  # begins with the least of each prop's stand-ins
    shuffled: bool = False  # and takes its places in no order


_EFFORTS = (
    _Effort(firsts=0),
    _Effort(firsts=0),
    _Effort(firsts=1),
    _Effort(),
    _Effort(tight=True),
    _Effort(tight=True, smallest=True),
    *[_Effort(tight=True, smallest=True, shuffled=True)] * 3,
)


@dataclass(frozen=True)
class Brief:
    """What a room is to be furnished with."""

    needs: tuple[Wish, ...]
    extras: tuple[Wish, ...]
    stock: Stock
    seed: str
    density: float
    locked: tuple[Placed, ...] = ()


@dataclass(frozen=True)
class Arrangement:
    placed: list[Placed]  # without those that are locked
    missing: list[str]  # the names of the needed props that found no room
    lamps: list[complex]  # where light is wanted from above
    grid: Grid
    standing_room: Cells


def arrange(site: Site, brief: Brief) -> Arrangement:
    """The same site and brief always give the same."""
    best: _Attempt | None = None
    for number, effort in enumerate(_EFFORTS):
        attempt = _Attempt(site, brief, effort, random.Random(f"{brief.seed} {number}"))
        attempt.put_needs()
        if not best or len(attempt.missing) < len(best.missing):
            best = attempt
        if not best.missing or not attempt.floor.is_usable:
            break
    assert best
    best.put_the_rest()
    floor = best.floor
    return Arrangement(floor.placed[len(brief.locked) :], best.missing, best.lamps, floor.grid, floor.standing_room())


class _Attempt:
    def __init__(self, site: Site, brief: Brief, effort: _Effort, chance: random.Random) -> None:
        self.floor = Floor(site, effort.tight)
        self.missing: list[str] = []
        self.lamps: list[complex] = []
        self._brief, self._stock, self._effort, self._chance = brief, brief.stock, effort, chance
        self._members: list[Member] = []
        self._has = Counter({wish.prop.name: int(wish.amount) for wish in brief.needs})
        self._locked = []
        for placed in brief.locked:
            group = self.floor.new_group()
            body = self.floor.put(placed, group, forced=True)
            assert body
            self._locked.append(Member(placed, body, group))

    def put_needs(self) -> None:
        tries = _TRIES_IF_TIGHT if self._effort.tight else _TRIES
        first = next((wish for wish in self._brief.extras if wish.prop.first and self._count_of(wish) > 0), None)
        if first and self._effort.firsts is not None and self.floor.is_usable:
            chain = self._stock.with_stand_ins(first.prop)
            self._has[first.prop.name] += self._adopts_a_lock(chain) or self._put_one_of(
                chain[self._effort.firsts :], tries
            )
        for wish in self._brief.needs:
            chain = self._stock.with_stand_ins(wish.prop)
            if self._effort.smallest:
                chain = replace(self._stock, assets=(), _sized={}).with_stand_ins(
                    wish.prop
                )  # an asset may be too large
                chain = [prop for prop in chain if prop.type == chain[-1].type][-1:]
            for _ in range(int(wish.amount) if chain else 0):
                if not (self._adopts_a_lock(chain) or (self.floor.is_usable and self._put_one_of(chain, tries))):
                    self.missing.append(wish.prop.name)
                    break

    def put_the_rest(self) -> None:
        self.floor.loosen()
        if self.floor.is_usable:
            self._add_companions()
            self._put_extras()
        self._hang_lamps()

    def _add_companions(self) -> None:
        add_companions(self.floor, self._stock, self._members)
        self._members = []

    def _adopts_a_lock(self, chain: list[Prop]) -> bool:
        """Whether a locked prop stands for one that is wanted. It then gets that one's companions."""
        for prop in chain:
            for member in self._locked:
                if member.placed.prop.type == prop.type and prop.at not in ("run", "rows", "columns"):
                    self._locked.remove(member)
                    add_companions(self.floor, self._stock, [member], needed_too=True)
                    self._note(member)
                    return True
        return False

    def _put_extras(self) -> None:
        """In rounds, so that each kind has had one before any gets a second."""
        floor, density = self.floor, self._brief.density
        waiting = [(self._stock.with_stand_ins(wish.prop), self._count_of(wish)) for wish in self._brief.extras]
        fullest = _FULLEST * math.sqrt(density) * floor.site.area
        while waiting := [(chain, count - 1) for chain, count in waiting if chain and count > 0]:
            for index, (chain, _) in enumerate(waiting):
                is_full = not chain[0].decor and not chain[0].joins and self._covered() > fullest
                if self._adopts_a_lock(chain):
                    continue
                if is_full or len(floor.placed) > _MOST_PROPS or not self._put_one_of(chain, _TRIES_FOR_AN_EXTRA):
                    waiting[index] = chain, 0
                self._add_companions()

    def _count_of(self, extra: Wish) -> int:
        """How many more the room should get."""
        prop, area = extra.prop, self.floor.site.area / self._stock.across**2
        most = 1 if prop.at in ("rows", "columns") else prop.most * max(int(area / _USUAL_ROOM), 1) or _MOST_EXTRAS
        return min(round(area * self._brief.density / extra.amount), most) - self._has[prop.name]

    def _covered(self) -> float:
        props = (placed.prop for placed in self.floor.placed if not placed.prop.decor)
        return sum(prop.width * prop.depth for prop in props)

    def _put_one_of(self, chain: list[Prop], tries: int) -> bool:
        while chain:
            if self._put(chain[0], tries):
                return True
            chain = chain[1:]
        return False

    def _put(self, prop: Prop, tries: int) -> bool:
        if prop.at == "run":
            return self._put_run(prop, tries)
        if prop.at == "rows":
            return self._put_blocks(places_in_rows(self.floor, self._stock, prop, self._brief.density))
        if prop.at == "columns":
            return not self.floor.site.open_air and self._put_blocks(
                places_of_columns(self.floor, prop, self._stock.across)
            )
        places = self._places(prop)
        if self._effort.shuffled:
            listed = list(places)
            places = iter(self._chance.sample(listed, len(listed)))
        for placed in islice(places, tries):
            if members := put_group(self.floor, self._stock, placed):
                self._members += members
                self._note(members[0])
                return True
        return False

    def _note(self, member: Member) -> None:
        """Keeps the floor beside or around a prop free, and makes one at the head of the room its focus."""
        placed, prop = member.placed, member.placed.prop
        if prop.at == "head" and not self.floor.focus:
            self.floor.focus = placed
        if prop.sides and not prop.lift and not self.floor.tight:
            beside = footprint(placed.centre, placed.facing, prop.width + 2 * prop.sides, prop.depth)
            self.floor.keep_free(beside, member.group)
        if prop.at == "middle" and not prop.is_flat and not self.floor.tight:
            self.floor.keep_free(floor_around(placed, self._stock), member.group)

    def _places(self, prop: Prop) -> Iterator[Placed]:
        if prop.at == "middle":
            return places_in_the_middle(self.floor, self._stock, prop)
        if prop.at == "scatter":
            return scattered_places(self.floor, self._stock, prop, self._chance)
        if prop.at == "bay":
            return places_in_bays(self.floor, prop)
        return places_at_walls(self.floor, prop, self._chance)

    def _put_blocks(self, blocks: list[list[Placed]]) -> bool:
        count = len(self._members)
        for block in blocks:
            group = self.floor.new_group()
            for placed in block:
                self._members += put_group(self.floor, self._stock, placed, group)
        return len(self._members) > count

    def _put_run(self, counter: Prop, tries: int) -> bool:
        """In a tight room its units may stand apart."""
        floor, stock = self.floor, self._stock
        locked = {member.placed.prop.type for member in self._locked}
        chains = [stock.with_stand_ins(unit) for unit in map(PROPS.__getitem__, counter.run) if unit.type not in locked]
        chains = [chain for chain in chains if chain]
        units = [chain[-1 if self._effort.smallest else 0] for chain in chains]
        for run in islice(possible_runs(floor, counter, units, self._chance), tries):
            before, group = floor.state(), floor.new_group()
            bodies = [floor.put(placed, group) for placed in run]
            if all(bodies) and floor.is_playable(before):
                self._members += [Member(placed, body, group) for placed, body in zip(run, bodies, strict=True) if body]
                return True
            floor.go_back(before)
        if not (floor.tight and chains):
            return False
        chains.append(stock.with_stand_ins(PROPS["counter"]))
        return all([self._put_one_of(chain[-1:] if self._effort.smallest else chain, tries) for chain in chains])  # noqa: C419

    def _hang_lamps(self) -> None:
        floor, site, lamp = self.floor, self.floor.site, self._stock.named("ceiling_lamp")
        if site.open_air or not lamp:
            return
        lowest = max(site.player_height + _HEADROOM, site.door_height)
        drop = max(
            min(max(lamp.height, _LAMP_DROP * site.ceiling - lamp.height), site.ceiling - lowest), _FLATTEST_LAMP
        )
        flat = lamp if lamp.asset else replace(lamp, height=_FLATTEST_LAMP)
        if not lamp.asset:
            lamp = replace(lamp, height=max(math.floor(drop / _FLATTEST_LAMP), 1) * _FLATTEST_LAMP)
        self.lamps = lamp_points(floor)
        for point in self.lamps:
            for prop in (lamp, flat):
                if floor.put(Placed(prop, point, 1j, site.ceiling - prop.height), 0):
                    break
