"""Tell text from charts, rules, logos and icons.

A run is text if it has three letters that no chart has. A shorter run or a mark is text if it
shares a face or a line with such a run. Runs in scripts that cannot be read are reported.
"""

from collections import Counter
from itertools import pairwise

import numpy as np

from detofu._outlines import letters
from detofu._outlines.detection import looks_foreign, reads_as_text
from detofu._outlines.faces import Faces
from detofu._outlines.geometry import means, sides
from detofu._outlines.letters import UnscaledPrediction
from detofu._outlines.occurrences import Occurrences
from detofu._values import Bools, Floats, Ints

_FEWEST_BESIDE_TEXT = 4  # a page of live text needs so many readable outlines
_SAME_COLOUR = 0.02
_SPREADINGS, _OFTEN_FOREIGN = 3, 0.2
_LONGEST_LOGO = 80  # glyphs
_SMALLEST_PRINT = 5.5  # points; smaller words in a margin are a logo

# In ems.
_WIDEST, _LOWEST, _HIGHEST = 1.6, -0.45, 1.15
_THICKEST_STROKE, _CLOSE, _IN_REACH = 0.25, 0.45, 1.2
_BESIDE_EMBLEM, _EMBLEMS = 3.0, (0.7, 8.0)


_FEWEST_KNOWN, _FEWEST_UNKNOWN = 5, 20  # marks in a row
_SOON = 3  # text must resume within so many glyphs after the row
# A typed mark's thickness and pitch, in ems.
_THICKNESSES, _PITCHES = (0.03, 0.25), (0.2, 1.3)
_HYPHEN, _UNDERSCORE, _STOP = (
    UnscaledPrediction("-", bottom=0.25),
    UnscaledPrediction("_", bottom=-0.15),
    UnscaledPrediction("."),
)


def judge_runs(glyphs: Occurrences) -> tuple[Bools, Bools]:
    """For each occurrence: does its run read as text, and is the run in an unreadable script?"""
    edges = np.flatnonzero(np.r_[True, np.diff(glyphs.runs) != 0, True])
    shapes = [glyphs.distinct[number] for number in glyphs.shapes.tolist()]
    runs = [shapes[start:end] for start, end in pairwise(edges.tolist())]
    foreign = np.repeat(list(map(looks_foreign, runs)), np.diff(edges))
    for _ in range(_SPREADINGS):  # a run that shares shapes with foreign runs is foreign too
        usually = means(foreign, glyphs.shapes)[glyphs.shapes]
        foreign |= (means(usually, glyphs.runs) > _OFTEN_FOREIGN)[glyphs.runs]
    foreign &= ~glyphs.inline
    return np.repeat(list(map(reads_as_text, runs)), np.diff(edges)) & ~foreign, foreign


def text(glyphs: Occurrences, reads: Bools, face_table: Faces, rises: Floats, live: Ints) -> Bools:
    """Which occurrences are text? `live` is the number of marks of live text on each page."""
    counts = np.bincount(glyphs.pages, reads, len(live))
    reads = reads & ((counts >= _FEWEST_BESIDE_TEXT) | (live == 0))[glyphs.pages]
    is_outlined = ((counts > live) | (live == 0))[glyphs.pages] & reads.any()
    ems, faces = face_table.ems[glyphs.shapes], face_table.numbers[glyphs.shapes]
    is_character = glyphs.each(lambda each: bool(each.text))
    is_letter = glyphs.each(letters.is_letter) & ~glyphs.is_rectangle

    # A number in a cell is too short to read as text, but its face is known from elsewhere.
    of_known_face = np.isin(faces, faces[reads]) & (is_outlined | (counts > 0)[glyphs.pages])
    is_evidence = of_known_face & is_letter & np.isin(glyphs.shapes, glyphs.shapes[reads])
    is_distinctive = glyphs.each(letters.is_distinctive_alone)
    is_evidence |= is_outlined & (is_distinctive | (of_known_face & is_character))
    in_text = reads | _any_in(glyphs.runs, is_evidence)
    in_text &= (means(is_character, glyphs.runs) >= 0.5)[glyphs.runs] | is_evidence

    # A raised or lowered mark ends its run, so text also spreads to any glyph within reach.
    in_reach = np.abs(glyphs.gaps) < _IN_REACH * np.minimum(ems[:-1], ems[1:])
    in_text |= of_known_face & _any_in(np.cumsum(np.r_[False, ~in_reach]), in_text & is_letter)

    is_text = in_text & (is_letter | _is_mark(glyphs, ems, rises, is_character))
    is_text |= is_outlined & typed_rows(glyphs, ems, is_text)
    return glyphs.inline | (is_text & ~_in_logos(glyphs, ems, is_text, live))


def unreadable(glyphs: Occurrences, is_text: Bools, face_table: Faces) -> Bools:
    """Unreadable shapes between glyphs of the same colour, such as two glyphs that overlap."""
    ems, amid = face_table.ems[glyphs.shapes], np.zeros(len(glyphs), bool)
    close = _same_colour(glyphs) & (np.abs(glyphs.gaps) < _CLOSE * np.minimum(ems[:-1], ems[1:]))
    amid[1:-1] = is_text[:-2] & is_text[2:] & close[:-1] & close[1:]
    is_unknown = glyphs.each(lambda each: not each.text and not each.is_icon)
    return amid & ~is_text & ~glyphs.is_rectangle & is_unknown


