"""Find the pages whose hidden OCR layer is garbage. It has no shapes, so only language tells."""

import re
from collections.abc import Callable, Iterator

import numpy as np

from detofu._decide.language import costs
from detofu._values import Decision, GlyphUse, Notice, PageMarks
from detofu.values import UNREAD, FindingKind

_FEWEST_MARKS, _FEWEST_LETTERS, _SAMPLE = 16, 40, 600
_MOSTLY_HIDDEN, _MOSTLY_MUTE = 0.5, 0.75  # shares of a page's marks, and of the hidden ones
_LEAST_IN_WORDS = 0.3  # of its characters; the rest may be figures, or of a script without a model
_HIGHEST_COST = 4.4  # nats for each letter
_SPACE_AMONG_IDEOGRAPHS = re.compile(r"(?<=[\u3000-\u9fff]) +(?=[\u3000-\u9fff])")


def garbage(
    pages: list[PageMarks],
    glyphs: list[GlyphUse],
    decisions: list[Decision],
    text_of: Callable[[int], str],
) -> Iterator[Notice]:
    """`text_of` spells the page at a place in `pages`."""
    is_hidden = np.array([not glyph.visible for glyph in glyphs], bool)
    if not is_hidden.any():
        return
    is_mute = np.array([decision.text.strip() in ("", UNREAD) for decision in decisions])
    mute, samples = [], {}
    for place, page in enumerate(pages):
        hidden = page.glyphs[is_hidden[page.glyphs]]
        if len(hidden) < max(_FEWEST_MARKS, _MOSTLY_HIDDEN * len(page.glyphs)):
            continue
        # Spaces are mute too, but a layer has few glyphs for them.
        if is_mute[np.unique(hidden)].mean() > _MOSTLY_MUTE and len(np.unique(hidden)) > 2:
            if not page.replacements:
                mute.append(page.number)
        elif sample := _sample(text_of(place)):
            samples[page.number] = sample
    if mute:
        yield _notice(mute, "gives no text")
    if not samples:
        return
    found = costs.per_letter(list(samples.values()), _HIGHEST_COST)
    if absurd := [n for n, cost in zip(samples, found, strict=True) if cost >= _HIGHEST_COST]:
        yield _notice(absurd, "reads as no language")


def _sample(text: str) -> str:
    """Words from all over the page, or none if there are too few to judge it by."""
    words = costs.words(_SPACE_AMONG_IDEOGRAPHS.sub("", text))
    size = sum(map(len, words))
    if size < _LEAST_IN_WORDS * len("".join(text.split())):
        return ""
    sample = " ".join(words[:: max(size // _SAMPLE, 1)])
    return sample if costs.length(sample) >= _FEWEST_LETTERS else ""


def _notice(pages: list[int], fault: str) -> Notice:
    return Notice(FindingKind.FALSE_OCR, pages=tuple(pages), details={"fault": fault})
