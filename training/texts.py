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

# Each language's LibreOffice help, and its translation of the Debian Administrator's Handbook.
LANGUAGES = {
    "ja": ("ja", "ja-JP"), "zh-Hans": ("zh-cn", "zh-CN"), "zh-Hant": ("zh-tw", "zh-TW"),
    "ko": ("ko", "ko-KR"), "en": ("en-us", "en-US"), "ru": ("ru", "ru-RU"), "el": ("el", ""),
    **{tag: (tag, "") for tag in "cs de es fr hu it nl pl pt sv tr vi".split()},
    **dict.fromkeys("bg ca da fi id is lt lv mk nb ro sh sk sl uk".split(), ("", "")),
}  # fmt: skip
IDEOGRAPHIC = ("ja", "zh-Hans", "zh-Hant")

_ENGLISH = re.compile(r"\b(the|and|you|with|of|to the|is a)\b")
_BRACKETS = {
    "ja": "（） （） （） 「」 「」 『』 【】 〔〕 ［］ 〈〉 《》 ＜＞ “”",
    "zh": "（） （） 《》 “” “” 「」 【】 〔〕 ［］ ‘’ 〈〉",
    "": '() () () [] “” “” ‘’ «» "" „“ {}',
}
_STOPS = {
    "ja": "、、、、、、、、。。。。。・・，．：／〜？！…―",
    "zh": "，，，，，，，，。。。。、、、；：？！·…—",
    "": [", "] * 14
    + [". "] * 10
    + [": ", "; ", "-", "-", "-", " – ", " — ", " - ", "? ", "! ", "/"],
}
_NUMBERS = (
    "0 0 0 0 00 00 00 000 0000 0000 0.0 0.00 00.0 0,000 00,000 000,000 0,000,000 0,0 0,00 00% 0.0% "
    "(0) (00) 0. 0.0.0 00-00 00–00 00/00/0000 00:00 -0.0 −0.0 +0 $00 €00 [0] [00] 000-0000 =0 0×0"
).split()
_COUNTERS = {
    "ja": "年年月月日日円人件号条項回時分名個万千億",
    "zh": "年年月月日日元人个号条次时分万亿",
    "ko": "년년월일원명개호조회",
}


def text(language: str, work: Path) -> str:
    size = 2_500_000 if language in (*IDEOGRAPHIC, "ko") else 250_000
    paragraphs = [*dict.fromkeys(_paragraphs(language, work))]
    return " ".join(paragraphs)[:size] + " " + "".join(_made_up(language, size))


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
    family = language.partition("-")[0]
    frequencies = _frequencies(language)
    # Flattened a little: the sample cannot otherwise reach the rarer words.
    weights = list(accumulate(frequency**0.88 for frequency in frequencies.values()))
    brackets = _BRACKETS.get(family, _BRACKETS[""]).split()
    stops = _STOPS.get(family, _STOPS[""])
    spacing = 0.04 if language in IDEOGRAPHIC else 0.55 if language == "ko" else 1
    opening = True
    for word in chance.choices(list(frequencies), cum_weights=weights, k=count):
        style = chance.random()
        if style < 0.05:
            word = word.upper()
        elif style < 0.11:
            counted = family in _COUNTERS and chance.random() < 0.4
            word = chance.choice(_NUMBERS) + (chance.choice(_COUNTERS[family]) if counted else " ")
        elif style < 0.22 or opening:
            word = word.capitalize()
        if chance.random() < 0.03:
            word = word.join(chance.choice(brackets))
        stop = chance.choice(stops) if chance.random() < 0.12 else ""
        opening = stop == ". "
        yield word.strip(" ") + (stop or " " * (chance.random() < spacing or word[-1] == " "))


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