def _same_colour(glyphs: Occurrences) -> Bools:
    """Has each glyph the same colour as the next?"""
    return np.abs(np.diff(glyphs.colours, axis=0)).max(axis=1) < _SAME_COLOUR


def _any_in(groups: Ints, flags: Bools) -> Bools:
    return (np.bincount(groups, flags) > 0)[groups]


def _is_mark(glyphs: Occurrences, ems: Floats, rises: Floats, is_character: Bools) -> Bools:
    """Which shapes are punctuation, and not an underline, a cell's shading or an icon?"""
    widths, heights = sides(glyphs.boxes).T / ems
    on_line = (widths < _WIDEST) & (rises > _LOWEST) & (rises + heights < _HIGHEST)
    is_curved_character = is_character & ~glyphs.is_rectangle

    joined = (
        _same_colour(glyphs) | (is_curved_character[:-1] & is_curved_character[1:])
    ) & ~np.isnan(glyphs.gaps)
    close = joined & (glyphs.gaps < _CLOSE * ems[1:])
    has_neighbour = np.r_[False, joined] | np.r_[joined, False]
    has_close_neighbour = np.r_[False, close] | np.r_[close, False]
    is_in_words = np.isin(glyphs.shapes, glyphs.shapes[np.r_[False, close] & np.r_[close, False]])
    is_dash = (heights < _THICKEST_STROKE) & (widths > heights) & (rises > 0)
    is_mark = np.where(
        is_curved_character,
        has_neighbour | is_in_words,
        has_close_neighbour | (has_neighbour & (is_in_words | is_dash)),
    )
    is_icon = glyphs.each(lambda each: each.is_icon)
    is_tall = is_curved_character & has_close_neighbour & (widths < _WIDEST)
    return is_tall | (on_line & is_mark & ~is_icon)


def _in_logos(glyphs: Occurrences, ems: Floats, is_text: Bools, live: Ints) -> Bools:
    """Which glyphs belong to a logo?

    A logo is a few words at the top or bottom of a page of live text. They stand beside an emblem,
    or are tiny, or recur on another page.
    """
    found, sizes = np.zeros(len(glyphs), bool), sides(glyphs.boxes).max(axis=1)
    bands = np.where(live[glyphs.pages] > 0, (glyphs.pages + 1) * glyphs.margins, 0)
    in_bands = {
        band: np.flatnonzero(is_text & (bands == band))
        for band in np.unique(bands[is_text & (bands != 0)]).tolist()
    }
    spellings = Counter(glyphs.shapes[words].tobytes() for words in in_bands.values())
    for band, words in in_bands.items():
        art = np.flatnonzero(~is_text & ~glyphs.is_rectangle & (bands == band))
        if len(words) <= _LONGEST_LOGO:
            ratios = sizes[art, None] / ems[words]
            distances = np.abs(glyphs.anchors[art, None] - glyphs.anchors[words]) / ems[words]
            is_emblem = (ratios > _EMBLEMS[0]) & (ratios < _EMBLEMS[1])
            is_tiny = ems[words].max() < _SMALLEST_PRINT
            has_emblem = (is_emblem & (distances < _BESIDE_EMBLEM)).any()
            found[words] = has_emblem or is_tiny or spellings[glyphs.shapes[words].tobytes()] > 1
    return found


def typed_rows(glyphs: Occurrences, ems: Floats, is_text: Bools) -> Bools:
    """Which rows of dots or dashes were typed, and are not dotted rules?

    A typed row uses a mark that the text also has, or is drawn between two lines of the text. In
    the second case, this also gives the mark's shape a prediction and the size of the line before.
    """
    widths, heights = sides(glyphs.boxes).T
    rows = np.cumsum(np.r_[False, (np.diff(glyphs.shapes) != 0) | (np.diff(glyphs.runs) != 0)])
    counts, firsts = np.bincount(rows), np.flatnonzero(np.diff(rows, prepend=-1))
    is_long = counts[rows] >= _FEWEST_KNOWN
    known = glyphs.shapes[is_text & ~is_long & (heights < _THICKNESSES[1] * ems)]
    found = is_long & np.isin(glyphs.shapes, known)

    for first, end in np.c_[firsts, firsts + counts][counts >= _FEWEST_UNKNOWN].tolist():
        if not first or found[first] or is_text[first]:
            continue
        em, width, height = ems[first - 1], widths[first], heights[first]
        pitch = glyphs.boxes[first + 1, 0] - glyphs.boxes[first, 0]
        fits = _THICKNESSES[0] < height / em < _THICKNESSES[1]
        fits &= _PITCHES[0] < pitch / em < _PITCHES[1]
        same_colour = (glyphs.colours[first] == glyphs.colours[first - 1]).all()
        if fits and same_colour and is_text[first - 1] and is_text[end : end + _SOON].any():
            shape = glyphs.distinct[glyphs.shapes[first]]
            dash = _HYPHEN if pitch > width + height / 2 else _UNDERSCORE
            shape.run_em, shape.prediction = float(em), dash if width > 2 * height else _STOP
            found[first:end] = True
    return is_long & np.isin(glyphs.shapes, glyphs.shapes[found])
