"""What the three models of this package share: a document's body type, and measures of a text.

The models are boosted trees, which `python -m training.layout.blocks` fits to generated pages. They
must be fitted again whenever a feature changes.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from detofu._classify.trees import BoostedTrees, Features, load_trees
from detofu._scripts.properties import width
from detofu._structure import cues
from detofu._structure.typefaces import Typeface
from detofu._structure.upright import FontAndSize, TextLine, usual_size

Example = dict[str, float]
"""The value of each feature. NaN stands for one that cannot be measured."""

_MOSTLY, _NEARLY_ALL = 0.5, 0.75
_FEWEST_PROPORTIONAL = 0.15  # with less than this share of other type, the body is monospaced
_LONG_WORD = re.compile(r"[^\W\d_\U0001d400-\U0001d7ff]{4,}|[\u3040-\ud7a3]")
_FULL_STOP = re.compile(r"[.。．।۔][\s\"'’”»」』)）\]\d]{0,3}$")
_CODE_SIGNS = "{}[]<>_\\/#$=;|&*@~`"


def model(name: str) -> BoostedTrees:
    return load_trees(Path(__file__).with_name("model") / f"{name}.onnx")


def by_feature(examples: Sequence[Example]) -> Features:
    """The examples as one column for each feature. There must be at least one."""
    return {name: [example[name] for example in examples] for name in examples[0]}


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
        prose = [line for line in lines if is_monospaced or line.monospaced < _MOSTLY]
        return cls(usual_size(prose), bold > _NEARLY_ALL, is_monospaced, shares)

    def measures(self, lines: Sequence[TextLine]) -> Example:
        """How the type of some lines compares with the body's."""
        faces, font = _faces(lines), main_font(lines)
        total = faces.total()
        bold = sum(n for face, n in faces.items() if face.bold) / total
        monospaced = sum(n for face, n in faces.items() if face.monospaced) / total
        return {
            "size": font[1] / self.size,
            "bold": 0 if self.bold else bold,
            "italic": sum(n for face, n in faces.items() if face.italic) / total,
            "monospaced": 0 if self.monospaced else monospaced,
            "font_share": self.shares.get(font, 0),
        }


def main_font(lines: Sequence[TextLine]) -> FontAndSize:
    """The typeface that sets most of some lines, and the size of the longest, to half a point."""
    faces, longest = _faces(lines), max(lines, key=lambda line: len(line.clusters))
    return max(faces, key=faces.__getitem__), max(round(2 * longest.size), 1) / 2


def _faces(lines: Sequence[TextLine]) -> Counter[Typeface]:
    return sum((line.faces for line in lines[1:]), lines[0].faces)


def text_of(lines: Iterable[TextLine]) -> str:
    return " ".join(line.text for line in lines)


@lru_cache(maxsize=1024)
def wording(text: str) -> Example:
    """What a text is made of, and how it begins and ends. No feature depends on its vocabulary."""
    classes = Counter(map(_character_class, text))
    inked = max(len(text) - classes["space"], 1)
    return {
        "length": width(text),
        "letters": (classes["capital"] + classes["letter"]) / inked,
        "in_words": sum(map(len, _LONG_WORD.findall(text))) / inked,
        "capitals": classes["capital"] / inked,
        "digits": classes["digit"] / inked,
        "mathematics": classes["mathematics"] / inked,
        "code_signs": sum(map(text.count, _CODE_SIGNS)) / inked,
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


@cache
def _character_class(char: str) -> str:
    category = unicodedata.category(char)
    if category == "Sm" or "\U0001d400" <= char <= "\U0001d7ff":
        return "mathematics"
    if category == "Lu":
        return "capital"
    return {"L": "letter", "M": "letter", "N": "digit", "Z": "space"}.get(category[0], "other")


def prefixed(prefix: str, example: Example) -> Example:
    return {f"{prefix}_{name}": value for name, value in example.items()}
