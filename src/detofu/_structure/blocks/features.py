"""What the three models of this package share: a document's body type, and measures of a text.

The models are boosted trees, which `python -m training.layout.blocks` fits to generated pages. They
must be fitted again whenever a feature changes.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from detofu._classify.trees import BoostedTrees, load_trees
from detofu._io.batches import batches
from detofu._scripts.properties import width
from detofu._structure import cues
from detofu._structure.examples import Features, by_feature, concatenated
from detofu._structure.geometry import measures
from detofu._structure.text_lines import FontAndSize, TextLine, faces_of, usual_size
from detofu._values import Ints

_MOSTLY, _NEARLY_ALL = 0.5, 0.75
_FEWEST_PROPORTIONAL = 0.15  # with less than this share of other type, the body is monospaced
_WORD_LETTER = re.compile(r"[^\W\d_\U0001d400-\U0001d7ff]")
_SHORTEST_WORD = 4  # letters, unless they are Chinese, Japanese or Korean
_FULL_STOP = re.compile(r"[.。．।۔][\s\"'’”»」』)）\]\d]{0,3}$")
_CODE_SIGNS = "{}[]<>_\\/#$=;|&*@~`"
_CHARACTERS_AT_ONCE = 100_000


def model(name: str) -> BoostedTrees:
    return load_trees(Path(__file__).with_name("model") / f"{name}.onnx")


@dataclass(frozen=True)
class BodyType:
    """The type in which most of a document's prose is set."""

    size: float
    bold: bool
    monospaced: bool
    shares: dict[FontAndSize, float]  # how much of the text is in lines of each font and size

    @classmethod
    def of(cls, lines: Sequence[TextLine]) -> "BodyType":
        amounts: Counter[FontAndSize] = Counter()
        for line in lines:
            amounts[main_font([line])] += len(line.clusters)
        total = amounts.total()
        shares = {font: amount / total for font, amount in amounts.items()}
        bold = sum(share for (face, _), share in shares.items() if face.bold)
        proportional = sum(share for (face, _), share in shares.items() if not face.monospaced)
        is_monospaced = proportional < _FEWEST_PROPORTIONAL
        # A manual may have more code than prose.
        prose = [line for line in lines if is_monospaced or line.faces.monospaced < _MOSTLY]
        return cls(usual_size(prose), bold > _NEARLY_ALL, is_monospaced, shares)

    def measures(self, groups: Sequence[Sequence[TextLine]]) -> Features:
        """How the type of each group of lines compares with the body's."""
        faces = list(map(faces_of, groups))
        fonts = [(own.main, _font_size(lines)) for own, lines in zip(faces, groups, strict=True)]
        bold, italic, monospaced = measures(faces, "bold", "italic", "monospaced").T
        return {
            "size": np.array([size for _, size in fonts]) / self.size,
            "bold": bold * (not self.bold),
            "italic": italic,
            "monospaced": monospaced * (not self.monospaced),
            "font_share": np.array([self.shares.get(font, 0) for font in fonts]),
        }


def main_font(lines: Sequence[TextLine]) -> FontAndSize:
    """The typeface that sets most of some lines, and the size of the longest, to half a point."""
    return faces_of(lines).main, _font_size(lines)


def _font_size(lines: Sequence[TextLine]) -> float:
    longest = max(lines, key=lambda line: len(line.clusters)) if len(lines) > 1 else lines[0]
    return max(round(2 * longest.size), 1) / 2


def font_numbers(fonts: Iterable[FontAndSize]) -> Ints:
    """A number for each font, which is the same for equal ones."""
    numbers: dict[FontAndSize, int] = {}
    return np.array([numbers.setdefault(font, len(numbers)) for font in fonts], int)


def text_of(lines: Iterable[TextLine]) -> str:
    return " ".join([line.text for line in lines])


def wording(texts: Sequence[str]) -> Features:
    """What each text is made of, and how it begins and ends. No feature knows any vocabulary."""
    return make_up(texts) | by_feature(list(map(_ends, texts)))


def _ends(text: str) -> dict[str, float]:
    return {
        "starts_lower": text[0].islower(),
        "starts_upper": text[0].isupper(),
        "numbered": cues.is_numbered(text),
        "bullet": cues.has_plain_bullet(text),
        "section_depth": cues.section_depth(text),
        "caption": cues.is_caption_or_note(text),
        "footnote_mark": cues.has_footnote_mark(text),
        "contents": cues.is_contents_entry(text),
        "ends_sentence": cues.ends_sentence(text),
        "ends_stop": bool(_FULL_STOP.search(text[-5:])),
        "ends_colon": text[-1] in ":：",
        "ends_comma": text[-1] in ",，、،;；",
        "ends_digit": text[-1].isdigit(),
        "inner_colon": ": " in text or "：" in text[:-1],
    }


def make_up(texts: Sequence[str]) -> Features:
    """Each text's length, and the share that each class of character has of it, less its spaces."""
    counts = concatenated(list(map(_counts, batches(texts, len, _CHARACTERS_AT_ONCE))))
    length, inked = counts.pop("length"), np.maximum(counts.pop("inked"), 1)
    return {"length": length} | {name: count / inked for name, count in counts.items()}


def _counts(texts: list[str]) -> Features:
    # A line break, which counts for nothing, begins each text and ends the word before it.
    points = np.array(["\n".join(["", *texts])]).view(np.uint32)
    is_used = np.bincount(points) > 0
    table = np.array([_classes(chr(point)) for point in np.flatnonzero(is_used).tolist()], np.uint8)
    of_points = table.T.take((np.cumsum(is_used) - 1)[points], axis=1)
    starts = np.cumsum([0, *(len(text) + 1 for text in texts[:-1])])
    of_points[:, starts] = 0
    columns = dict(zip(_CharacterClasses._fields, of_points, strict=True))
    # A run is a character that is no letter, and the letters after it.
    is_letter = columns.pop("is_word_letter")
    runs = np.diff(np.flatnonzero(is_letter == 0), append=len(points))
    columns["in_words"] |= is_letter & np.repeat(runs > _SHORTEST_WORD, runs)
    return {name: np.add.reduceat(column, starts, dtype=int) for name, column in columns.items()}


class _CharacterClasses(NamedTuple):
    """What one character adds to each count."""

    length: int
    inked: bool
    letters: bool
    capitals: bool
    digits: bool
    mathematics: bool
    code_signs: bool
    in_words: bool  # even if it stands alone
    is_word_letter: bool


@cache
def _classes(char: str) -> _CharacterClasses:
    category = "Sm" if "\U0001d400" <= char <= "\U0001d7ff" else unicodedata.category(char)
    return _CharacterClasses(
        length=width(char),
        inked=category[0] != "Z",
        letters=category[0] in "LM",
        capitals=category == "Lu",
        digits=category[0] == "N",
        mathematics=category == "Sm",
        code_signs=char in _CODE_SIGNS,
        in_words="\u3040" <= char <= "\ud7a3",
        is_word_letter=bool(_WORD_LETTER.match(char)),
    )
