"""Tell text from charts, rules, logos and icons. Shapes are text only if a run of them reads."""

from itertools import pairwise

import numpy as np

from detofu._outlines import letters
from detofu._outlines.faces import Faces
from detofu._outlines.finding import looks_foreign, reads_as_text
from detofu._outlines.geometry import means, sides
from detofu._outlines.places import Places
from detofu._values import Bools, Floats, Ints

_FEWEST_BESIDE_TEXT = 4  # glyphs that read, on a page that has live text
_SAME_COLOUR = 0.02

# In ems.
_WIDEST, _LOWEST, _HIGHEST = 1.6, -0.45, 1.15
_THICKEST_STROKE, _CLOSE = 0.25, 0.45


def verdicts(places: Places) -> tuple[Bools, Bools]:
    """For each place: does its run read as text, and does it look like a script that we lack?"""
    edges = np.flatnonzero(np.r_[True, np.diff(places.runs) != 0, True])
    shapes = [places.distinct[number] for number in places.shapes.tolist()]
    runs = [shapes[start:end] for start, end in pairwise(edges.tolist())]
    foreign = np.repeat(list(map(looks_foreign, runs)), np.diff(edges))
    return np.repeat(list(map(reads_as_text, runs)), np.diff(edges)) & ~foreign, foreign


def text(places: Places, reads: Bools, found: Faces, rises: Floats, live: Ints) -> Bools:
    """`live` is the number of each page's marks."""
    counts = np.bincount(places.pages, reads, len(live))
    reads = reads & ((counts >= _FEWEST_BESIDE_TEXT) | (live == 0))[places.pages]
    is_outlined = ((counts > live) | (live == 0))[places.pages] & reads.any()

    # A number in a cell is too short to read as text, but its face is known from elsewhere.
    faces = found.numbers[places.shapes]
    of_known_face = np.isin(faces, faces[reads]) & (is_outlined | (counts > 0)[places.pages])
    is_known = np.isin(places.shapes, places.shapes[reads]) & of_known_face
    is_character = places.each(lambda glance: bool(glance.text))
    vouches = is_known & places.each(letters.is_letter) & ~places.plain
    vouches |= is_outlined & (
        places.each(lambda g: g.is_clear and letters.is_telling(g)) | (of_known_face & is_character)
    )
    in_text = reads | (means(vouches, places.runs) > 0)[places.runs]
    in_text &= (means(is_character, places.runs) >= 0.5)[places.runs] | vouches
    return in_text & _fits_its_line(places, found.ems[places.shapes], rises, is_character)


def _fits_its_line(places: Places, ems: Floats, rises: Floats, is_character: Bools) -> Bools:
    """A run of text may take in the rule under it, its cell's shading, or the icon before it."""
    widths, heights = sides(places.boxes).T / ems
    on_line = (widths < _WIDEST) & (rises > _LOWEST) & (rises + heights < _HIGHEST)
    is_letter = places.each(letters.is_letter) & ~places.plain

    same_ink = np.abs(np.diff(places.colours, axis=0)).max(axis=1) < _SAME_COLOUR
    joined = same_ink & ~np.isnan(places.gaps)
    close = joined & (places.gaps < _CLOSE * ems[1:])
    has_neighbour = np.r_[False, joined] | np.r_[joined, False]
    has_close_neighbour = np.r_[False, close] | np.r_[close, False]
    is_in_words = np.isin(places.shapes, places.shapes[np.r_[False, close] & np.r_[close, False]])
    is_dash = (heights < _THICKEST_STROKE) & (widths > heights) & (rises > 0)
    is_mark = np.where(
        places.plain | ~is_character,
        has_close_neighbour | (has_neighbour & (is_in_words | is_dash)),
        has_neighbour | is_in_words,
    )
    is_icon = places.each(lambda glance: glance.is_icon)
    is_tall = is_character & ~places.plain & has_close_neighbour & (widths < _WIDEST)
    return is_letter | is_tall | (on_line & is_mark & ~is_icon)
