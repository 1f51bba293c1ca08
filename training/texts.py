"""Running text in each language: manuals, and sentences made up from word frequencies."""

import random
import re
import zlib
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

import opencc
import wordfreq
from lxml import html

from training import sources
from training.report_style import Style

# Each language's LibreOffice help, and its translation of the Debian Administrator's Handbook.
LANGUAGES = {
    "ja": ("ja", "ja-JP"), "zh-Hans": ("zh-cn", "zh-CN"), "zh-Hant": ("zh-tw", "zh-TW"),
    "ko": ("ko", "ko-KR"), "en": ("en-us", "en-US"), "ru": ("ru", "ru-RU"), "el": ("el", ""),
    **{tag: (tag, "") for tag in "cs de es fr hu it nl pl pt sv tr vi".split()},
    **dict.fromkeys("bg ca da fi id is lt lv mk nb ro sh sk sl uk".split(), ("", "")),
}  # fmt: skip
IDEOGRAPHIC = ("ja", "zh-Hans", "zh-Hant")

_ENGLISH = re.compile(r"\b(the|and|you|with|of|to the|is a)\b")


def text(language: str, work: Path) -> str:
    size = 2_500_000 if language in (*IDEOGRAPHIC, "ko") else 250_000
    paragraphs = [*dict.fromkeys(_paragraphs(language, work))]
    return " ".join(paragraphs)[:size] + " " + re.sub(" +", " ", "".join(_made_up(language, size)))


def _paragraphs(language: str, work: Path) -> Iterator[str]:
    help_tag, handbook_tag = LANGUAGES[language]
    pages = []
    if handbook_tag:
        book = sources.debian("debian-handbook", work) / "usr/share/doc/debian-handbook/html"
        pages += sorted((book / handbook_tag).glob("*.html"))
    if help_tag:
        pages += sorted(sources.debian(f"libreoffice-help-{help_tag}", work).rglob("*.html"))
    for page in pages:
        for element in html.fromstring(page.read_bytes()).xpath("//p | //div[@class='para']"):
            paragraph = " ".join(element.text_content().split())
            untranslated = _ENGLISH.search(paragraph) or paragraph.isascii()
            if len(paragraph) > 12 and (language == "en" or not untranslated):
                yield paragraph


def _made_up(language: str, count: int) -> Iterator[str]:
    """Words at their true frequencies, with the capitals, numbers and marks of a report."""
    chance = random.Random(zlib.crc32(language.encode()))
    frequencies, style = _frequencies(language), Style.of(language.partition("-")[0])
    # Flattened a little: the sample cannot otherwise reach the rarer words.
    weights = list(accumulate(frequency**0.88 for frequency in frequencies.values()))
    spacing = 0.04 if language in IDEOGRAPHIC else 0.55 if language == "ko" else 1
    opening = True
    for word in chance.choices(list(frequencies), cum_weights=weights, k=count):
        word = style.dressed(word, opening, chance)
        stop = chance.choice(style.stops) if chance.random() < 0.12 else ""
        opening = stop == ". "
        yield word.rstrip(" ") + (stop or " " * (chance.random() < spacing or word[-1] == " "))


def _frequencies(language: str) -> dict[str, float]:
    listed = wordfreq.get_frequency_dict(language.partition("-")[0])
    words = [word for word in listed if not re.search(r"\d", word)][:150_000]
    spelt = "\n".join(words)
    if language == "zh-Hant":
        spelt = opencc.OpenCC("s2tw").convert(spelt)
    # The lists are case-folded, and have one kind of apostrophe.
    spelt = re.sub(r"(?<=\w)σ\b", "ς", spelt)
    frequencies = dict(zip(spelt.split("\n"), map(listed.__getitem__, words), strict=True))
    return frequencies | {w.replace("'", "’"): f for w, f in frequencies.items() if "'" in w}
