"""Find running heads and page numbers, among the outermost rows of each page.

A row is one if nearby pages repeat it, or if a model that sees its page alone is sure enough. They
are left out of the text, so a line that might be anything else is not taken for one.
"""

import re
from collections.abc import Iterator
from itertools import compress, islice
from typing import NamedTuple

import numpy as np

from detofu._lines.segments import DOWN
from detofu._structure import cues
from detofu._structure.blocks.edges import (
    LONGEST_NUMERAL,
    SET_APART,
    EdgeRow,
    edges,
    examples,
    possible_heads,
)
from detofu._structure.blocks.features import BodyType, model, text_of
from detofu._structure.blocks.page_lines import PageLines
from detofu._structure.examples import Features
from detofu._structure.text_lines import LIKE_SIZE, TextLine, extents
from detofu._values import Bools
from detofu.blocks import BlockKind

# "Question 2" heads each page of an exam, and is not to be lost.
_COUNTED_TITLE = re.compile(r"[^\W\d]+(?: [^\W\d]+)?\s?\d+\s?[^\W\d]?[.:]?")
_COPYRIGHT = re.compile(r"©|(?i:copyright) (?:©|\([cC]\)|\d)")
_TICK_BOXES = "□☐☑☒√✓"
_SENTENCE = 60  # characters; a shorter head may end in an abbreviation

# As shares of the page, from its edge.
_MARGIN, _OUTER_MARGIN = 0.2, 0.1
_SAME_PLACE = 0.012

_WELL_APART, _DOUBLE_SPACED, _LABEL = 1.0, 1.5, 4.0  # ems of the body
_TITLE_SIZE, _LARGEST_TAB = 1.2, 1.5  # of the body's size
# The model must be surer if there are other pages, and most if they have no row in that place.
_LIKELY, _VERY_LIKELY, _CERTAIN = 0.6, 0.9, 0.99
_FULL = 0.8  # of the text's width
_FEWEST_LINES = 4  # fewer do not show which are the body
_PAGES_AROUND = 2  # left and right pages have heads of their own


class _RatedHead(NamedTuple):
    rows: list[EdgeRow]
    chance: float
    is_next_line: bool  # it is one more line, in the type and spacing of those beside it


def running_heads(pages: list[PageLines], body: BodyType) -> dict[TextLine, BlockKind]:
    """The lines that are running heads or page numbers, each with its kind."""
    outermost = [list(edges(page)) for page in pages]
    rated = _rated(
        [(p, rows) for p, own in zip(pages, outermost, strict=True) for rows in own], body
    )
    found: dict[TextLine, BlockKind] = {}
    for at, (page, own) in enumerate(zip(pages, outermost, strict=True)):
        around = outermost[max(at - _PAGES_AROUND, 0) : at + 1 + _PAGES_AROUND]
        others = [row for other in around if other is not own for rows in other for row in rows]
        for rows in own:
            likely = _likely_count(next(rated), others, body) or _is_under_number(rows, body.size)
            for row in _marginal(rows, likely, others, body.size):
                for line in row.lines + _on_tab(row, page):
                    is_number = cues.is_page_number(line.text)
                    found[line] = BlockKind.PAGE_NUMBER if is_number else BlockKind.RUNNING_HEAD
    return found


def _marginal(
    rows: list[EdgeRow], likely: int, others: list[EdgeRow], body_size: float
) -> list[EdgeRow]:
    """The rows, from the edge inwards, up to the last that is set apart from the body.

    The first `likely` rows look like a head on their own page.
    """
    count = 0
    for at, row in enumerate(rows):
        is_far_in = row.depth > _MARGIN  # as on a small page that was printed on large paper
        if row.is_page_number and any(n.is_page_number for n in rows[at + 1 : at + 2]):
            break  # Two numbers, one above the other, are the scale of a chart.
        if row.is_page_number and not (is_far_in and at):
            least = _WELL_APART if is_far_in else 0
        elif not is_far_in and (
            at < likely or _is_repeated(row, others, body_size) or _is_tab(row, body_size)
        ):
            least = SET_APART
        else:
            break
        if row.clearance > least * body_size:
            count = at + 1
    return rows[:count]


def _on_tab(row: EdgeRow, page: PageLines) -> list[TextLine]:
    """The upright numerals of a thumb tab, which is a head that runs down the margin."""
    if not row.crosswise:
        return []
    numerals = [line for line in page.lines if len(line.clusters) <= LONGEST_NUMERAL]
    head = row.lines[0]
    left, top, right, bottom = extents(numerals, head.turn).T
    is_near = (left < head.right + _LABEL * head.size) & (right > head.left - _LABEL * head.size)
    return list(compress(numerals, is_near & (top < head.middle) & (head.middle < bottom)))


