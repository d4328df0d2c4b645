"""The props that one house is furnished from: those of its style, at the player's size or as the designer's assets."""

from dataclasses import dataclass, field, replace

from ...catalog.props import PROPS, Prop
from ...catalog.props.choices import Asset
from ...catalog.settings import Settings

_TRUE_SIZE = Settings()
_MOST_GIRTH = 1.15  # a broad player's props are at most so much wider and deeper than their height calls for
_GIRTH_POWER = 0.25
_LIKE_HEIGHTS = 1.5  # an asset stands for another kind of its type only if neither is so many times higher


@dataclass(frozen=True)
class Stock:
    rustic: bool
    across: float  # multiplies widths and depths
    up: float  # and heights
    assets: tuple[Asset, ...]
    _sized: dict[Prop, Prop | None] = field(default_factory=dict, compare=False, repr=False)

    @classmethod
    def of(cls, settings: Settings, rustic: bool, assets: tuple[Asset, ...]) -> "Stock":
        up = settings.player_height / _TRUE_SIZE.player_height
        girth = (settings.player_width / up / _TRUE_SIZE.player_width) ** _GIRTH_POWER
        across = max(up, min(up * girth, _MOST_GIRTH * max(up, 1.0))) if girth > 1 else up
        return cls(rustic, round(across, 3), round(up, 3), assets)

    def named(self, name: str) -> Prop | None:
        """A shipped prop, or None if the style has no such thing."""
        return self.sized(PROPS[name])

    def sized(self, prop: Prop) -> Prop | None:
        if prop not in self._sized:
            if self.rustic and prop.rustic is not None:
                self._sized[prop] = self.named(prop.rustic) if prop.rustic else None
            else:
                self._sized[prop] = self._as_asset(self._scaled(prop))
        return self._sized[prop]

    def with_stand_ins(self, wanted: Prop) -> list[Prop]:
        """A prop, and then what to try where it does not fit."""
        chain = []
        prop = self.sized(wanted)
        while prop:
            chain.append(prop)
            prop = self.named(prop.instead) if prop.instead else None
        return chain

    def _scaled(self, prop: Prop) -> Prop:
        across, up = self.across, self.up
        lengths = {key: getattr(prop, key) * across for key in ("width", "depth", "front", "sides", "clear")}
        heights = {key: getattr(prop, key) * up for key in ("height", "top", "lift")}
        companions = tuple(replace(companion, gap=companion.gap * across) for companion in prop.companions)
        gaps = prop.gaps[0] * across, prop.gaps[1] * across
        return replace(prop, **lengths, **heights, companions=companions, gaps=gaps)

    def _as_asset(self, prop: Prop) -> Prop:
        """Of the assets that have its name, or else its model's, or else its type, the nearest in size."""
        height = prop.height + prop.top

        def is_alike(asset: Asset) -> bool:
            return prop.model == prop.type or 1 / _LIKE_HEIGHTS < height / asset.height < _LIKE_HEIGHTS

        matches = (
            [asset for asset in self.assets if prop.name in asset.keys and prop.name != prop.type]
            or [asset for asset in self.assets if prop.model in asset.keys and prop.model not in PROPS]
            or [asset for asset in self.assets if prop.type in asset.keys and is_alike(asset)]
        )
        if not matches:
            return prop
        asset = min(matches, key=lambda asset: abs(asset.width - prop.width) + abs(asset.depth - prop.depth))
        return replace(prop, asset=asset.name, width=asset.width, depth=asset.depth, height=asset.height, top=0.0)
