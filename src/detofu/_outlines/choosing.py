"""Tell text from charts, rules, logos and icons. Shapes are text only if a run of them reads."""

from collections import Counter
from itertools import pairwise

import numpy as np

from detofu._outlines import letters
from detofu._outlines.faces import Faces
from detofu._outlines.finding import looks_foreign, reads_as_text
from detofu._outlines.geometry import means, sides
from detofu._outlines.places import Places
from detofu._outlines.typed_rows import typed_rows
from detofu._values import Bools, Floats, Ints

_FEWEST_BESIDE_TEXT = 4  # glyphs that read, on a page that has live text
_SAME_COLOUR = 0.02
_SPREADINGS, _OFTEN_FOREIGN = 3, 0.2
_LONGEST_LOGO, _SMALLEST_PRINT = 80, 5.5  # glyphs, and points

# In ems.
_WIDEST, _LOWEST, _HIGHEST = 1.6, -0.45, 1.15
_THICKEST_STROKE, _CLOSE, _IN_REACH = 0.25, 0.45, 1.2
_BESIDE_EMBLEM, _EMBLEMS = 3.0, (0.7, 8.0)


def verdicts(places: Places) -> tuple[Bools, Bools]:
    """For each place: does its run read as text, and does it look like a script that we lack?"""
    edges = np.flatnonzero(np.r_[True, np.diff(places.runs) != 0, True])
    shapes = [places.distinct[number] for number in places.shapes.tolist()]
    runs = [shapes[start:end] for start, end in pairwise(edges.tolist())]
    foreign = np.repeat(list(map(looks_foreign, runs)), np.diff(edges))
    for _ in range(_SPREADINGS):  # some words of any script look like ours, but not their shapes
        usually = means(foreign, places.shapes)[places.shapes]
        foreign |= (means(usually, places.runs) > _OFTEN_FOREIGN)[places.runs]
    foreign &= ~places.inline
    return np.repeat(list(map(reads_as_text, runs)), np.diff(edges)) & ~foreign, foreign


def text(places: Places, reads: Bools, found: Faces, rises: Floats, live: Ints) -> Bools:
    """`live` is the number of each page's marks."""
    counts = np.bincount(places.pages, reads, len(live))
    reads = reads & ((counts >= _FEWEST_BESIDE_TEXT) | (live == 0))[places.pages]
    is_outlined = ((counts > live) | (live == 0))[places.pages] & reads.any()
    ems, faces = found.ems[places.shapes], found.numbers[places.shapes]
    is_character = places.each(lambda glance: bool(glance.text))
    is_letter = places.each(letters.is_letter) & ~places.plain

    # A number in a cell is too short to read as text, but its face is known from elsewhere.
    of_known_face = np.isin(faces, faces[reads]) & (is_outlined | (counts > 0)[places.pages])
    vouches = of_known_face & is_letter & np.isin(places.shapes, places.shapes[reads])
    is_telling = places.each(letters.is_telling_alone)
    vouches |= is_outlined & (is_telling | (of_known_face & is_character))
    in_text = reads | _any_in(places.runs, vouches)
    in_text &= (means(is_character, places.runs) >= 0.5)[places.runs] | vouches

    # A mark above or below the middle of its line breaks its run.
    in_reach = np.abs(places.gaps) < _IN_REACH * np.minimum(ems[:-1], ems[1:])
    in_text |= of_known_face & _any_in(np.cumsum(np.r_[False, ~in_reach]), in_text & is_letter)

    is_text = in_text & (is_letter | _is_mark(places, ems, rises, is_character))
    is_text |= is_outlined & typed_rows(places, ems, is_text)
    return places.inline | (is_text & ~_in_logos(places, ems, is_text, live))


def lost(places: Places, is_text: Bools, found: Faces) -> Bools:
    """Blots that stand amid text and in its ink, but are like nothing: glyphs that overlap, say."""
    ems, amid = found.ems[places.shapes], np.zeros(len(places), bool)
    close = _same_ink(places) & (np.abs(places.gaps) < _CLOSE * np.minimum(ems[:-1], ems[1:]))
    amid[1:-1] = is_text[:-2] & is_text[2:] & close[:-1] & close[1:]
    is_unknown = places.each(lambda glance: not glance.text and not glance.is_icon)
    return amid & ~is_text & ~places.plain & is_unknown


def _same_ink(places: Places) -> Bools:
    """From each to the next."""
    return np.abs(np.diff(places.colours, axis=0)).max(axis=1) < _SAME_COLOUR


def _any_in(groups: Ints, flags: Bools) -> Bools:
    return (np.bincount(groups, flags) > 0)[groups]


def _is_mark(places: Places, ems: Floats, rises: Floats, is_character: Bools) -> Bools:
    """A run of text may take in the rule under it, its cell's shading, or the icon before it."""
    widths, heights = sides(places.boxes).T / ems
    on_line = (widths < _WIDEST) & (rises > _LOWEST) & (rises + heights < _HIGHEST)
    is_shapely = is_character & ~places.plain

    joined = (_same_ink(places) | (is_shapely[:-1] & is_shapely[1:])) & ~np.isnan(places.gaps)
    close = joined & (places.gaps < _CLOSE * ems[1:])
    has_neighbour = np.r_[False, joined] | np.r_[joined, False]
    has_close_neighbour = np.r_[False, close] | np.r_[close, False]
    is_in_words = np.isin(places.shapes, places.shapes[np.r_[False, close] & np.r_[close, False]])
    is_dash = (heights < _THICKEST_STROKE) & (widths > heights) & (rises > 0)
    is_mark = np.where(
        is_shapely,
        has_neighbour | is_in_words,
        has_close_neighbour | (has_neighbour & (is_in_words | is_dash)),
    )
    is_icon = places.each(lambda glance: glance.is_icon)
    is_tall = is_shapely & has_close_neighbour & (widths < _WIDEST)
    return is_tall | (on_line & is_mark & ~is_icon)


def _in_logos(places: Places, ems: Floats, is_text: Bools, live: Ints) -> Bools:
    """A few words at the head or foot of a page of live text.

    They stand by an emblem, or are tiny, or come again on another page.
    """
    found, sizes = np.zeros(len(places), bool), sides(places.boxes).max(axis=1)
    bands = np.where(live[places.pages] > 0, (places.pages + 1) * places.margins, 0)
    in_bands = {
        band: np.flatnonzero(is_text & (bands == band))
        for band in np.unique(bands[is_text & (bands != 0)]).tolist()
    }
    spellings = Counter(places.shapes[words].tobytes() for words in in_bands.values())
    for band, words in in_bands.items():
        art = np.flatnonzero(~is_text & ~places.plain & (bands == band))
        if len(words) <= _LONGEST_LOGO:
            ratios = sizes[art, None] / ems[words]
            distances = np.abs(places.anchors[art, None] - places.anchors[words]) / ems[words]
            is_emblem = (ratios > _EMBLEMS[0]) & (ratios < _EMBLEMS[1])
            is_tiny = ems[words].max() < _SMALLEST_PRINT
            has_emblem = (is_emblem & (distances < _BESIDE_EMBLEM)).any()
            found[words] = has_emblem or is_tiny or spellings[places.shapes[words].tobytes()] > 1
    return found
