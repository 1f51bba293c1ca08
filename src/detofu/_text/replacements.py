"""Decide which /ActualText to believe. It replaces the marks in it (ISO 32000-1, 14.9.4)."""

import re
from dataclasses import replace

from detofu._scripts.properties import is_read_by_words
from detofu._text.spellings import Spellings
from detofu._values import NO_TEXT, ActualText, PageMarks, Span
from detofu.values import UNREAD

CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ufeff]")
_MEANINGLESS = re.compile(r"[\ufffd\ue000-\uf8ff]")


def credible(marks: PageMarks, spellings: Spellings) -> list[Span]:
    """A span for each /ActualText that is neither meaningless nor a copy of a false map."""
    spans: list[Span] = []
    for replacement in marks.replacements:
        text = CONTROLS.sub("", replacement.text)
        only_controls = bool(replacement.text) and not text
        false = _MEANINGLESS.search(text) or repeats_garbage(replacement, marks, spellings)
        rows = tuple(range(replacement.start, replacement.end))
        if text == NO_TEXT and spans:  # a repair writes this to extend the previous span
            spans[-1] = replace(spans[-1], marks=spans[-1].marks + rows)
        elif not only_controls and not false and not _hides_number(replacement, marks, spellings):
            spans.append(Span(rows, re.sub(r"[\t\n]", " ", text), confidence=1))
    return spans


def _hides_number(replacement: ActualText, marks: PageMarks, spellings: Spellings) -> bool:
    """Is it empty over digits? Listings do that to keep their line numbers from being copied."""
    glyphs = marks.glyphs[replacement.start : replacement.end]
    return not replacement.text and "".join(spellings.texts[glyphs]).isdecimal()


def repeats_garbage(replacement: ActualText, marks: PageMarks, spellings: Spellings) -> bool:
    """Does the /ActualText only repeat what a false map says of its glyphs?"""
    if replacement.is_correction:
        return False
    glyphs = marks.glyphs[replacement.start : replacement.end]
    if UNREAD in replacement.text:
        unread = spellings.texts[glyphs] == UNREAD
        # A repair marks unread glyphs so.
        if unread.any() and (unread | spellings.kept[glyphs]).all():
            return False
    if replacement.refuted:
        return True
    if spellings.kept[glyphs].all() or not replacement.text:
        return False
    # LibreOffice maps a letter to just one of its pieces. The others have only their codes.
    if len(replacement.text) == 1 and is_read_by_words(replacement.text):
        says_nothing = [not CONTROLS.sub("", text) for text in spellings.given[glyphs]]
        if (spellings.kept[glyphs] | says_nothing).all():
            return False
    given, said = (
        CONTROLS.sub("", t) for t in ("".join(spellings.given[glyphs]), replacement.text)
    )
    return given.split() == said.split() or bool(_MEANINGLESS.search(said))
