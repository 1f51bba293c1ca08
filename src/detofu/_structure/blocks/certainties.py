"""The kinds that a block evidently is or is not, whatever the model of kinds says."""

import re

import numpy as np

from detofu._structure import cues
from detofu._structure.blocks.drafts import DraftBlock
from detofu._structure.blocks.features import text_of
from detofu._structure.examples import Features
from detofu._structure.text_lines import TextLine
from detofu._values import Bools
from detofu.blocks import BlockKind

# Times the body's size.
_FOOTNOTE_SIZE, _LIKE_BODY, _LARGEST_CAPTION, _TITLE_SIZE = 0.93, 1.05, 1.2, 1.5

FEW_WORDS = 0.25  # of a formula's characters, fewer than this share are in words
_MOSTLY = 0.5
_RELATION = re.compile("[=≠≈≃≡∝≤≥≲≳⊂⊆∈→⇒⇔]")


def evident_kinds(drafts: list[DraftBlock], own: Features) -> list[BlockKind | None]:
    size = own["size"]
    is_variables = (own["in_words"] < FEW_WORDS) & ((own["italic"] > 0) | (own["raised"] > 0))
    is_lowest = np.isnan(own["prose_below"]) & ~np.isnan(own["prose_above"])
    is_note = (own["footnote_mark"] > 0) & (own["letters"] > 0) & (size < _FOOTNOTE_SIZE)
    is_phrase = (own["lines"] == 1) & (own["in_words"] > _MOSTLY) & (own["ends_sentence"] == 0)
    is_alone = (own["blocks_beside"] == 0) & (own["crosswise"] == 0)
    is_large = np.minimum(size, own["size_on_page"]) > _TITLE_SIZE
    is_large |= (size > _LARGEST_CAPTION) & (own["bold"] == 1) & (own["after_table"] == 1)
    is_footnote, is_title = is_note & is_lowest, is_phrase & is_alone & is_large

    def kind(at: int, lines: list[TextLine]) -> BlockKind | None:
        if cues.is_caption(lines[0].text):
            return BlockKind.CAPTION if size[at] < _LARGEST_CAPTION else BlockKind.HEADING
        if own["monospaced"][at] > _MOSTLY:
            return None
        is_displayed = own["inset"][at] > 1 or lines[0].has_cells  # its number may be at the left
        if is_variables[at] and is_displayed and _RELATION.search(text_of(lines)):
            return BlockKind.FORMULA
        return (
            BlockKind.FOOTNOTE if is_footnote[at] else BlockKind.HEADING if is_title[at] else None
        )

    return [kind(at, draft.lines) for at, draft in enumerate(drafts)]


def ruled_out(drafts: list[DraftBlock], own: Features) -> dict[BlockKind, Bools]:
    """For some kinds, which blocks are not of that kind."""
    firsts, lasts = ([draft.lines[at] for draft in drafts] for at in (0, -1))
    is_contents = own["contents"] > 0
    is_contents |= [line.has_cells and line.text.split()[-1].isdigit() for line in lasts]
    is_like_body = own["size"] < _LIKE_BODY
    is_plain = is_like_body & (own["bold"] == 0) & (own["section_depth"] == 0)
    # A list of authors has marks, and a list of keywords has a label.
    is_list = (own["raised"] > 0) | ((own["inner_colon"] > 0) & is_like_body)
    is_list &= [line.text.count(",") > 1 for line in firsts]
    is_prose = (own["bullet"] > 0) | ["://" in line.text for line in firsts]
    return {
        BlockKind.HEADING: is_contents | is_list | (is_plain & (own["after_monospaced"] > _MOSTLY)),
        BlockKind.FORMULA: own["length"] < len("x=1"),  # a variable in a diagram
        BlockKind.CODE: is_prose & [not line.first_font[0].monospaced for line in firsts],
    }
