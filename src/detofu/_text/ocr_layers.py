"""Find the pages that have a hidden OCR layer, and those where it is garbage.

Such a layer has no glyph shapes to check, so its text is judged by the language models alone.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from detofu._language import fluency
from detofu._pdf.handles import ParsedDocument
from detofu._text.page import PageText
from detofu._values import Decision, GlyphUse, Notice
from detofu._values.pages import OCR_PERCENT
from detofu.values import DOUBTFUL, UNREAD, FindingKind

_FEWEST_MARKS, _FEWEST_LETTERS, _SAMPLE = 16, 40, 600
_KINDS_OF_SPACE = 2  # a layer with no more distinct glyphs than this may be only spaces
_MOSTLY_HIDDEN, _MOSTLY_TEXTLESS = 0.5, 0.75  # shares of a page's marks, and of its hidden glyphs
_LEAST_IN_WORDS = 0.3  # the share of characters that must be in words for a page to be judged
# Nats for each letter. Prose costs about 2.4, a language without a model 3 to 4, and a cipher 5.
_SUSPECT_COST, _GARBAGE_COST = 3.3, 4.8
# Shares of the words. OCR in the wrong script gives very short words, and words that mix cases or
# digits. Rare letters show a language for which there is no model.
_MOST_MIXED, _MOST_FRAGMENTS, _MOST_RARE = 0.15, 0.6, 0.25
_SMALL, _CAPITAL = "a-zа-яα-ω", "A-ZА-ЯΑ-Ω"
_LETTER = f"[{_SMALL}{_CAPITAL}]"
# Patterns with wide ranges are slow to compile, so they are compiled only where they are used.
_MIXED = (
    rf"[{_SMALL}][{_CAPITAL}](?![{_SMALL}]{{2}})|[{_CAPITAL}]{{2}}[{_SMALL}]{{2}}"
    rf"|{_LETTER}[\d|$€£«»)\]]+{_LETTER}"
)
_FRAGMENT = rf"\W*{_LETTER}{{1,3}}\W*"
# Signs that do not occur in numbers, rules or dot leaders. OCR often gives "?" for a lost letter.
_ODD_SIGN = re.compile(r"[?!~^;\\#&@<>{}`']")
_MOST_JUNK, _FEWEST_JUNK = 0.45, 12  # of the words of two or more characters
_LETTER_SPACED = rf"(?<!\S)(?:{_LETTER} +){{3,}}{_LETTER}(?!\S)"
# Latin and Cyrillic letters that occur in languages without a model, but not in mojibake.
_RARE_LETTER = re.compile("[\u0180-\u0191\u0193-\u02af\u0300-\u036f\u0460-\u052f\u1e00-\u1eff]")
_SPACE_AMONG_IDEOGRAPHS = "(?<=[\u3000-\u9fff]) +(?=[\u3000-\u9fff])"


def at_ocr_confidence(parsed: ParsedDocument, decisions: list[Decision]) -> list[Decision]:
    """Lower the confidence of the glyphs that are shown only in an OCR layer."""
    lowered = list(decisions)
    for number in {n for p in parsed.pages for n in p.glyphs[p.ocr_percents > 0].tolist()}:
        if not parsed.glyphs[number].visible:
            confidence = min(decisions[number].confidence, OCR_PERCENT / 100)
            lowered[number] = replace(decisions[number], confidence=confidence)
    return lowered


def has_ocr_text(page: PageText) -> bool:
    glyphs = page.marks.glyphs[page.marks.ocr_percents > 0]
    return any(map(str.strip, page.spellings.texts[glyphs]))


def doubtful_ocr_words(page: PageText) -> list[str]:
    """The words that OCR itself was unsure of."""
    percents = page.marks.ocr_percents
    if not ((percents > 0) & (percents < OCR_PERCENT)).any():
        return []
    words, firsts = page.words, page.clusters.marks[page.clusters.starts]
    is_doubtful = (percents[firsts[words.starts]] > 0) & (words.confidences < DOUBTFUL)
    return [words.texts[word] for word in np.flatnonzero(is_doubtful).tolist()]


def ocr_layers(
    pages: list[PageText], glyphs: list[GlyphUse], decisions: list[Decision]
) -> list[Notice]:
    """Notices of the layers that are garbage, and one of all the others."""
    notices = list(_garbage_layers(pages, glyphs, decisions))
    garbage = {number for notice in notices for number in notice.pages}
    with_layers = {page.marks.number for page in pages if has_ocr_text(page)}
    if sound := tuple(sorted(with_layers - garbage)):
        notices.append(Notice(FindingKind.OCR_LAYER, pages=sound))
    return notices


def _garbage_layers(
    pages: list[PageText], glyphs: list[GlyphUse], decisions: list[Decision]
) -> Iterator[Notice]:
    """A notice for each kind of fault."""
    is_hidden = np.array([not glyph.visible for glyph in glyphs], bool)
    if not is_hidden.any():
        return
    has_no_text = np.array([decision.text.strip() in ("", UNREAD) for decision in decisions])
    textless, texts = [], {}
    for text_layer in pages:
        page = text_layer.marks
        hidden = page.glyphs[is_hidden[page.glyphs]]
        if len(hidden) < max(_FEWEST_MARKS, _MOSTLY_HIDDEN * len(page.glyphs)):
            continue
        is_textless = has_no_text[np.unique(hidden)]
        if (
            is_textless.mean() > _MOSTLY_TEXTLESS
            and len(is_textless) > _KINDS_OF_SPACE
            and not page.replacements
        ):
            textless.append(page.number)
        else:
            texts[page.number] = text_layer.plain()
    for numbers, fault in ((textless, "gives no text"), (nonsense(texts), "reads as no language")):
        if numbers:
            yield Notice(FindingKind.FALSE_OCR, pages=tuple(numbers), details={"fault": fault})


def nonsense(texts: dict[int, str]) -> list[int]:
    """The keys of the texts that are long enough to judge, and are in no language."""
    junk = [key for key, text in texts.items() if _is_junk(text)]
    samples = {key: words for key, text in texts.items() if (words := _sample(text))}
    if not samples:
        return junk
    found = fluency.per_letter(list(samples.values()), good_enough=_SUSPECT_COST)
    absurd = (
        key
        for (key, words), cost in zip(samples.items(), found, strict=True)
        if cost > _GARBAGE_COST or (cost > _SUSPECT_COST and _is_malformed(words))
    )
    return sorted({*junk, *absurd})


def _is_junk(text: str) -> bool:
    """Is it mostly stray signs? The language models would find no words in it to judge."""
    words = [word for word in text.split() if len(word) > 1]
    odd = filter(_ODD_SIGN.search, words)
    junk = sum(2 * sum(map(str.isalnum, word)) <= len(word) for word in odd)
    return junk >= max(_FEWEST_JUNK, _MOST_JUNK * len(words))


def _sample(text: str) -> list[str]:
    """Words from all over the page, or none if the language models cannot judge them."""
    # If a layer's letters are narrower than those of the scan, a gap follows each letter.
    text = re.sub(_LETTER_SPACED, lambda run: run[0].replace(" ", ""), text)
    words = fluency.words(re.sub(_SPACE_AMONG_IDEOGRAPHS, "", text))
    size = sum(map(len, words))
    words = words[:: max(size // _SAMPLE, 1)]
    if size < _LEAST_IN_WORDS * len("".join(text.split())):
        return []
    if fluency.length(words) < _FEWEST_LETTERS or _share(_RARE_LETTER.search, words) > _MOST_RARE:
        return []
    return words


def _is_malformed(words: list[str]) -> bool:
    """Are too many words mixed or very short? The two shares add up."""
    mixed = _share(re.compile(_MIXED).search, words)
    fragments = _share(re.compile(_FRAGMENT).fullmatch, words)
    return mixed / _MOST_MIXED + fragments / _MOST_FRAGMENTS > 1


def _share(test: Callable[[str], object], words: list[str]) -> float:
    return sum(bool(test(word)) for word in words) / len(words)
