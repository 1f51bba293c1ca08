"""Find the pages whose hidden OCR layer is garbage. It has no shapes, so only language tells."""

import re
from collections.abc import Callable, Iterator

import numpy as np

from detofu._language import fluency
from detofu._values import Decision, GlyphUse, Notice, PageMarks
from detofu.values import UNREAD, FindingKind

_FEWEST_MARKS, _FEWEST_LETTERS, _SAMPLE = 16, 40, 600
_KINDS_OF_SPACE = 2  # glyphs
_MOSTLY_HIDDEN, _MOSTLY_MUTE = 0.5, 0.75  # shares of a page's marks, and of its hidden glyphs
_LEAST_IN_WORDS = 0.3  # of its characters; the rest may be figures, or of a script without a model
# Nats for each letter. Prose costs about 2.4, a language without a model 3 to 4, and a cipher 5.
_ODD, _ABSURD = 3.3, 4.8
# Shares of the words. Read in the wrong script, they come out ragged or in crumbs.
_MOST_RAGGED, _MOST_CRUMBS, _MOST_RARE = 0.15, 0.6, 0.25
_SMALL, _CAPITAL = "a-zа-яα-ω", "A-ZА-ЯΑ-Ω"
_LETTER = f"[{_SMALL}{_CAPITAL}]"
_RAGGED = re.compile(
    rf"[{_SMALL}][{_CAPITAL}](?![{_SMALL}]{{2}})|[{_CAPITAL}]{{2}}[{_SMALL}]{{2}}"
    rf"|{_LETTER}[\d|$€£«»)\]]+{_LETTER}"
)
_CRUMB = re.compile(rf"\W*{_LETTER}{{1,3}}\W*")
# Signs that figures, rules and leaders do without. A letter that was lost is often a question mark.
_ODD_SIGN = re.compile(r"[?!~^;\\#&@<>{}`']")
_MOST_JUNK, _FEWEST_JUNK = 0.45, 12  # of the words of two or more characters
_SPELT_OUT = re.compile(rf"(?<!\S)(?:{_LETTER} +){{3,}}{_LETTER}(?!\S)")
# Latin and Cyrillic letters that languages without a model use, and that mojibake has none of.
_RARE_LETTER = re.compile("[\u0180-\u0191\u0193-\u02af\u0300-\u036f\u0460-\u052f\u1e00-\u1eff]")
_SPACE_AMONG_IDEOGRAPHS = re.compile("(?<=[\u3000-\u9fff]) +(?=[\u3000-\u9fff])")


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
    is_uninformative = np.array([decision.text.strip() in ("", UNREAD) for decision in decisions])
    mute, texts = [], {}
    for place, page in enumerate(pages):
        hidden = page.glyphs[is_hidden[page.glyphs]]
        if len(hidden) < max(_FEWEST_MARKS, _MOSTLY_HIDDEN * len(page.glyphs)):
            continue
        silent = is_uninformative[np.unique(hidden)]
        if silent.mean() > _MOSTLY_MUTE and len(silent) > _KINDS_OF_SPACE and not page.replacements:
            mute.append(page.number)
        else:
            texts[page.number] = text_of(place)
    for numbers, fault in ((mute, "gives no text"), (nonsense(texts), "reads as no language")):
        if numbers:
            yield Notice(FindingKind.FALSE_OCR, pages=tuple(numbers), details={"fault": fault})


def nonsense(texts: dict[int, str]) -> list[int]:
    """The keys of those texts that can be judged, and are in no language."""
    junk = [key for key, text in texts.items() if _is_junk(text)]
    samples = {key: words for key, text in texts.items() if (words := _sample(text))}
    if not samples:
        return junk
    found = fluency.per_letter(list(samples.values()), good_enough=_ODD)
    absurd = (
        key
        for (key, words), cost in zip(samples.items(), found, strict=True)
        if cost > _ABSURD or (cost > _ODD and _is_misshapen(words))
    )
    return sorted({*junk, *absurd})


def _is_junk(text: str) -> bool:
    """Signs in place of words leave the language models nothing to judge."""
    words = [word for word in text.split() if len(word) > 1]
    odd = filter(_ODD_SIGN.search, words)
    junk = sum(2 * sum(map(str.isalnum, word)) <= len(word) for word in odd)
    return junk >= max(_FEWEST_JUNK, _MOST_JUNK * len(words))


def _sample(text: str) -> list[str]:
    """Words from all over the page, or none if it cannot be judged by them."""
    # A layer whose letters are narrower than the scan's has a gap after each.
    text = _SPELT_OUT.sub(lambda run: run[0].replace(" ", ""), text)
    words = fluency.words(_SPACE_AMONG_IDEOGRAPHS.sub("", text))
    size = sum(map(len, words))
    words = words[:: max(size // _SAMPLE, 1)]
    if size < _LEAST_IN_WORDS * len("".join(text.split())):
        return []
    if fluency.length(words) < _FEWEST_LETTERS or _share(_RARE_LETTER.search, words) > _MOST_RARE:
        return []
    return words


def _is_misshapen(words: list[str]) -> bool:
    """By either measure, or by a part of each."""
    ragged, crumbs = _share(_RAGGED.search, words), _share(_CRUMB.fullmatch, words)
    return ragged / _MOST_RAGGED + crumbs / _MOST_CRUMBS > 1


def _share(test: Callable[[str], object], words: list[str]) -> float:
    return sum(bool(test(word)) for word in words) / len(words)
