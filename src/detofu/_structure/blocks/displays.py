"""Put displayed matter together again: listings, formulas and the lines of a title."""

import re
from itertools import pairwise

import numpy as np

from detofu._structure import cues
from detofu._structure.blocks.breaks import Paragraph
from detofu._structure.blocks.certainties import FEW_WORDS
from detofu._structure.blocks.drafts import DraftBlock
from detofu._structure.blocks.features import BodyType, make_up, text_of
from detofu._structure.blocks.surroundings import boxes_of, gaps
from detofu._structure.geometry import median, side_by_side
from detofu._structure.text_lines import TextLine, faces_of, like_sized
from detofu._text.page import PageText
from detofu._text.styles import StyledText
from detofu.blocks import BlockKind

# In ems.
_EMPTY_LINES = 4.5  # the most that two empty lines in a listing take up
_WITHIN_FORMULA = (2.5, 0.45)  # the widest gaps between the parts of a formula, across and down
_BESIDE_FORMULA = 8
_NEXT_LINE = 1.45
_LARGEST_FRAGMENT = 6

_MOSTLY_WORDS, _NEARLY_ALL = 0.5, 0.85
_EQUATION_NUMBER = re.compile(r"[(（][A-Z]?[\d.\-–]{1,7}[a-z]?['′]?[)）]")
_LONGEST_FORMULA = 200  # glyphs; what is drawn further off is in another column
_DEEPEST_INDENT = 120  # characters
_EMPTY_LINE = 1.7  # so many times a listing's pitch holds an empty line


def joined(drafts: list[DraftBlock], turn: complex, body: BodyType) -> list[DraftBlock]:
    """A page's blocks, with one for each listing, formula and heading."""
    return _join_headings(_join_listings(_join_formulas(drafts, turn, body.size), body))


def _join_headings(drafts: list[DraftBlock]) -> list[DraftBlock]:
    kept: list[DraftBlock] = []
    for draft in drafts:
        if kept and kept[-1].kind is draft.kind is BlockKind.HEADING and _is_rest(kept[-1], draft):
            kept[-1].paragraphs += draft.paragraphs
        else:
            kept.append(draft)
    return kept


def _is_rest(heading: DraftBlock, draft: DraftBlock) -> bool:
    """Is the block the title under "Chapter 4", or more of a heading that was broken by hand?"""
    last, first = heading.lines[-1], draft.lines[0]
    if cues.is_numbered(first.text) or cues.section_depth(first.text) or first.middle < last.middle:
        return False
    if cues.is_bare_division(last.text):
        return first.size >= last.size
    is_next_line = 0 < first.middle - last.middle < _NEXT_LINE * last.size
    return is_next_line and last.first_font == first.first_font


def _join_listings(drafts: list[DraftBlock], body: BodyType) -> list[DraftBlock]:
    """Join code to the monospaced blocks that only empty lines or wide gaps part from it."""
    if not any(draft.kind is BlockKind.CODE for draft in drafts):
        return drafts
    runs: list[list[DraftBlock]] = []
    for draft in drafts:
        if runs and _may_be_code(draft, body) and _goes_on(runs[-1][-1], draft, body):
            runs[-1].append(draft)
        else:
            runs.append([draft])
    kept = []
    for run in runs:
        is_listing = any(draft.kind is BlockKind.CODE for draft in run)
        paragraphs = [paragraph for draft in run for paragraph in draft.paragraphs]
        kept += [DraftBlock(BlockKind.CODE, paragraphs)] if is_listing else run
    return kept


def _may_be_code(draft: DraftBlock, body: BodyType) -> bool:
    if draft.table or draft.kind is BlockKind.HEADING:
        return False
    is_monospaced = not body.monospaced and faces_of(draft.lines).monospaced > _NEARLY_ALL
    return draft.kind is BlockKind.CODE or is_monospaced


def _goes_on(before: DraftBlock, draft: DraftBlock, body: BodyType) -> bool:
    if not _may_be_code(before, body):
        return False
    last, first = before.lines[-1], draft.lines[0]
    is_alike = last.turn == first.turn and like_sized(last.size, first.size)
    return is_alike and 0 < first.middle - last.middle < _EMPTY_LINES * last.size


