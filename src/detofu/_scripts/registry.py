"""The scripts of `scripts.toml`, and the conversion between their text and their labels.

Labels are what the word reader gives: characters in the order in which they are drawn. In Hindi,
for example, the short i is typed after its consonant, but its label comes first.
"""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any, Literal

LATIN, ARABIC = "Latn", "Arab"

Rules = tuple[tuple[re.Pattern[str], str], ...]

_JOINERS = dict.fromkeys([0x200C, 0x200D])
_BASIC_PLANE = "".join(map(chr, range(0x10000)))


@dataclass(frozen=True)
class Stem:
    """The upright stroke that is a vowel sign after a letter, and completes a half form."""

    sign: str
    half: str
    letters: str


@dataclass(frozen=True, eq=False)
class Script:
    """One entry of `scripts.toml`, where the fields are explained."""

    code: str
    name: str
    looks_like: str
    right_to_left: bool
    whole_glyphs: bool
    letters: str
    digits: str
    punctuation: str
    points: str
    base: str
    stem: Stem | None
    private_use: dict[int, str | None]
    to_labels: Rules
    to_text: Rules
    to_variant: Rules
    from_variant: Rules
    homographs: list[list[str]]
    languages: dict[str, Rules]

    @cached_property
    def own(self) -> frozenset[str]:
        """The labels that are particular to this script."""
        return frozenset(self.letters + self.digits + self.punctuation)

    @cached_property
    def alphabet(self) -> str:
        """Every label that the script's words may have: its own, and Latin's."""
        own, common = (s.letters + s.digits + s.punctuation for s in (self, scripts()[LATIN]))
        return "".join(dict.fromkeys(own + common))

    def has_letters(self, labels: str) -> bool:
        return any(label in self.letters for label in labels)

    def labels(self, text: str) -> str:
        """The labels of `text`, in the direction in which the script runs."""
        return substituted(unicodedata.normalize("NFD", text), self.to_labels).translate(_JOINERS)

    def text(self, labels: str) -> str:
        """The inverse of `labels`: the characters as they are typed."""
        return _text(labels, self)

    def spelt_as(self, text: str, given: str) -> str:
        """`text`, with the spelling that `given` chose wherever several are drawn alike."""
        for spellings in self.homographs:
            if len(chosen := [spelling for spelling in spellings if spelling in given]) == 1:
                text = re.sub("|".join(spellings), chosen[0], text)
        return text

    def joined(self, parts: Iterable[str]) -> str:
        """The labels of consecutive glyphs, in which a half form and a stem make one letter."""
        labels = "".join(parts)
        return labels.replace(self.stem.half + self.stem.sign, "") if self.stem else labels

    def ways_to_draw(self, text: str) -> list[str]:
        """The labels that a glyph may have if its text is `text`.

        There are several, because neighbours matter: before a consonant, ra and a virama are drawn
        as a reph.
        """
        plain = unicodedata.normalize("NFKC", text.translate(self.private_use | _JOINERS))
        plain = plain.lstrip(" ") or plain  # NFKC turns a spacing sign into a space and a mark
        before, after = self.labels(plain + self.base), self.labels(self.base + plain)
        beside = before, after, substituted(after, self.to_variant)
        ways = [self.labels(plain), *(labels.replace(self.base, "", 1) for labels in beside)]
        # Some joiners and compatibility ligatures have a shape of their own, which NFKC would lose.
        exact = self.labels(text), self.labels(self.base + text).replace(self.base, "", 1)
        return list(dict.fromkeys([*ways, *filter(self.own.issuperset, exact)]))


@lru_cache(maxsize=1 << 14)
def _text(labels: str, script: Script) -> str:
    typed = substituted(script.joined([labels]), script.from_variant + script.to_text)
    return unicodedata.normalize("NFC", typed)


def substituted(text: str, rules: Rules) -> str:
    for pattern, replacement in rules:
        text = pattern.sub(replacement, text)
    return text


@cache
def scripts() -> dict[str, Script]:
    """Each entry, by its ISO 15924 code."""
    entries = _registry().items()
    return {code: _script(code, entry) for code, entry in entries if isinstance(entry, dict)}


@cache
def script_codes(group: Literal["unspaced", "read_by_glyph"]) -> frozenset[str]:
    return frozenset(_registry()[group])


@cache
def _registry() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("scripts.toml").read_text("utf-8"))


def _script(code: str, entry: dict[str, Any]) -> Script:
    def rules(pairs: list[list[str]]) -> Rules:
        classes = entry.get("classes", {})
        return tuple((re.compile(old.format(**classes)), new) for old, new in pairs)

    stem = entry.get("stem")
    return Script(
        code,
        entry["name"],
        entry.get("looks_like", entry["name"]),
        entry.get("right_to_left", False),
        entry.get("whole_glyphs", False),
        _members(entry["letters"]),
        _members(entry["digits"]),
        _members(entry["punctuation"]),
        _members(entry.get("points", "")),
        entry.get("base", ""),
        stem and Stem(stem["sign"], stem["half"], _members(stem["letters"])),
        dict(enumerate(entry.get("private_use", ""), entry.get("first_private_use", 0))),
        rules(entry["to_labels"]),
        rules(entry["to_text"]),
        rules(entry.get("to_variant", [])),
        rules(entry.get("from_variant", [])),
        entry.get("homographs", []),
        {tag: rules(pairs) for tag, pairs in entry.get("languages", {}).items()},
    )


def _members(character_class: str) -> str:
    """The assigned characters in a regular expression's class, in order of code point."""
    found = re.findall(f"[{character_class}]", _BASIC_PLANE) if character_class else []
    return "".join(char for char in found if unicodedata.category(char) != "Cn")
