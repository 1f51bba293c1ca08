"""Real text for generated pages, from the translations of the Debian Administrator's Handbook."""

import heapq
import inspect
import json
import re
import shlex
import textwrap
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

from training import sources


class Cues(NamedTuple):
    table: str
    figure: str
    total: str
    source: str
    page: str
    chapter: str
    unit: str


# Each language's folder in the handbook, its share of documents, and its cue words.
_LANGUAGES = {
    "en": ("en-US", 36, "Table|Figure|Total|Source|Page #|Chapter #|in thousands"),
    "de": ("de-DE", 6, "Tabelle|Abbildung|Summe|Quelle|Seite #|Kapitel #|in Tausend Euro"),
    "fr": ("fr-FR", 5, "Tableau|Figure|Total|Source|Page #|Chapitre #|en milliers d’euros"),
    "es": ("es-ES", 5, "Cuadro|Figura|Total|Fuente|Página #|Capítulo #|en miles de euros"),
    "it": ("it-IT", 2, "Tabella|Figura|Totale|Fonte|Pagina #|Capitolo #|in migliaia di euro"),
    "pt": ("pt-BR", 3, "Tabela|Figura|Total|Fonte|Página #|Capítulo #|em milhares de reais"),
    "nb": ("nb-NO", 2, "Tabell|Figur|Sum|Kilde|Side #|Kapittel #|i tusen kroner"),
    "id": ("id-ID", 2, "Tabel|Gambar|Jumlah|Sumber|Halaman #|Bab #|dalam jutaan rupiah"),
    "tr": ("tr-TR", 1, "Tablo|Şekil|Toplam|Kaynak|Sayfa #|Bölüm #|bin TL"),
    "vi": ("vi-VN", 1, "Bảng|Hình|Tổng cộng|Nguồn|Trang #|Chương #|Đơn vị: triệu đồng"),
    "ru": ("ru-RU", 6, "Таблица|Рисунок|Итого|Источник|Стр. #|Глава #|тыс. руб."),
    "ja": ("ja-JP", 14, "表|図|合計|出典|#ページ|第#章|単位：百万円"),
    "zh": ("zh-CN", 10, "表|图|合计|资料来源|第 # 页|第#章|单位：万元"),
    "ko": ("ko-KR", 4, "표|그림|합계|자료|#쪽|제#장|단위: 백만원"),
    "ar": ("ar-MA", 5, "جدول|شكل|المجموع|المصدر|صفحة #|الفصل #|بآلاف الدنانير"),
    "fa": ("fa-IR", 2, "جدول|شکل|جمع|منبع|صفحه #|فصل #|میلیون ریال"),
}
SHARES = {language: share for language, (_, share, _) in _LANGUAGES.items()}
UNSPACED = ("ja", "zh")
RIGHT_TO_LEFT = ("ar", "fa")
_OTHER_SCRIPTS = (*UNSPACED, *RIGHT_TO_LEFT, "ko", "ru")
_SENTENCE_END = re.compile(r"(?<=[.!?؟])\s+|(?<=[。！？])")
_PUNCTUATION = re.compile(r"[^\w\s\u200c’'-]|\d|_")


@dataclass
class Corpus:
    language: str
    paragraphs: list[str]
    titles: list[str]
    listings: list[str]

    def __post_init__(self) -> None:
        self.cues = Cues(*_LANGUAGES[self.language][2].split("|"))
        self.space = "" if self.language in UNSPACED else " "
        self.sentences = [
            sentence
            for paragraph in self.paragraphs
            for sentence in _SENTENCE_END.split(paragraph)
            if 12 < len(sentence) < 240
            and (self.language not in _OTHER_SCRIPTS or not sentence.isascii())
        ]

    def prose(self, chance: Random, sentences: int) -> str:
        start = chance.randrange(max(1, len(self.sentences) - sentences))
        return self.space.join(self.sentences[start : start + sentences]).strip()

    def phrase(self, chance: Random, fewest: int = 1, most: int = 3) -> str:
        """Some consecutive words with a capital, such as a cell or a label holds."""
        count = chance.randint(fewest, most)
        while True:
            text = _PUNCTUATION.sub("", self.prose(chance, 1 + count // 8))
            if not self.space:
                text = re.sub(r"[\x00-\x7f]", "", text)
            words = text.split() if self.space else re.findall("..", text)
            start = chance.randrange(max(1, len(words) - count))
            words = words[start : start + count]
            while self.space and len(words) > 1 and len(words[-1]) < 4 and words[-1].isascii():
                words.pop()  # a label seldom ends in "of" or "the"
            phrase = self.space.join(words).strip("-' ")
            if len(phrase) >= (4 if self.space and self.language != "ko" else 2):
                return phrase[0].upper() + phrase[1:]


@cache
def corpus(language: str, work: Path) -> Corpus:
    path = work / "layout-text" / f"{language}.json"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(_extract(language, work)))
    return Corpus(language, **json.loads(path.read_text()))


def _extract(language: str, work: Path) -> dict[str, list[str]]:
    from lxml import html  # only the training extra has it, and the tests bring their own text

    book = sources.debian("debian-handbook", work) / "usr/share/doc/debian-handbook/html"
    paragraphs, titles, listings = [], [], []
    for page in sorted((book / _LANGUAGES[language][0]).glob("*.html")):
        tree = html.fromstring(page.read_bytes())
        paragraphs += [e.text_content() for e in tree.xpath("//div[@class='para'][not(div)]")]
        for heading in tree.xpath("//h2 | //h3 | //h4"):
            titles.append(re.sub(r"^\s*[A-Z\d]+[.\d]+\s", "", heading.text_content()))
        listings += [element.text_content() for element in tree.xpath("//pre")]
    paragraphs, titles = ([" ".join(t.split()) for t in ts] for ts in (paragraphs, titles))
    if language != "en":
        english = corpus("en", work)
        untranslated = {*english.titles}
        titles = [title for title in titles if title not in untranslated]
        paragraphs = [p for p in paragraphs if not re.search(r"\b([Tt]he|and|with|you|is)\b", p)]
    for module in (heapq, shlex, textwrap):
        listings += inspect.getsource(module).split("\n\n")
    return {
        "paragraphs": [p for p in paragraphs if len(p) > 40 and "://" not in p],
        "titles": [title for title in titles if title],
        "listings": [text.expandtabs(4) for text in listings if text.isascii() and text.strip()],
    }
