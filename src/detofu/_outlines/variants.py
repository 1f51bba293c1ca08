"""Tell apart the glyphs that share one outline: a comma and an apostrophe, or o and Cyrillic о."""

import numpy as np

from detofu._outlines import letters
from detofu._outlines.faces import Faces
from detofu._outlines.geometry import quantiles
from detofu._outlines.letters import Script
from detofu._outlines.places import Places
from detofu._values import Floats, Ints

_ANOTHER_HEIGHT, _IN_WORD = 0.3, 0.2  # ems
_FEWEST_OF_A_SCRIPT = 3  # different letters in a face
_TWINS = frozenset("aceopxyABCEHIKMNOPTXYZасеорхуАВСЕНКМОРТХУοΑΒΕΗΙΚΜΝΟΡΤΧΥΖ")
_HINT = 0.3  # the weight of a letter that could be mistaken for one of the other script


def variants(places: Places, found: Faces, rises: Floats) -> Ints:
    """For each place, a number that is the same where its shape is surely the same glyph."""
    return 3 * _heights(places, rises) + _scripts(places, found)


def _heights(places: Places, rises: Floats) -> Ints:
    offsets = rises - quantiles(rises, places.shapes, len(places.distinct))[places.shapes]
    is_apart = (np.abs(offsets) > _ANOTHER_HEIGHT) & ~places.stacked
    return np.where(is_apart & ~places.each(letters.hints_at_size), 1 + (offsets > 0), 0)


def _scripts(places: Places, found: Faces) -> Ints:
    """A letter that both scripts have goes with its word, or failing that with its run."""
    scripts, count = places.each_shape(letters.script), len(found.numbers)
    latin, other = scripts == Script.LATIN, scripts == Script.CYRILLIC_OR_GREEK
    fewer = np.minimum(*(np.bincount(found.numbers, own, count) for own in (latin, other)))
    is_twin = places.each_shape(lambda glance: glance.text in _TWINS)
    is_shared = is_twin & (fewer >= _FEWEST_OF_A_SCRIPT)[found.numbers]

    hints = places.each_shape(lambda g: g.text.isalpha() * (_HINT if g.text.isascii() else -_HINT))
    votes = np.select([latin, other, is_twin], [1, -1, 0], hints)[places.shapes]
    in_word = places.gaps < _IN_WORD * found.ems[places.shapes[1:]]
    is_letter = places.each(lambda glance: glance.text.isalpha())
    words = np.cumsum(np.r_[False, ~(in_word & is_letter[:-1] & is_letter[1:])])
    of_word, of_run = (np.bincount(groups, votes)[groups] for groups in (words, places.runs))
    is_latin = np.where(of_word != 0, of_word, of_run) > 0
    return (is_shared[places.shapes] & is_latin).astype(int)
