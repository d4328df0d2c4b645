"""A prop as a box with its type written on it. The letters are part of the mesh, so every engine shows them."""

import re
import unicodedata

from ...geometry.shape import Face, Shape, rectangle

_ROWS = 5
_LETTERS = {  # from the top row down
    "A": ".##. #..# #### #..# #..#",
    "B": "###. #..# ###. #..# ###.",
    "C": ".### #... #... #... .###",
    "D": "###. #..# #..# #..# ###.",
    "E": "#### #... ###. #... ####",
    "F": "#### #... ###. #... #...",
    "G": ".### #... #.## #..# .###",
    "H": "#..# #..# #### #..# #..#",
    "I": "### .#. .#. .#. ###",
    "J": "..## ...# ...# #..# .##.",
    "K": "#..# #.#. ##.. #.#. #..#",
    "L": "#... #... #... #... ####",
    "M": "#...# ##.## #.#.# #...# #...#",
    "N": "#..# ##.# #.## #..# #..#",
    "O": ".##. #..# #..# #..# .##.",
    "P": "###. #..# ###. #... #...",
    "Q": ".##. #..# #..# #.#. .#.#",
    "R": "###. #..# ###. #.#. #..#",
    "S": ".### #... .##. ...# ###.",
    "T": "##### ..#.. ..#.. ..#.. ..#..",
    "U": "#..# #..# #..# #..# .##.",
    "V": "#...# #...# #...# .#.#. ..#..",
    "W": "#...# #...# #.#.# ##.## #...#",
    "X": "#...# .#.#. ..#.. .#.#. #...#",
    "Y": "#...# .#.#. ..#.. ..#.. ..#..",
    "Z": "#### ..#. .#.. #... ####",
    "0": "### #.# #.# #.# ###",
    "1": ".#. ##. .#. .#. ###",
    "2": "### ..# ### #.. ###",
    "3": "### ..# .## ..# ###",
    "4": "#.# #.# ### ..# ..#",
    "5": "### #.. ### ..# ###",
    "6": "### #.. ### #.# ###",
    "7": "### ..# .#. .#. .#.",
    "8": "### #.# ### #.# ###",
    "9": "### #.# ### ..# ###",
    "_": ".. .. .. .. ..",
    "?": "##. ..# .#. ... .#.",
}
_FILLS = 0.86  # of a face, at most
_LARGEST_DOT = 0.04
_PROUD = 0.003
_SEEN_FROM_ABOVE = 1.3  # a box that is higher also has its label on its front


def labelled_box(text: str, width: float, depth: float, height: float) -> Shape:
    """It stands on the origin with its front towards -y, and its label can be read from there."""
    shape = Shape()
    front, top = -depth / 2 + _PROUD, height - _PROUD
    shape.box(rectangle(complex(-width / 2, front), complex(width / 2, depth / 2)), 0.0, top, "prop")
    shape.sheet([[(x, y, height) for x, y, _ in face] for face in _lettering(text, width, depth)], "label")
    if height > min(_SEEN_FROM_ABOVE, 2 * depth):
        middle = min(0.75 * height, _SEEN_FROM_ABOVE)
        letters = _lettering(text, width, height / 2)
        shape.sheet([[(x, -depth / 2, middle + y) for x, y, _ in face] for face in letters], "label")
    return shape


def _lettering(text: str, width: float, height: float) -> list[Face]:
    """Rectangles about the origin, within that size."""
    plain = [sign for sign in unicodedata.normalize("NFKD", text).upper() if not unicodedata.combining(sign)]
    letters = [_LETTERS.get(sign, _LETTERS["?"]).split() for sign in plain]
    rows = [".".join(letter[row] for letter in letters) for row in range(_ROWS)]
    dot = min(_FILLS * width / len(rows[0]), _FILLS * height / _ROWS, _LARGEST_DOT)
    strokes: dict[tuple[int, int, int], int] = {}  # by their ends and their last row, their first row
    for number, row in enumerate(rows):
        for run in re.finditer("#+", row):
            strokes[*run.span(), number] = strokes.pop((*run.span(), number - 1), number)
    faces = []
    for (start, end, last), first in strokes.items():
        left, right = ((column - len(rows[0]) / 2) * dot for column in (start, end))
        low, high = ((_ROWS / 2 - row) * dot for row in (last + 1, first))
        faces.append([(left, low, 0.0), (right, low, 0.0), (right, high, 0.0), (left, high, 0.0)])
    return faces