def listing(page: PageText, lines: list[TextLine]) -> StyledText:
    """A listing's lines, with its indents, its runs of spaces and its empty lines."""
    segments = page.clusters.segments
    rows = np.concatenate([line.clusters for line in lines])
    advance = max(median(segments[rows].lengths), lines[0].size / 4)
    margin, levels = min(line.left for line in lines), side_by_side(lines)
    steps = [below[0].middle - above[0].middle for above, below in pairwise(levels)]
    pitch = min(median(steps or [0]), _EMPTY_LINE * lines[0].size)
    texts = []
    for level, step in zip(levels, [0, *steps], strict=True):
        text = StyledText.of("")
        for line in level:
            start = min(round((line.left - margin) / advance), _DEEPEST_INDENT)
            text += StyledText.of(" " * max(start - len(text), bool(text)))
            text += _spaced(page, line, advance)
        texts += [StyledText.of("")] * (step > _EMPTY_LINE * pitch) + [text]
    return StyledText.join(texts, "\n")


def _spaced(page: PageText, line: TextLine, advance: float) -> StyledText:
    """The line with as many spaces between its words as the page leaves room for."""
    clusters = page.clusters
    inked = line.clusters[~clusters.blank[line.clusters]]
    own = clusters.segments[inked]
    widths = ((own.heads[1:] - own.tails[:-1]) / line.turn).real / advance
    is_space = clusters.spaced[inked[1:]] | (np.diff(inked) > 1)
    spaces = [at for at, char in enumerate(line.text) if char == " "]
    if len(spaces) != is_space.sum():
        return line.styled
    counts = widths[is_space].round().clip(1, _DEEPEST_INDENT).astype(int).tolist()
    words = [line.styled[a + 1 : b] for a, b in pairwise([-1, *spaces, len(line.text)])]
    pads = [StyledText.of(" " * count) for count in [0, *counts]]
    return StyledText.join(pad + word for pad, word in zip(pads, words, strict=True))


def _join_formulas(drafts: list[DraftBlock], turn: complex, em: float) -> list[DraftBlock]:
    """Make one block of each formula, with its fractions, limits and number, in drawing order."""
    is_formula = np.array([draft.kind is BlockKind.FORMULA for draft in drafts])
    if not is_formula.any():
        return drafts
    boxes = boxes_of(drafts, turn) / em
    texts = [text_of(draft.lines) for draft in drafts]
    is_number = np.array([bool(_EQUATION_NUMBER.fullmatch(text)) for text in texts])
    in_words = zip(drafts, make_up(texts)["in_words"].tolist(), strict=True)
    is_free = is_formula | [_is_fragment(draft, share, em) for draft, share in in_words]
    drawn = np.array([draft.lines[0].drawn if draft.lines else -1 for draft in drafts])
    kept = dict(enumerate(drafts))
    for at in np.flatnonzero(is_formula).tolist():
        if not is_free[at]:
            continue
        is_free[at], members, added = False, [], [at]
        while added:
            members += added
            across, down = gaps(boxes[added], boxes)
            touches = (across < _WITHIN_FORMULA[0]) & (down < _WITHIN_FORMULA[1])
            touches |= (down < 0) & (across < _BESIDE_FORMULA) & is_formula
            touches |= (down < _WITHIN_FORMULA[1]) & is_number
            touches &= np.abs(drawn - drawn[added, None]) < _LONGEST_FORMULA
            added = np.flatnonzero(touches.any(axis=0) & is_free).tolist()
            is_free[added] = False
        lines = [line for member in members for line in drafts[member].lines]
        whole = Paragraph(sorted(lines, key=lambda line: line.drawn))
        for member in members:
            del kept[member]
        kept[min(members)] = DraftBlock(BlockKind.FORMULA, [whole])
    return [kept[at] for at in sorted(kept)]


def _is_fragment(draft: DraftBlock, in_words: float, em: float) -> bool:
    """Could the block be a piece of a formula, such as a limit or a denominator?"""
    if draft.table or draft.kind is BlockKind.CODE:
        return False
    last = draft.lines[-1]
    if last.has_cells and _EQUATION_NUMBER.fullmatch(last.text.split()[-1]):
        return True
    is_short = max(line.width for line in draft.lines) < _LARGEST_FRAGMENT * em
    return in_words < (_MOSTLY_WORDS if is_short else FEW_WORDS)