def _is_repeated(row: EdgeRow, others: list[EdgeRow], body_size: float) -> bool:
    """Has a nearby page a row in the same place, with the same words or the same page count?"""
    is_title = min(line.size for line in row.lines) > _TITLE_SIZE * body_size
    if (
        (is_title and row.edge[1] > 0 and not row.is_tabbed)
        or not row.wording
        or cues.is_caption(row.lines[0].text)
    ):
        return False
    level = _level_with(row, others)
    counts_pages = any(other.page_offsets & row.page_offsets for other in level)
    if _is_counted_title(row):
        is_fixed = any(text_of(other.lines) == text_of(row.lines) for other in level)
        return is_fixed or (row.edge[1] < 0 and counts_pages)
    if any(other.wording == row.wording for other in level):
        return row.lines[0].text[0] not in _TICK_BOXES  # a form's answers recur by chance
    return row.is_tabbed and counts_pages


def _is_under_number(rows: list[EdgeRow], body_size: float) -> bool:
    """Is the outermost row a foot, just under a page number that is well clear of the body?"""
    if len(rows) < 2 or rows[0].edge[1] > 0 or rows[0].depth > _OUTER_MARGIN:
        return False
    foot, number = rows[:2]
    is_text = cues.is_caption(foot.lines[0].text) or cues.ends_sentence(foot.lines[-1].text)
    is_pair = foot.clearance < _WELL_APART * body_size < number.clearance
    return number.is_page_number and is_pair and not is_text


def _is_counted_title(row: EdgeRow) -> bool:
    return not row.is_tabbed and bool(_COUNTED_TITLE.fullmatch(text_of(row.lines)))


def _is_tab(row: EdgeRow, body_size: float) -> bool:
    """Is the row a head that runs across the page's text, far out and well apart from it?"""
    words = [line for line in row.lines if not cues.is_page_number(line.text)] or row.lines
    size = max(line.size for line in words)
    is_apart = row.depth < _OUTER_MARGIN and row.clearance > _WELL_APART * min(size, body_size)
    is_text = cues.is_caption(row.lines[0].text) or cues.ends_sentence(row.lines[-1].text)
    return row.crosswise and is_apart and size < _LARGEST_TAB * body_size and not is_text


def _rated(
    outermost: list[tuple[PageLines, list[EdgeRow]]], body: BodyType
) -> Iterator[list[_RatedHead]]:
    """The heads that each edge could have, as the model rates them."""
    by_edge = [
        list(possible_heads(page, rows, body)) if _suits_the_model(page, rows) else []
        for page, rows in outermost
    ]
    rated: Iterator[_RatedHead] = iter([])
    if heads := [head for own in by_edge for head in own]:
        features = examples(heads, body)
        chances = model("heads").probability(features).tolist()
        rated = map(_RatedHead, (head.rows for head in heads), chances, _are_next_lines(features))
    return (list(islice(rated, len(own))) for own in by_edge)


def _suits_the_model(page: PageLines, rows: list[EdgeRow]) -> bool:
    """It knows horizontal text only, and pages that have a body."""
    is_nearly_empty = len(page.lines) < _FEWEST_LINES and not page.tables
    return bool(rows) and not (rows[0].crosswise or page.turn == DOWN or is_nearly_empty)


def _are_next_lines(heads: Features) -> Bools:
    smaller, larger = np.sort([heads["size"], heads["inner_size"]], axis=0)
    is_alike = (larger < LIKE_SIZE * smaller) & (heads["has_number"] == 0)
    is_full = (heads["longest"] > _FULL) & (heads["widest_gap"] < 1)
    runs_on = is_full & (heads["inner_starts_lower"] > 0)
    return is_alike & (heads["clearance"] < np.where(runs_on, _DOUBLE_SPACED, _WELL_APART))


def _likely_count(heads: list[_RatedHead], others: list[EdgeRow], body: BodyType) -> int:
    """How many of an edge's outermost rows the model takes for a head."""
    likely = 0
    for rows, chance, is_next_line in heads:
        row, text = rows[-1], text_of(rows[-1].lines)
        is_sentence = cues.ends_sentence(text) and len(text) > _SENTENCE
        if len(rows) == likely + 1 and row.edge[1] < 0 and _COPYRIGHT.match(text):
            chance = max(chance, _LIKELY)
        elif _is_counted_title(row) or is_next_line or is_sentence:
            break
        has_peer = any(peer.clearance > SET_APART * body.size for peer in _level_with(row, others))
        if chance < (_LIKELY if not others else _VERY_LIKELY if has_peer else _CERTAIN):
            break
        likely = len(rows)
    return likely


def _level_with(row: EdgeRow, others: list[EdgeRow]) -> list[EdgeRow]:
    return [n for n in others if n.edge == row.edge and abs(n.depth - row.depth) < _SAME_PLACE]
