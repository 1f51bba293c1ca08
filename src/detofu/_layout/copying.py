"""Tell which words and columns other readers would copy wrongly, even from true maps."""

import numpy as np

from detofu._layout import spacing
from detofu._layout.page import PageText
from detofu._layout.segments import parallel
from detofu._layout.spellings import RIGHT_TO_LEFT
from detofu._values import NO_TEXT, Bools, Ints, Transcript


def transcript(page: PageText) -> Transcript:
    clusters, marks = page.clusters, page.marks
    owners = _with_textless_marks(page.owners(), page.spellings.texts[marks.glyphs] == "")
    new_lines = spacing.line_starts(clusters.lines)
    words = np.cumsum(new_lines | clusters.spaced | np.roll(clusters.blank, 1))
    shown = np.flatnonzero(owners >= 0)

    units = np.full(len(owners), -1)
    misspelt = np.isin(words, words[_misspelt(page, owners)]) & ~clusters.blank
    units[shown] = np.where(misspelt, words, -1)[owners[shown]]
    units = _with_columns(units, page, owners[shown], shown)

    # Readers reverse a right-to-left /ActualText, and one that is there already must stay in force.
    barred = np.isin(clusters.lines, clusters.lines[clusters.traits[:, RIGHT_TO_LEFT]])
    spoken_for = owners[[row for span in page.actual_texts for row in span.marks]]
    barred[spoken_for[spoken_for >= 0]] = True
    return Transcript(marks, owners, units, clusters.texts, clusters.spaced, clusters.lines, barred)


def _with_textless_marks(owners: Ints, textless: Bools) -> Ints:
    """A mark without text goes with the cluster that is drawn before it."""
    rows = np.arange(len(owners))
    return owners[np.maximum.accumulate(np.where(textless & (owners < 0), 0, rows))]


def _misspelt(page: PageText, owners: Ints) -> Bools:
    """The clusters that their glyphs' texts, in drawing order, do not spell."""
    spellings, clusters, glyphs = page.spellings, page.clusters, page.marks.glyphs
    recovered = ~spellings.kept[glyphs]
    recovered[[row for span in page.spans for row in span.marks]] = True
    copied = np.full(len(clusters), "", object)
    shown = np.flatnonzero(owners >= 0)
    texts = spellings.texts[glyphs[shown]]
    np.add.at(copied, owners[shown], np.where(texts == "", NO_TEXT, texts))
    ours = np.bincount(owners[shown], recovered[shown], len(clusters)) > 0
    return ours & (copied != clusters.texts)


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
