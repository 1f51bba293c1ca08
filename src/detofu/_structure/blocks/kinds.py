"""Tell headings, code, formulas, notes and the labels of figures from paragraphs.

A model weighs each block's type, wording and place, those of its neighbours, and how the document
uses its font elsewhere. Where a page leaves no doubt, `certainties` decides.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import nan
from statistics import fmean

import numpy as np

from detofu._structure import cues
from detofu._structure.blocks import certainties
from detofu._structure.blocks.drafts import DraftBlock
from detofu._structure.blocks.features import (
    BodyType,
    Example,
    by_feature,
    main_font,
    model,
    prefixed,
    text_of,
    wording,
)
from detofu._structure.blocks.page_lines import PageLines
from detofu._structure.blocks.surroundings import surroundings
from detofu._structure.upright import FontAndSize, usual_size
from detofu._text.styles import Style
from detofu.blocks import BlockKind

PageDrafts = tuple[PageLines, list[DraftBlock]]  # the blocks are in reading order

_LIKELY, _POSSIBLE = 0.5, 0.01
_MOST_BLOCKS = 1500  # a page with more is a map
_SCRIPTS = int(Style.SUPERSCRIPT | Style.SUBSCRIPT)
_OF_NEIGHBOURS = "size bold monospaced length in_words numbered ends_stop ends_colon".split()
_OF_FONTS = "length ends_stop numbered in_words".split()


def name_kinds(pages: Sequence[PageDrafts], body: BodyType) -> None:
    """Set the kind of each block that is not a table."""
    trees = model("kinds")
    chances: dict[DraftBlock, dict[BlockKind, float]] = {}
    for found in filter(None, examples(pages, body)):
        rows = trees.probabilities(by_feature(list(found.values()))).tolist()
        for draft, row in zip(found, rows, strict=True):
            chances[draft] = dict(zip(map(BlockKind, trees.classes), row, strict=True))
            if plain := certainties.evident_kind(draft, found[draft]):
                chances[draft] = dict.fromkeys(chances[draft], 0.0) | {plain: 1}
            else:
                chances[draft] |= dict.fromkeys(certainties.ruled_out(draft, found[draft]), 0)
    heading_fonts = _heading_fonts(chances)
    for draft, own in chances.items():
        draft.kind = _kind(draft, own, main_font(draft.lines) in heading_fonts)


def _heading_fonts(chances: dict[DraftBlock, dict[BlockKind, float]]) -> set[FontAndSize]:
    """The fonts that set little else than headings."""
    by_font = defaultdict(list)
    for draft, own in chances.items():
        by_font[main_font(draft.lines)].append(own[BlockKind.HEADING])
    return {font for font, found in by_font.items() if fmean(found) > _LIKELY}


def _kind(draft: DraftBlock, chances: dict[BlockKind, float], in_heading_font: bool) -> BlockKind:
    if in_heading_font and chances[BlockKind.HEADING] > _POSSIBLE:
        return BlockKind.HEADING
    likeliest = max(chances, key=chances.__getitem__)
    if likeliest is not BlockKind.PARAGRAPH and chances[likeliest] > _LIKELY:
        return likeliest
    return BlockKind.LIST_ITEM if cues.is_item(draft.lines[0].text) else BlockKind.PARAGRAPH


def examples(pages: Sequence[PageDrafts], body: BodyType) -> Iterator[dict[DraftBlock, Example]]:
    """For each page, the features of its blocks of text."""
    texts = [draft for _, drafts in pages for draft in drafts if not draft.table]
    own = {draft: _own_features(draft, body) for draft in texts}
    fonts = {draft: main_font(draft.lines) for draft in texts}
    uses = _uses_of_fonts(own, fonts)
    for page, drafts in pages:
        if not 0 < len(drafts) <= _MOST_BLOCKS:
            yield {}
            continue
        places = surroundings(page, drafts, body.size)
        # A slide or a cover has a body size of its own.
        page_size = usual_size([line for draft in drafts for line in draft.lines])
        found = {}
        for at, (before, draft, after) in enumerate(
            zip([None, *drafts], drafts, [*drafts[1:], None], strict=False)
        ):
            if not draft.table:
                found[draft] = own[draft] | uses[fonts[draft]] | places[at]
                found[draft]["size_on_page"] = fonts[draft][1] / page_size
                for side, other in ("before", before), ("after", after):
                    found[draft] |= prefixed(side, _neighbour(draft, other, own, fonts))
        yield found


def _own_features(draft: DraftBlock, body: BodyType) -> Example:
    lines, [paragraph] = draft.lines, draft.paragraphs
    text, size = text_of(lines), lines[0].size
    wraps = [cues.runs_on(line.text, below.text) for line, below in pairwise(lines)]
    shape = {
        "lines": len(lines),
        "width": max(line.width for line in lines) / size,
        "widest_gap": max(line.widest_gap for line in lines),
        "indent": paragraph.indent,
        "raggedness": float(np.ptp([n.right for n in lines[:-1]])) / size if wraps[1:] else nan,
        "runs_on": fmean(wraps) if wraps else nan,
        "one_font": lines[0].first_font == lines[-1].last_font,
        "raised": fmean(bool(style & _SCRIPTS) for n in lines for style in n.styled.styles),
        "division": cues.is_division(text),
        "body_monospaced": body.monospaced,
    }
    return shape | body.measures(lines) | wording(text)


def _uses_of_fonts(
    own: dict[DraftBlock, Example], fonts: dict[DraftBlock, FontAndSize]
) -> dict[FontAndSize, Example]:
    """For each font and size, what the blocks that it sets are like on average."""
    blocks = defaultdict(list)
    for draft, font in fonts.items():
        blocks[font].append(own[draft])
    return {
        font: {f"font_{name}": fmean(block[name] for block in alike) for name in _OF_FONTS}
        for font, alike in blocks.items()
    }


def _neighbour(
    draft: DraftBlock,
    other: DraftBlock | None,
    own: dict[DraftBlock, Example],
    fonts: dict[DraftBlock, FontAndSize],
) -> Example:
    """The features of the block before or after. Those of a table, or of none, are mostly NaN."""
    if other is None or other.table:
        unknown = [*_OF_NEIGHBOURS, "same_font", "size_ratio", "shift", "same_numbering"]
        return dict.fromkeys(unknown, nan) | {"table": other is not None}
    line, other_line = draft.lines[0], other.lines[0]
    shift = line.right - other_line.right if line.right_to_left else other_line.left - line.left
    return {name: own[other][name] for name in _OF_NEIGHBOURS} | {
        "same_font": fonts[draft] == fonts[other],
        "size_ratio": fonts[draft][1] / fonts[other][1],
        "shift": shift / line.size,
        "same_numbering": cues.are_consecutive_items(line.text, other_line.text),
        "table": False,
    }
