"""Detect East Asian text in a legacy code page, in a simple font that declares WinAnsi.

Viewers on East Asian systems show such text, although its font is not embedded. The evidence is
that the strings decode to common characters. Fewer are needed if the font's name is a known East
Asian one, or is itself written in the code page.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

# The share of the distinct non-ASCII codes that must be common characters.
_COMMON_IF_NAMED, _COMMON_OTHERWISE = 0.7, 0.95
# How many common characters an unknown font needs: in general, and if its name is in the code page.
_FEWEST_WITHOUT_A_NAME, _FEWEST_IF_NAME_DECODES = 8, 2
# The share of non-ASCII codes that must be next to another. Accented letters mostly stand alone.
_TWO_IN_A_ROW = 0.8
# Microsoft Word also sets Latin text in these fonts: a symbol or two, or an accented letter.
_LATIN = re.compile("[‘’“”•–—…™€£¥§©®°±²³µ·¼½¾×]{1,2}|(?<=[A-Za-z])[À-ÿ]|[À-ÿ](?=[A-Za-z])")
_BEYOND_ASCII = re.compile("[^\0-\x7f]+")


class CodePage(NamedTuple):
    codec: str
    leads: bytes  # a pattern for the first byte of a two-byte code
    common: bytes  # a pattern for the codes of punctuation and common (level 1) characters
    names: str  # parts of the names of fonts that use it

    @property
    def splitter(self) -> re.Pattern[bytes]:
        return re.compile(b"%b.|." % self.leads, re.S)

    def is_named_in(self, font_name: bytes) -> bool:
        spellings = (part.encode(c) for part in self.names.split() for c in (self.codec, "utf-8"))
        bare = font_name.translate(None, b" -").lower()
        return any(spelling.lower() in bare for spelling in spellings)

    def decodes_name(self, font_name: bytes) -> bool:
        wide = [code for code in self.splitter.findall(font_name) if not code.isascii()]
        return len(wide) > 1 and all(len(code) > 1 and self._is_common(code) for code in wide)

    def decodes(self, strings: list[bytes], is_named: bool, fewest: int) -> bool:
        codes = [code for string in strings for code in self.splitter.findall(string)]
        wide = {code for code in codes if not code.isascii()}
        common = set(filter(self._is_common, wide))
        if is_named:
            return bool(wide) and len(common) >= _COMMON_IF_NAMED * len(wide)
        is_wide = [False, *(code in wide for code in codes), False]
        triples = zip(is_wide, is_wide[1:], is_wide[2:], strict=False)
        in_rows = sum(own and (before or after) for before, own, after in triples)
        # Cyrillic and Greek capitals have the one-byte codes of katakana, so only pairs count.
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


# Korean is tried first: any Korean text decodes as common Chinese, but the reverse is rare.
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
        fewest = _FEWEST_IF_NAME_DECODES if page.decodes_name(font_name) else _FEWEST_WITHOUT_A_NAME
        if page.decodes(shown, is_named, fewest):
            return page
    return None
