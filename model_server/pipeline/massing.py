"""The outline that each sample is asked for, where the diagram has no footprint."""

from model_server.floorplan.envelopes import most_corners
from model_server.floorplan.layout import Conditioning, Massing

# A rectangle, an L, a T, U or Z, and so on. Samples take these by turns, so variants differ in outline too.
WINGS = (8, 6, 10, 4, 8, 6, 12, 10)
TALL_WINGS = (6, 4, 8, 4, 6)  # every step in the walls of a building of several storeys runs all the way up
MANY_WINGS = (12, 8, 14, 10, 6)  # a large building needs them for daylight
LARGE = 24  # rooms
LOOSE_FROM = 12  # samples; from then on every other one lets its rooms set the outline
TALL_LOOSE_FROM = 80  # likewise, counting the samples of all storeys


def with_envelope(prompt: Conditioning, sample: int, first_turn: int) -> Conditioning:
    """The prompt for a storey's sample of that number, with the number of corners of the envelope to draw."""
    controls, rooms = prompt.controls, len(prompt.indoors())
    if controls.footprint is not None or controls.massing is Massing.RAMBLING:
        return prompt
    if controls.massing is Massing.BOX:
        return prompt.with_controls(envelope_corners=4)
    if sample >= (TALL_LOOSE_FROM if controls.load else LOOSE_FROM) and sample % 2:
        return prompt
    most = min(max(rooms + 2, 4), most_corners(rooms))
    wings = MANY_WINGS if rooms >= LARGE else TALL_WINGS if controls.load else WINGS
    counts = [count for count in wings if count <= most]
    return prompt.with_controls(envelope_corners=counts[(first_turn + sample) % len(counts)])
