"""Pages of random words in the families that the word reader never learnt from, with no map."""

import random
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from detofu._scripts.registry import Script
from detofu._values.words import NASTALIQ
from tests.builders.shaping import FIRST_KEY, Mark, ShapingFace, typeset
from training.words.faces import Face, GraphiteFace, faces
from training.words.vocabulary import LANGUAGES, Language, frequencies, listed_words

_TAGS = "ar fa he hi bn ta te th bo gu pa or kn ml si km my lo am hy ka".split()
_WORDS_PER_LINE = 8


class WordPage(NamedTuple):
    name: str  # its language's tag, or NASTALIQ
    script: Script
    is_plain: bool  # its face is the regular one of its family
    words: list[str]
    pdf: bytes

    def respelt(self, word: str) -> str:
        """One spelling for all those that are drawn alike."""
        return self.script.text(self.script.labels(word))


class _GraphiteShapingFace(ShapingFace):
    def __init__(self, face: Face) -> None:
        super().__init__(face.path)
        self._face = face

    def line(self, text: str) -> list[Mark]:
        marks, pen = [], 0.0
        for glyph, x, y, advance in self._face.shape(text, True, {}):
            marks.append(Mark(chr(FIRST_KEY + glyph), pen + x, y, ""))
            pen += advance
        return marks


def word_pages(work: Path, count: int, seed: int = 0, names: float = 0) -> Iterator[WordPage]:
    """A page of `count` words for each held-out face of each language.

    The share `names` of them is spliced from two words, so that the language tables lack them.
    """
    by_tag = {language.tag: language for language in LANGUAGES}
    held_out = [face for face in faces(work) if face.held_out]
    for name in (*_TAGS, NASTALIQ):
        language = by_tag["ur" if name == NASTALIQ else name]
        shares = _shares(language, work)
        for face in held_out:
            if face.style == (name if name == NASTALIQ else language.script.code):
                chance = random.Random(f"{seed} {face.path.name}")
                words = _drawn(shares, face, count, chance)
                if names:
                    words = [
                        _name(w, words, chance) if chance.random() < names else w for w in words
                    ]
                is_plain = not re.search("Bold|Oblique|Italic|Thin|[37]00", face.path.name)
                yield WordPage(name, language.script, is_plain, words, _typeset(face, words))


def _shares(language: Language, work: Path) -> dict[str, float]:
    return frequencies(language, work) or dict.fromkeys(listed_words(language, work), 1.0)


def _drawn(shares: dict[str, float], face: Face, count: int, chance: random.Random) -> list[str]:
    usable = [word for word in shares if face.characters.issuperset(word)]
    drawn = chance.choices(usable, [shares[word] for word in usable], k=count)
    return [unicodedata.normalize("NFC", word) for word in drawn]


def _name(word: str, others: list[str], chance: random.Random) -> str:
    """Another word's beginning on this word's end, each cut before a letter."""
    head = chance.choice(others)
    first, second = (
        [at for at, c in enumerate(w) if at and c.isalpha()] or [0] for w in (head, word)
    )
    return head[: chance.choice(first)] + word[chance.choice(second) :]


def _typeset(face: Face, words: list[str]) -> bytes:
    is_graphite = isinstance(face, GraphiteFace)
    shaping = _GraphiteShapingFace(face) if is_graphite else ShapingFace(face.path)
    lines = (words[at : at + _WORDS_PER_LINE] for at in range(0, len(words), _WORDS_PER_LINE))
    return typeset(shaping, "\n".join(map(" ".join, lines)), size=4)
