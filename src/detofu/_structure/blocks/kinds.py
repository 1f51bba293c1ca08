"""Tell headings, code, formulas, notes and the labels of figures from paragraphs.

A model weighs each block's type, wording and place, those of its neighbours, and how the document
uses its font elsewhere. Where a page leaves no doubt, `certainties` decides.
"""

from collections.abc import Sequence
from itertools import pairwise
from math import nan

import numpy as np

from detofu._structure import cues
from detofu._structure.blocks import certainties
from detofu._structure.blocks.drafts import DraftBlock
from detofu._structure.blocks.features import (
    BodyType,
    font_numbers,
    main_font,
    model,
    text_of,
    wording,
)
from detofu._structure.blocks.page_lines import PageLines
from detofu._structure.blocks.surroundings import surroundings
from detofu._structure.examples import Features, at, by_feature, concatenated, means
from detofu._structure.geometry import measures
from detofu._structure.text_lines import usual_size
from detofu._text.styles import Style
from detofu._values import Floats, Ints
from detofu.blocks import BlockKind

PageDrafts = tuple[PageLines, list[DraftBlock]]  # the blocks are in reading order

_LIKELY, _POSSIBLE = 0.5, 0.01
_MOST_BLOCKS = 1500  # a page with more is a map
_SCRIPTS = int(Style.SUPERSCRIPT | Style.SUBSCRIPT)
_ON_THE_LINE = bytes(style for style in range(256) if not style & _SCRIPTS)
_OF_NEIGHBOURS = "size bold monospaced length in_words numbered ends_stop ends_colon".split()
_OF_FONTS = "length ends_stop numbered in_words".split()


def name_kinds(pages: Sequence[PageDrafts], body: BodyType) -> None:
    """Set the kind of each block that is not a table."""
    drafts, features = examples(pages, body)
    if not drafts:
        return
    trees = model("kinds")
    kinds, chances = (
        list(map(BlockKind, trees.classes)),
        trees.probabilities(features).astype(float),
    )
    for kind, is_ruled_out in certainties.ruled_out(drafts, features).items():
        chances[is_ruled_out, kinds.index(kind)] = 0
    evident = certainties.evident_kinds(drafts, features)
    as_heading = np.where(
        [kind is None for kind in evident],
        chances[:, kinds.index(BlockKind.HEADING)],
        [kind is BlockKind.HEADING for kind in evident],
    )
    # A font that sets little else than headings makes a heading of any block that may be one.
    fonts = font_numbers(main_font(draft.lines) for draft in drafts)
    is_heading = (means(fonts, as_heading)[fonts] > _LIKELY) & (as_heading > _POSSIBLE)
    likeliest, is_likely = chances.argmax(axis=1).tolist(), chances.max(axis=1) > _LIKELY
    for row, draft in enumerate(drafts):
        likely = kinds[likeliest[row]] if is_likely[row] else BlockKind.PARAGRAPH
        draft.kind = BlockKind.HEADING if is_heading[row] else evident[row] or likely
        if draft.kind is BlockKind.PARAGRAPH and cues.is_item(draft.lines[0].text):
            draft.kind = BlockKind.LIST_ITEM


def examples(pages: Sequence[PageDrafts], body: BodyType) -> tuple[list[DraftBlock], Features]:
    """The blocks of text, and their features. Those of a map count only for their fonts."""
    usual = [(page, drafts) for page, drafts in pages if 0 < len(drafts) <= _MOST_BLOCKS]
    placed = [draft for _, drafts in usual for draft in drafts]  # tables included
    is_text = np.array([not draft.table for draft in placed])
    if not is_text.any():
        return [], {}
    drafts = [draft for draft in placed if not draft.table]
    labels = [d for _, own in pages if len(own) > _MOST_BLOCKS for d in own if not d.table]
    own = _own_features(drafts + labels, body)
    main_fonts = [main_font(draft.lines) for draft in drafts + labels]
    fonts, sizes = font_numbers(main_fonts), np.array([size for _, size in main_fonts])
    own |= {f"font_{name}": means(fonts, own[name])[fonts] for name in _OF_FONTS}
    own = {name: column[: len(drafts)] for name, column in own.items()}
    fonts, sizes = fonts[: len(drafts)], sizes[: len(drafts)]

    places = concatenated([surroundings(page, on_page, body.size) for page, on_page in usual])
    features = own | {name: column[is_text] for name, column in places.items()}
    # A slide or a cover has a body size of its own.
    page_sizes = [usual_size([n for d in on_page for n in d.lines]) for _, on_page in usual]
    numbers = np.repeat(range(len(usual)), [len(on_page) for _, on_page in usual])
    features["size_on_page"] = sizes / np.take(page_sizes, numbers[is_text])

    rows = np.append(np.where(is_text, np.cumsum(is_text) - 1, -1), -1)
    for side, step in ("before", -1), ("after", 1):
        beside = np.flatnonzero(is_text) + step
        is_on_page = np.append(numbers, -1)[beside] == numbers[is_text]
        others = np.where(is_on_page, rows[beside], -1)
        found = {name: at(own[name], others) for name in _OF_NEIGHBOURS}
        found |= _compared(drafts, others, own["numbered"]) | {
            "same_font": np.where(others < 0, nan, fonts == fonts[others]),
            "size_ratio": sizes / at(sizes, others),
            "table": is_on_page & (others < 0),
        }
        features |= {f"{side}_{name}": column for name, column in found.items()}
    return drafts, features


def _own_features(drafts: list[DraftBlock], body: BodyType) -> Features:
    groups = [draft.lines for draft in drafts]
    texts = list(map(text_of, groups))
    own = by_feature(list(map(_shape, drafts))) | body.measures(groups) | wording(texts)
    own["division"] = np.array(list(map(cues.is_division, texts)))
    own["body_monospaced"] = np.full(len(drafts), body.monospaced)
    return own


def _shape(draft: DraftBlock) -> dict[str, float]:
    [paragraph] = draft.paragraphs
    lines, size = paragraph.lines, paragraph.lines[0].size
    wraps = [cues.runs_on(line.text, below.text) for line, below in pairwise(lines)]
    ends, styles = [n.right for n in lines[:-1]], b"".join([n.styled.styles for n in lines])
    return {
        "lines": len(lines),
        "width": max([line.width for line in lines]) / size,
        "widest_gap": max([line.widest_gap for line in lines]),
        "indent": paragraph.indent,
        "raggedness": (max(ends) - min(ends)) / size if len(ends) > 1 else nan,
        "runs_on": sum(wraps) / len(wraps) if wraps else nan,
        "one_font": lines[0].first_font == lines[-1].last_font,
        "raised": len(styles.translate(None, _ON_THE_LINE)) / len(styles),
    }


def _compared(drafts: list[DraftBlock], others: Ints, numbered: Floats) -> Features:
    """Each block's first line against that of another. Row -1, a table or none, gives NaN."""
    lines = [draft.lines[0] for draft in drafts]
    left, right, size, right_to_left = measures(lines, "left", "right", "size", "right_to_left").T
    shifts = np.where(right_to_left, right - at(right, others), at(left, others) - left)
    are_consecutive = np.where(others < 0, nan, 0)
    for row in np.flatnonzero(numbered * at(numbered, others) > 0).tolist():
        are_consecutive[row] = cues.are_consecutive_items(lines[row].text, lines[others[row]].text)
    return {"shift": shifts / size, "same_numbering": are_consecutive}
