"""Join a paragraph's lines: with a space, with nothing, or without the hyphen of a split word.

The first evidence is how the document spells the word elsewhere. The next is how often the document
hyphenates, and its language model. The same evidence decides the space at a line break in Korean.
"""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from itertools import chain, pairwise
from math import log

import numpy as np

from detofu._language.mixture import Mixture
from detofu._scripts.properties import is_ideographic, is_unspaced, script
from detofu._structure.text_lines import TextLine
from detofu._text.page import PageText
from detofu._text.styles import StyledText

_SAMPLED_LINES = 200  # so many lines are enough to tell the languages of a document

_SOFT_HYPHEN = "\u00ad"
_ANY_SOFT_HYPHEN, _FINAL_SOFT_HYPHEN = re.compile(_SOFT_HYPHEN), re.compile(f"{_SOFT_HYPHEN}$")
_HYPHENS = "-‐‑−"
_WORD = re.compile(r"[^\W\d_]+(?:[-‐‑][^\W\d_]+)*")
_SPLIT = re.compile(r"[^\W\d_]+[-‐‑−\u00ad] *\n *[^\W\d_]+")
_INNER_HYPHEN = re.compile("[a-zß-ÿα-ωа-я][-‐‑−][a-zß-ÿα-ωа-я]")
_LAST_WORD = re.compile(r"[^\W\d_]+$")
_OPEN_ADDRESS = re.compile(r"(?:://|www\.)[!-~]*[-/_=?&#]$|https?:/?/?$|www\.$")
_DOT_IN_ADDRESS = re.compile(r"(?:://|www\.|\w@)[!-~]*(?<=[.@])\n[a-z\d]")
_CLOSE_DASH = re.compile(r"\S[—–/]$")
_AFTER_SUSPENDED_HYPHEN = {"and", "or", "und", "oder", "bzw", "och", "og", "и", "или"}
_FULL_LINE = 20  # ems
_STEM = 3  # letters after a split that show which word it is
_ALWAYS_HYPHENATED = {"two", "three", "five", "self", "well", "half"}

# In nats.
_KNOWN_WORD = 3.0  # the bonus for each half that the document also uses as a word
_COMPOUND = 1.5  # the margin by which two words must be likelier than one


