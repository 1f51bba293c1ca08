"""East Asian text in its legacy code page, which a simple font may pass off as Latin letters."""

import re
from collections.abc import Iterable
from typing import NamedTuple

# Shares of the distinct characters that must be in everyday use.
_COMMON_IF_NAMED, _COMMON_OTHERWISE = 0.7, 0.95
_FEWEST_WITHOUT_A_NAME, _FEWEST_IF_SPELT = 8, 2  # the latter if its name is in the code page
_TWO_IN_A_ROW = 0.8  # a share of the wide characters; Latin letters with accents mostly stand alone
# Word sets Latin text in East Asian fonts too: a sign or two, or an accented letter in a word.
_LATIN = re.compile("[‘’“”•–—…™€£¥§©®°±²³µ·¼½¾×]{1,2}|(?<=[A-Za-z])[À-ÿ]|[À-ÿ](?=[A-Za-z])")
_BEYOND_ASCII = re.compile("[^\0-\x7f]+")


class CodePage(NamedTuple):
    codec: str
    leads: bytes  # a class of the bytes that begin a code of two
    common: bytes  # a pattern for the codes of punctuation and of the first level of characters
    names: str  # parts of the names of fonts that use it

    @property
    def splitter(self) -> re.Pattern[bytes]:
        return re.compile(b"%b.|." % self.leads, re.S)

    def is_named_in(self, font_name: bytes) -> bool:
        spellings = (part.encode(c) for part in self.names.split() for c in (self.codec, "utf-8"))
        bare = font_name.translate(None, b" -").lower()
        return any(spelling.lower() in bare for spelling in spellings)

    def spells_name(self, font_name: bytes) -> bool:
        wide = [code for code in self.splitter.findall(font_name) if not code.isascii()]
        return len(wide) > 1 and all(len(code) > 1 and self._is_common(code) for code in wide)

    def spells(self, strings: list[bytes], is_named: bool, fewest: int) -> bool:
        codes = [code for string in strings for code in self.splitter.findall(string)]
        wide = {code for code in codes if not code.isascii()}
        common = set(filter(self._is_common, wide))
        if is_named:
            return bool(wide) and len(common) >= _COMMON_IF_NAMED * len(wide)
        is_wide = [False, *(code in wide for code in codes), False]
        triples = zip(is_wide, is_wide[1:], is_wide[2:], strict=False)
        in_rows = sum(own and (before or after) for before, own, after in triples)
        # Any capitals of Cyrillic or Greek pass for half-width katakana.
        pairs = sum(len(code) > 1 for code in common)
        enough = pairs >= fewest and len(common) >= _COMMON_OTHERWISE * len(wide)
        return enough and in_rows >= _TWO_IN_A_ROW * sum(is_wide)

    def _is_common(self, code: bytes) -> bool:
        return bool(re.fullmatch(self.common, code, re.S) and self.text(code))

    def text(self, code: bytes) -> str:
        try:
            return code.decode(self.codec)
        except UnicodeDecodeError:
            return ""


# Korean comes first: its syllables all pass for Chinese, but much Chinese does not for Korean.
_CODE_PAGES = (
    CodePage(
        "cp949",
        rb"[\x81-\xfe]",
        rb"[\xa1-\xa3\xb0-\xc8][\xa1-\xfe]",
        "바탕 굴림 돋움 궁서 명조 고딕 Batang Gulim Dotum Gungsuh Malgun",
    ),
    CodePage(
        "gbk",
        rb"[\x81-\xfe]",
        rb"[\xa1-\xa3\xb0-\xd7][\xa1-\xfe]",
        "宋体 黑体 楷体 仿宋 新宋 隶书 幼圆 雅黑 等线 华文 方正 "
        "SimSun SimHei KaiTi FangSong YaHei LiSu YouYuan DengXian GB2312 GBK "
        "STSong STZhongsong STHeiti STXihei",
    ),
    CodePage(
        "cp950",
        rb"[\x81-\xfe]",
        rb"[\xa1-\xc6].",
        "明體 楷體 黑體 MingLiU DFKai JhengHei",
    ),
    CodePage(
        "cp932",
        rb"[\x81-\x9f\xe0-\xfc]",
        rb"[\x81-\x83\x87-\x98].|[\xa1-\xdf]",
        "明朝 ゴシック ｺﾞｼｯｸ メイリオ Mincho MSGothic MSPGothic MSUIGothic Meiryo "
        "YuGothic KakuGo MaruGothic Ryumin GothicBBB HeiseiMin",
    ),
)


def is_named(font_name: bytes) -> bool:
    return any(page.is_named_in(font_name) for page in _CODE_PAGES)


def _is_latin(string: bytes) -> bool:
    text = string.decode("cp1252", "replace")
    runs = _BEYOND_ASCII.finditer(text)
    return all((m := _LATIN.match(text, run.start())) and m.end() == run.end() for run in runs)


def find(font_name: bytes, strings: Iterable[bytes]) -> CodePage | None:
    """The code page that a font's strings are in, if any."""
    shown = list(strings)
    if all(map(_is_latin, shown)):
        return None
    named = [page for page in _CODE_PAGES if page.is_named_in(font_name)]
    tried = [*((page, True) for page in named), *((page, False) for page in _CODE_PAGES)]
    for page, is_named in tried:
        fewest = _FEWEST_IF_SPELT if page.spells_name(font_name) else _FEWEST_WITHOUT_A_NAME
        if page.spells(shown, is_named, fewest):
            return page
    return None
