"""Names are bytes. The standard asks for UTF-8, but East Asian fonts' names are often older."""

import re

# A few bytes are valid in several encodings, and too few for statistics. But nearly every font's
# name holds one of its language's words for a typeface, and in a wrong encoding it holds none.
_TYPEFACE_WORDS = {
    "cp932": "明朝|ゴシック|ｺﾞｼｯｸ|書体|教科書|メイリオ|ヒラギノ",
    "gbk": "[体宋黑楷圆]|隶书|等线|方正|华文",
    "cp950": "[體宋黑楷圓]|隸書|華康|文鼎",
    "cp949": "체|고딕|명조|바탕|돋움|굴림|궁서",
}
# Failing that, it is taken for one of these if that gives a word.
_COMMONEST = ("gb2312", "shift_jis")
_EAST_ASIAN = re.compile("[\u3040-\u30ff\u4e00-\u9fff]{2}")


def legible(name: bytes) -> str:
    """Bytes that make no sense in any of these encodings are spelt as escapes."""
    if (text := _decoded(name, "utf-8")) or not name:
        return text
    for encoding, words in _TYPEFACE_WORDS.items():
        if re.search(words, text := _decoded(name, encoding)):
            return text
    for encoding in _COMMONEST:
        if _EAST_ASIAN.search(text := _decoded(name, encoding)):
            return text
    return name.decode("utf-8", "backslashreplace")


def _decoded(name: bytes, encoding: str) -> str:
    try:
        return name.decode(encoding)
    except UnicodeDecodeError:
        return ""
