"""How near a plan is to the nearest one that the model trained on."""

from collections import defaultdict
from pathlib import Path

from model_server.corpus.shards import read_shard
from model_server.floorplan.geometry import polygons
from model_server.floorplan.likeness import Picture, likeness


def nearest_in_corpus(pictures: list[Picture], corpus: Path) -> dict[str, float] | None:
    """Compare each plan with every training plan that has the same rooms; None where there are none.

    The same figure for a training plan against the others shows what chance alone gives.
    """
    groups: dict[tuple[str, ...], list[Picture]] = defaultdict(list)
    for picture in pictures:
        groups[tuple(sorted(picture.types[1:]))].append(picture)
    peers: dict[tuple[str, ...], list[Picture]] = defaultdict(list)
    for shard in sorted(corpus.glob("plans-*.safetensors")):
        for conditioning, layout, _ in read_shard(shard):
            if (rooms := tuple(sorted(conditioning.types))) in groups:
                peers[rooms].append(Picture.of(polygons(layout.rooms), conditioning.types))
    ours, chance = [], []
    for rooms, known in peers.items():
        for picture, peer in zip(groups[rooms], known if len(known) > 1 else [], strict=False):
            ours.append(max(likeness(picture, other) for other in known))
            chance.append(max(likeness(peer, other) for other in known if other is not peer))
    if not ours:
        return None
    return {
        "plans_compared": len(ours),
        "mean_likeness": round(sum(ours) / len(ours), 3),
        "between_training_plans": round(sum(chance) / len(chance), 3),
        "highest_likeness": round(max(ours), 3),
    }
