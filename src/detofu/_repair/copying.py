"""Tell which words and columns other readers would copy wrongly, even from true maps."""

import unicodedata

import numpy as np

from detofu._lines import spacing
from detofu._lines.segments import parallel
from detofu._text.page import PageText
from detofu._text.spellings import RIGHT_TO_LEFT
from detofu._values import NO_TEXT, Bools, Ints, Texts, Transcript
from detofu.values import UNREAD

_KASHIDA = "\u0640"


def transcript(page: PageText, entries: Texts, pen_moving: Bools) -> Transcript:
    """`entries` are what other readers will get for each glyph.

    `pen_moving` tells for each font whether blank glyphs, which are no marks, move its pen.
    """
    clusters, marks = page.clusters, page.marks
    owners = with_textless_marks(page)
    new_lines = spacing.line_starts(clusters.lines)
    words = np.cumsum(new_lines | clusters.spaced | np.roll(clusters.blank, 1))
    shown = np.flatnonzero(owners >= 0)

    units = np.full(len(owners), -1)
    copied, ours = _copied(page, owners, entries)
    own, _ = _copied(page, owners, page.spellings.texts)  # what detofu gets from the new map
    wrong = ours & ((copied != clusters.texts) | (own != clusters.texts))
    wrong |= pen_moving[page.spellings.fonts[page.glyphs]]
    # A span with U+FFFD would pass for garbage, and the next repair would write it again.
    unread = np.array([UNREAD in text for text in clusters.texts], bool)
    words += np.cumsum(unread)
    misspelt = np.isin(words, words[wrong]) & ~clusters.blank & ~unread
    units[shown] = np.where(misspelt, words, -1)[owners[shown]]
    units = _with_columns(units, page, owners[shown], shown)

    # Readers reverse a right-to-left /ActualText, and one that is there already must stay in force.
    barred = _in_right_to_left_lines(page)
    garbled = set(page.garbled_spans)
    staying = (span for span in marks.replacements if span not in garbled)
    spoken_for = owners[[row for span in staying for row in range(span.start, span.end)]]
    barred[spoken_for[spoken_for >= 0]] = True
    return Transcript(marks, owners, units, clusters.texts, clusters.spaced, clusters.lines, barred)


def beyond_help(page: PageText, entries: Texts) -> list[str]:
    """The words of right-to-left lines whose letters other readers will not get from any map."""
    barred = _in_right_to_left_lines(page)
    if not page.spans or not barred.any():
        return []
    (copied, ours), texts = _copied(page, page.owners(), entries), page.clusters.texts
    unlike = np.flatnonzero(barred & ours & (copied != texts)).tolist()
    wrong = [row for row in unlike if _letters(copied[row]) != _letters(texts[row])]
    words = np.unique(np.searchsorted(page.words.starts, wrong, "right") - 1)
    return [page.words.texts[word] for word in words.tolist()]


def _in_right_to_left_lines(page: PageText) -> Bools:
    lines = page.clusters.lines
    return np.isin(lines, lines[page.clusters.traits[:, RIGHT_TO_LEFT]])


def with_textless_marks(page: PageText) -> Ints:
    """Each mark's cluster. A mark without text goes with the one that is drawn before it."""
    owners, textless = page.owners(), page.spellings.texts[page.marks.glyphs] == ""
    rows = np.arange(len(owners))
    return owners[np.maximum.accumulate(np.where(textless & (owners < 0), 0, rows))]


def _copied(page: PageText, owners: Ints, entries: Texts) -> tuple[Texts, Bools]:
    """For each cluster: its glyphs' entries in drawing order, and whether we read it ourselves."""
    spellings, glyphs, count = page.spellings, page.marks.glyphs, len(page.clusters)
    recovered = ~spellings.kept[glyphs]
    recovered[[row for span in page.spans for row in span.marks]] = True
    copied, shown = np.full(count, "", object), np.flatnonzero(owners >= 0)
    texts = entries[glyphs[shown]]
    np.add.at(copied, owners[shown], np.where(texts == "", NO_TEXT, texts))
    return copied, np.bincount(owners[shown], recovered[shown], count) > 0


def _letters(text: str) -> list[str]:
    return sorted(filter(str.isalnum, unicodedata.normalize("NFKD", text.replace(_KASHIDA, ""))))


def _with_columns(units: Ints, page: PageText, owners: Ints, shown: Ints) -> Ints:
    """Readers take each upright character of a font that writes across for a line of its own."""
    clusters = page.clusters
    upright = (
        ~page.marks.vertical[shown] & parallel(clusters.segments.directions, -page.ups)[owners]
    )
    stretches = np.cumsum(spacing.line_starts(clusters.lines[owners]))
    mostly = np.bincount(stretches, np.where(upright, 1, -1)) > 1
    units[shown] = np.where(mostly[stretches], len(clusters) + 1 + stretches, units[shown])
    return units
