"""Scripts whose glyphs are not characters: their text, and the labels of what it draws."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

LATIN = "Latn"

Rules = tuple[tuple[re.Pattern[str], str], ...]

_JOINERS = dict.fromkeys([0x200C, 0x200D])


@dataclass(frozen=True)
class Stem:
    """The upright stroke that is a vowel sign after a letter, and completes a half form."""

    sign: str
    half: str
    letters: str


@dataclass(frozen=True, eq=False)
class Script:
    """One entry of `scripts.toml`."""

    code: str
    name: str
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
    languages: dict[str, Rules]

    @cached_property
    def own(self) -> frozenset[str]:
        """The labels that it does not share with Latin."""
        return frozenset(self.letters + self.digits + self.punctuation)

    @cached_property
    def alphabet(self) -> str:
        """Every label that its words may have."""
        own, common = (s.letters + s.digits + s.punctuation for s in (self, scripts()[LATIN]))
        return "".join(dict.fromkeys(own + common))

    def labels(self, text: str) -> str:
        """What `text` draws, in the order in which the script runs."""
        return substituted(unicodedata.normalize("NFD", text), self.to_labels)

    def text(self, labels: str) -> str:
        """The inverse of `labels`: the characters as they are typed."""
        return _text(labels, self)

    def joined(self, parts: Iterable[str]) -> str:
        """The labels that some glyphs show together."""
        labels = "".join(parts)
        return labels.replace(self.stem.half + self.stem.sign, "") if self.stem else labels

    def ways_to_draw(self, text: str) -> list[str]:
        """The labels that one glyph may have if `text` is true of it.

        They depend on its neighbours: ra and a virama are a reph before a consonant.
        """
        plain = unicodedata.normalize("NFKC", text.translate(self.private_use | _JOINERS))
        plain = plain.lstrip(" ") or plain  # the spacing forms of signs begin with a space
        before, after = self.labels(plain + self.base), self.labels(self.base + plain)
        beside = before, after, substituted(after, self.to_variant)
        ways = [self.labels(plain), *(labels.replace(self.base, "", 1) for labels in beside)]
        return list(dict.fromkeys(ways))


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
    listed = tomllib.loads(Path(__file__).with_name("scripts.toml").read_text("utf-8"))
    return {code: _script(code, entry) for code, entry in listed.items()}


def _script(code: str, entry: dict[str, Any]) -> Script:
    def rules(pairs: list[list[str]]) -> Rules:
        classes = entry.get("classes", {})
        return tuple((re.compile(old.format(**classes)), new) for old, new in pairs)

    stem = entry.get("stem")
    return Script(
        code,
        entry["name"],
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
        {tag: rules(pairs) for tag, pairs in entry.get("languages", {}).items()},
    )


_CANDIDATES = "".join(map(chr, [*range(0x1000), *range(0x2000, 0x2100), *range(0xE000, 0xE010)]))


def _members(character_class: str) -> str:
    return "".join(re.findall(f"[{character_class}]", _CANDIDATES)) if character_class else ""
