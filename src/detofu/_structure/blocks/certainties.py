"""The kinds that a block evidently is or is not, whatever the model of kinds says."""

import re
from collections.abc import Iterator
from math import isnan

from detofu._structure import cues
from detofu._structure.blocks.drafts import DraftBlock
from detofu._structure.blocks.features import Example, text_of
from detofu.blocks import BlockKind

# Times the body's size.
_FOOTNOTE_SIZE, _LIKE_BODY, _LARGEST_CAPTION, _TITLE_SIZE = 0.93, 1.05, 1.2, 1.5

FEW_WORDS = 0.25  # of a formula's characters, fewer than this share are in words
_MOSTLY = 0.5
_RELATION = re.compile("[=≠≈≃≡∝≤≥≲≳⊂⊆∈→⇒⇔]")


def evident_kind(draft: DraftBlock, example: Example) -> BlockKind | None:
    if cues.is_caption(draft.lines[0].text):
        return BlockKind.CAPTION if example["size"] < _LARGEST_CAPTION else BlockKind.HEADING
    if example["monospaced"] > _MOSTLY:
        return None
    is_variables = example["in_words"] < FEW_WORDS and (example["italic"] or example["raised"])
    is_displayed = example["inset"] > 1 or draft.lines[0].has_cells  # its number may be at the left
    if is_variables and is_displayed and _RELATION.search(text_of(draft.lines)):
        return BlockKind.FORMULA
    is_lowest = isnan(example["prose_below"]) and not isnan(example["prose_above"])
    is_note = example["footnote_mark"] and example["letters"] and example["size"] < _FOOTNOTE_SIZE
    if is_note and is_lowest:
        return BlockKind.FOOTNOTE
    is_phrase = example["lines"] == 1 and example["in_words"] > _MOSTLY
    is_alone = not example["blocks_beside"] and not example["crosswise"]
    is_large = min(example["size"], example["size_on_page"]) > _TITLE_SIZE
    is_large |= (
        example["size"] > _LARGEST_CAPTION and example["bold"] == example["after_table"] == 1
    )
    if is_phrase and is_alone and is_large and not example["ends_sentence"]:
        return BlockKind.HEADING
    return None


def ruled_out(draft: DraftBlock, example: Example) -> Iterator[BlockKind]:
    first, last = draft.lines[0], draft.lines[-1]
    is_contents = example["contents"] or (last.has_cells and last.text.split()[-1].isdigit())
    is_plain = example["size"] < _LIKE_BODY and not (example["bold"] or example["section_depth"])
    # A list of authors has marks, and a list of keywords has a label.
    is_labelled = example["inner_colon"] and example["size"] < _LIKE_BODY
    is_list = first.text.count(",") > 1 and (example["raised"] or is_labelled)
    if is_contents or is_list or (is_plain and example["after_monospaced"] > _MOSTLY):
        yield BlockKind.HEADING
    if example["length"] < len("x=1"):  # a variable in a diagram
        yield BlockKind.FORMULA
    if not first.first_font[0].monospaced and (example["bullet"] or "://" in first.text):
        yield BlockKind.CODE