class LineJoiner:
    """Joins the lines of paragraphs. `pages` and `lines` are those of the whole document."""

    def __init__(
        self, pages: Sequence[PageText], lines: Sequence[TextLine], languages: tuple[str, ...]
    ) -> None:
        self._pages, self._lines, self._hints = pages, lines, languages

    def join(self, lines: Sequence[TextLine]) -> StyledText:
        parts = []
        for line, below in pairwise(lines):
            text = self._ending(line, below)  # This may drop a hyphen, or add a space.
            parts.append(line.styled.respelt(text))
        whole = StyledText.join([*parts, lines[-1].styled]) if parts else lines[0].styled
        if _SOFT_HYPHEN not in whole.text:
            return whole
        return whole.sub(_FINAL_SOFT_HYPHEN, "-").sub(_ANY_SOFT_HYPHEN, "")

    def _ending(self, line: TextLine, below: TextLine) -> str:
        """The text of a line, ready for the next line to be appended."""
        text, following = line.text, below.text
        last, first = text[-1], following[0]
        if last == _SOFT_HYPHEN:
            text, last = f"{text[:-1]}-", "-"
        word = text[-200:].rpartition(" ")[2]
        if _OPEN_ADDRESS.search(word) or _DOT_IN_ADDRESS.search(f"{word}\n{first}"):
            return text
        if last in _HYPHENS and text[-2:-1].strip():
            return self._hyphenated(text, following, soft=line.text[-1] == _SOFT_HYPHEN)
        if is_ideographic(last) or is_ideographic(first) or _CLOSE_DASH.search(text[-2:]):
            return text
        if line.space_follows:
            return f"{text} "
        if is_unspaced(last) and is_unspaced(first):
            return text
        if (
            script(first) == "Hang"
            and last not in ".,:;?!"
            and self._splits_korean(text, following)
        ):
            return text
        return f"{text} "

    def _hyphenated(self, text: str, following: str, soft: bool) -> str:
        head, tail = _LAST_WORD.search(text[-40:-1]), _WORD.match(following)
        if following[0] in _HYPHENS:  # as Polish and Portuguese repeat it
            return text[:-1]
        if not head or not tail:
            return text
        if self._is_split(head[0], re.split(f"[{_HYPHENS}]", tail[0])[0], soft):
            return text[:-1]
        return f"{text} " if tail[0] in _AFTER_SUSPENDED_HYPHEN else text

    def _is_split(self, head: str, tail: str, soft: bool) -> bool:
        """Are `head` and `tail` the halves of one word, and not of a hyphenated compound?"""
        changes_case = tail[0].isupper() != head.isupper() and (len(head) > 1 or tail[0].isupper())
        changes_case |= len(tail) > 1 and tail.istitle()  # as in "EU-Kommission"
        head, tail = head.lower(), tail.lower()
        if f"{head}-{tail}" in self._compounds:
            return False
        if self._begins_a_word(head + (tail if changes_case else tail[:_STEM])):
            return True
        if changes_case or tail in _AFTER_SUSPENDED_HYPHEN or len(head) == 1:
            return False
        if soft:
            return True
        if head in _ALWAYS_HYPHENATED and len(tail) > _STEM:
            return False
        one, two = self._language_model.log_probabilities([f" {head}{tail} ", f" {head} {tail} "])
        known = self._is_word(head) + self._is_word(tail)
        return bool(self._compound_odds + two - one + _KNOWN_WORD * known < _COMPOUND)

    @cached_property
    def _text(self) -> str:
        spelt = (page.spell(np.arange(len(page.clusters))) for page in self._pages)
        return "\n".join(chain.from_iterable(spelt))

    @cached_property
    def _language_model(self) -> Mixture:
        sample = self._lines[:: len(self._lines) // _SAMPLED_LINES + 1]
        return Mixture.fit([line.text for line in sample], self._hints)

    @cached_property
    def _compound_odds(self) -> float:
        """The log odds that a hyphen at a line's end is a compound's, and not a split word's."""
        per_word = len(_INNER_HYPHEN.findall(self._text)) / len(self._text.split())
        by_chance = per_word * len(self._lines)
        splits = max(len(_SPLIT.findall(self._text)) - by_chance, 0)
        return log((by_chance + 1 / 2) / (splits + 1))

    def _splits_korean(self, text: str, following: str) -> bool:
        """Does the line end inside a word? Korean may break at any syllable."""
        if self._shows_spaces:
            return True
        head, tail = text.split()[-1][-2:], following.split()[0][:2]
        for inner in (head + tail, head[-1] + tail, head + tail[0]):
            at = len(head) if inner.startswith(head) else 1
            whole, apart = (self._text.count(f"{inner[:at]}{gap}{inner[at:]}") for gap in ("", " "))
            if whole != apart:
                return whole > apart
        one, two = self._language_model.log_probabilities(
            [f"{text[-4:]}{gap}{following[:4]}" for gap in ("", " ")]
        )
        return bool(one > two)

    @cached_property
    def _shows_spaces(self) -> bool:
        """Does the producer draw the space at which it breaks a line of Korean?"""
        ends = [
            n.space_follows
            for n in self._lines
            if n.width > _FULL_LINE * n.size and "가" <= n.text[-1] <= "힣"
        ]
        return sum(ends) > len(ends) / 5

    @cached_property
    def _vocabulary(self) -> set[str]:
        words = _WORD.findall(_SPLIT.sub(" ", self._text).lower())
        return {re.sub(f"[{_HYPHENS}]", "-", word) for word in set(words)}

    @cached_property
    def _compounds(self) -> set[str]:
        return {"-".join(pair) for word in self._vocabulary for pair in pairwise(word.split("-"))}

    @cached_property
    def _words(self) -> list[str]:
        return sorted({part for word in self._vocabulary for part in word.split("-")})

    def _next_word(self, start: str) -> str:
        """The document's first word, in alphabetical order, that is not before `start`."""
        at = bisect_left(self._words, start)
        return self._words[at] if at < len(self._words) else ""

    def _begins_a_word(self, start: str) -> bool:
        return self._next_word(start).startswith(start)

    def _is_word(self, word: str) -> bool:
        return self._next_word(word) == word
