"""What wording says about structure: captions, list markers, numbers, sentence ends and bold type.

Tables and blocks share these cues, so a language that is added here is known to both.
"""

import re
import unicodedata

from detofu._scripts.properties import is_unspaced
from detofu._structure.typefaces import FaceShares

_CJK_NUMERAL = "[一二三四五六七八九十百千〇零壹貳參肆伍陸柒捌玖拾]+"

# Captions and notes

_TABLE_WORDS = (
    "tab(?:le|leau|ell?[ae]?|l[ao])?|cuadro|bảng|табл(?:ица)?|πίνακας|جدول|טבלה|ตารางที่|表|표"
)
_FIGURE_WORDS = (
    "fig(?:ure|ura)?|abb(?:ildung)?|chart|exhibit|рис(?:унок)?|σχήμα|εικόνα|[図图圖]表?|写真|그림"
)
_ANY_WORDS = f"{_TABLE_WORDS}|{_FIGURE_WORDS}"
_CAPTION_NUMBER = r"\.?\s*(?:[A-Z]{0,3}[-–. ]?[\dⅠ-Ⅻ]+|(?<![A-Za-z])[IVX]+\b)"
_TABLE_LABEL = re.compile(rf"[<\[〈【(]?(?i:{_TABLE_WORDS}){_CAPTION_NUMBER}|第.{{1,3}}表")
_CAPTION_LABEL = re.compile(rf"[<\[〈【(]?(?i:{_ANY_WORDS}){_CAPTION_NUMBER}|第.{{1,3}}[表図]")
_CAPTION = re.compile(
    rf"(?:{_CAPTION_LABEL.pattern}|[<\[〈【(]?(?i:{_ANY_WORDS})\.?\s*(?<![A-Za-z])[A-Z])"
    r"(?:[-.–－‐]\d+)*(?:$|[.:：．>\]〉】)]|\s+(?![a-zа-яα-ωぁ-ん]))"
)
_SOURCE_NOTE = re.compile(
    r"(?i:sources?|notes?|quelle|fuente) ?[:：]|[(（]?(?:注|出典|出所|資料|资料来源|자료)"
)
_FOOTNOTE_MARK = re.compile(r"[(（\[]?(?:[\d*＊∗†‡§¶※⋆¹²³⁰-⁹]|注)")


def is_caption(text: str) -> bool:
    """Does the text begin as "Table 2. Orders" does, and not as "Table 2 shows that"?"""
    return bool(_CAPTION.match(text))


def has_table_label(text: str) -> bool:
    """Does the text begin with a label such as "Table 2", whatever follows?"""
    return bool(_TABLE_LABEL.match(text))


def is_caption_or_note(text: str) -> bool:
    """Does the text begin with "Figure 2", "Source:" or the like, as no row of a table does?"""
    return bool(_CAPTION_LABEL.match(text) or _SOURCE_NOTE.match(text))


def has_footnote_mark(text: str) -> bool:
    return bool(_FOOTNOTE_MARK.match(text))


# Lists

# Symbol fonts keep their bullets in the private use area.
_BULLET_SIGN = r"[•‣⁃∙■-◿★☆❏-❒❖➔-➿✓✔☐☑☒✅⬜♦・･ㅇ\ue000-\uf8ff]"
_DASH_OR_STAR = r"[-–—−*·－]"
_CIRCLED = "[①-⒛ⓐ-ⓩ❶-➓㈠-㈩㉠-㉻㊀-㊉]"
_LETTER = "[A-Za-zＡ-Ｚａ-ｚΑ-Ωα-ωа-яא-תء-يก-ฮक-ह]"
_SYLLABLE = "[ア-ン가나다라마바사아자차카타파하ㄱ-ㅎ]"
_ROMAN = "[ivx]{1,5}|[IVX]{1,5}|[Ⅰ-ⅻ]"
_SPELT_COUNT = rf"{_ROMAN}|στ|[α-ω]{{2,3}}(?=\))|{_LETTER}|{_SYLLABLE}|{_CJK_NUMERAL}"
_COUNT = rf"(?:\d{{1,3}}|{_SPELT_COUNT})"

BULLET = re.compile(
    rf"(?:({_BULLET_SIGN})(?!\1)|(?:{_DASH_OR_STAR}|o)(?=\s)|———(?!—))[\s\u200b]*(?=[^\s\u200b])"
)
_ENUMERATOR = re.compile(
    rf"""{_CIRCLED}
    | [(（\[［]\s?{_COUNT}\s?[)）\]］]  # (a)
    | {_COUNT}\s?(?:[)）]|[.．](?:\s|(?=[\u3000-\ud7a3А-Я][^.]|[A-Z][a-z])))  # a) and 1.
    | (?:\d{{1,2}}|{_CJK_NUMERAL})、(?!\d)  # 一、
    | \d{{1,2}}(?:\s?[-–]\s(?=[א-ۿ])|\.(?=[A-Z]))  # 1- before Hebrew or Arabic, and 1.TITLE
    | \d{{1,2}}(?:[.．]\d{{1,2}})+[.．]?\s(?![a-zа-яα-ω\d])  # 2.1
    | (?:\d{{1,2}}|{_CJK_NUMERAL}(?:の{_CJK_NUMERAL})*|{_SYLLABLE}(?<![가-힣]))
      \s+(?=[\u3000-\u9fff０-９（])  # a bare number before Japanese or Chinese
    """,
    re.VERBOSE,
)
_ARTICLE = re.compile(
    rf"[第제问問]\s?(?:\d+|{_CJK_NUMERAL})\s?"
    rf"(?:[条條章節节編部款項조장절问](?:[の의](?:\d+|{_CJK_NUMERAL}))*)?"
    r"(?:\s|\((?=[가-힣])|（(?=.{1,20}）$))|※"
)
# Among figures, (120) is a negative amount and △ is a minus, so neither is a marker there.
_CELL_COUNT = rf"(?:\d{{1,2}}|[^\W\d_]|{_SPELT_COUNT})"
_CELL_MARKER = re.compile(
    rf"(?![△▲]){_BULLET_SIGN}|{_DASH_OR_STAR}|{_CIRCLED}|※\d*|\ufffd"
    rf"|[(（\[［]?{_CELL_COUNT}[)）\]］]|{_CELL_COUNT}[.．、]"
)
_CELL_ITEM = re.compile(rf"(?:{_CELL_MARKER.pattern})(?: +[^\d\s]|(?<![.．\-–—−－*\ufffd])[^\W\d])")


def is_item(text: str) -> bool:
    """Does a line of prose begin with a bullet or an item's number?"""
    return bool(BULLET.match(text) or _ENUMERATOR.match(text))


def is_marker(text: str) -> bool:
    """Is a piece of prose an item's bullet or number, and nothing more?"""
    is_short = len(text) <= len("10.10.") and " " not in text
    return is_short and is_item(f"{text} 一") and (not text[-1].isalpha() or len(text) == 1)


def is_item_in_table(text: str) -> bool:
    """Like `is_item`, but words must follow the marker, since "- 12" and "2. 5" are figures."""
    return bool(_CELL_ITEM.match(text))


def is_marker_in_table(text: str) -> bool:
    """Like `is_marker`, but a bare number or letter is taken for the content of a cell."""
    return bool(_CELL_MARKER.fullmatch(text))


def has_plain_bullet(text: str) -> bool:
    """Does the text begin with a bullet other than a dash, which may also fall in a sentence?"""
    return bool(BULLET.match(text)) and text[0] not in "–—−"


def is_numbered(text: str) -> bool:
    """Does the text begin as a list item does, or as an article of a law?"""
    return is_item(text) or bool(_ARTICLE.match(text))


def are_consecutive_items(text: str, other: str) -> bool:
    """Do the texts begin with numbers of one form, such as (b) and (c), that are one apart?"""
    if not (this := _ENUMERATOR.match(text)) or not (that := _ENUMERATOR.match(other)):
        return False
    labels = this[0].strip(), that[0].strip()
    steps = [abs(ord(one) - ord(two)) for one, two in zip(*labels, strict=False) if one != two]
    return steps == [1] and len(labels[0]) == len(labels[1])


# Sections

_DIVISION = re.compile(
    r"(?i:chapter|chapitre|kapitel|capítulo|capitolo|part|section|article|artikel|artículo|appendix"
    r"|annex|anhang|глава|раздел|статья|κεφάλαιο|άρθρο|bab|bölüm|chương|الفصل|فصل) [\dA-Z]+\b"
    rf"|[第제]\s?(?:\d+|{_CJK_NUMERAL})\s?[編编部章節节편장절]"
)
_SECTION_NUMBER = re.compile(
    r"(?:[A-Z]?\d{1,2}|[A-Z](?=\.\d))((?:[.．-]\d{1,2})*)(?:[.．:]?\s|[.．、]?(?=[\u3000-\ud7a3]))"
)
_SUBDIVISION = re.compile(r"[第제]\s?\w{1,4}\s?(?:([節节절])|[条條조])")


def is_division(text: str) -> bool:
    """Does the text begin as "Chapter 2" or "Article 7" does?"""
    return bool(_DIVISION.match(text))


def is_bare_division(text: str) -> bool:
    """Is the text a label such as "Chapter 2", with no title after it?"""
    return bool(_DIVISION.fullmatch(text.rstrip(".:")))


def section_depth(text: str) -> int:
    """How deep the text's section number lies: 1 for "3" or "Chapter 3", 2 for "3.1", or else 0."""
    if number := _SECTION_NUMBER.match(text):
        return 1 + len(re.findall(r"\d+", number[1]))
    if part := _SUBDIVISION.match(text):
        return 2 if part[1] else 3
    return int(is_division(text))


# Numbers

_AMOUNT = r"[-+−–‐－±△▲<>≤≥~]? ?[$€£¥￥₩]? ?[-−]?[.,]?\d[\d.,，．' ]*+"
_UNIT = r"(?:[%％‰€$*†‡]*|[千万億]?[円人件元원명]|(?<= )[a-zµ°]{1,3})"
_RANGE_OR_ERROR = rf"(?: ?[±~〜–] ?{_AMOUNT}%?| ?[(（]{_AMOUNT}%?[)）])?"
_NUMBER = re.compile(rf"[*†]*[(（]?{_AMOUNT}{_RANGE_OR_ERROR}{_UNIT}[)）]?[*†‡]*")
_NO_VALUE = re.compile(r"[-–—―−－‐.…*†‡#]{1,5}|\(?(?:[nN][./]?[aA]\.?|X)\)?")
_CURRENCY = re.compile(r"[$€£¥￥₩△▲]")
_PAGE_NUMBER = re.compile(
    r"[-‐–—―−~●•·(\[<|]*(?:(?i:page|p\.|seite|стр\.?|página|pag\.)|第)?"
    r"(?:\d{1,4}|[ivx]{1,6}|[IVX]{2,6}|[一二三四五六七八九十〇]{1,4})[頁页쪽]?"
    r"(?:(?:/|of|von|de|di|из|sur|,?共)\d{1,4}[頁页]?)?[-‐–—―−~●•·)\]>|]*"
)


def is_number(text: str) -> bool:
    """Is the text one amount, perhaps with a sign, a currency, a unit or a margin of error?"""
    return bool(_NUMBER.fullmatch(text))


def is_value(text: str) -> bool:
    """Is the text a number, or a sign such as "n/a" that stands for a missing one?"""
    return is_number(text) or bool(_NO_VALUE.fullmatch(text))


def is_numeric(text: str) -> bool:
    """Is the text a value, or else at least half digits?"""
    return is_value(text) or 2 * sum(map(str.isdigit, text)) >= len(text.replace(" ", ""))


def is_currency(text: str) -> bool:
    """Is the text a currency sign, or the triangle that is a minus in Japanese accounts?"""
    return bool(_CURRENCY.fullmatch(text))


def is_page_number(text: str) -> bool:
    """Is the text a page number in any usual form, such as "- 7 -", "vii" or "Page 7 of 9"?"""
    bare = "".join(unicodedata.normalize("NFKC", text).split())
    return bool(_PAGE_NUMBER.fullmatch(bare)) or (len(text) == 1 and "Ⅰ" <= text <= "Ⅻ")


# Sentences and words

_SENTENCE_END = re.compile(r"[.!?:;。．！？：；।॥؟۔…][\s\"'’”»」』)）\]］>〉]*$")
# A line is unfinished after a comma, a split word, a Japanese particle, or a word such as "of".
_MID_SENTENCE = re.compile(
    r"(?:[,，、،のをにがは]|\w[-‐‑−\u00ad]|[^\W\d] (?:[a-zа-яα-ω]{2}|the|and|for))$"
)
_RUBY = re.compile("[ぁ-ヿㄅ-ㄯ﹅﹆•●◦○、]")  # kana, bopomofo and the dots of emphasis
_CJK_CHARACTER = re.compile(r"[\u3041-\u30ff\u3400-\u9fff\uac00-\ud7a3\uf900-\ufaff]")
LEADER_DOTS = ".·・．‥…"
LEADERS = re.compile(rf"(?:[{LEADER_DOTS}_]\s?){{4}}")
_PAGE_REFERENCE = re.compile(LEADERS.pattern + r"\s*\S{1,5}$")
_NEVER_FIRST = "を、。，．）」』】〉》！？：；ーぁぃぅぇぉっゃゅょァィゥェォッャュョ"  # on a line
_LONGEST_UNSPACED_WORD = 6  # clusters, in Thai and other scripts without spaces


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text[-8:]))


def runs_on(text: str, following: str) -> bool:
    """Does the wording show that one sentence goes through both texts?"""
    if text.endswith("。）") and "ぁ" <= following[0] <= "ん":  # an aside, and then a particle
        return True
    if ends_sentence(text) or is_numbered(following):
        return False
    in_lower_case = following[0].islower() and not following.startswith(("http", "www."))
    return in_lower_case or following[0] in _NEVER_FIRST or bool(_MID_SENTENCE.search(text[-5:]))


def is_contents_entry(text: str) -> bool:
    """Does the text end with leader dots and a page number?"""
    return bool(_PAGE_REFERENCE.search(text[-20:]))


def may_be_furigana(text: str) -> bool:
    """Is the text mostly kana? Other small print over a line is a label, and must not be lost."""
    return 2 * len(_RUBY.findall(text)) > len(text.replace(" ", ""))


def is_cjk_character(text: str) -> bool:
    """Is the text exactly one kana, Chinese character or Korean syllable?"""
    return bool(_CJK_CHARACTER.fullmatch(text))


def unbreakable_start(texts: list[str]) -> int:
    """How many of a word's first clusters must stand on one line."""
    if "".join(texts).isascii():
        return len(texts)
    for count, text in enumerate(texts[1:], 1):
        last = texts[count - 1][-1]
        if unicodedata.east_asian_width(last) == "W" and not "가" <= last <= "힣":
            if text[0] not in _NEVER_FIRST and unicodedata.category(last) != "Ps":
                return count
        elif is_unspaced(text[0]) and count >= _LONGEST_UNSPACED_WORD:
            return count
    return len(texts)


# Bold type

_NEARLY_ALL = 0.85


def is_bold(faces: FaceShares) -> bool:
    """Is nearly all of a text bold?"""
    return faces.bold > _NEARLY_ALL


def weights_differ(faces: FaceShares, others: FaceShares) -> bool:
    """Is one line bold, while the other has no bold at all? A run-in title leaves some bold."""
    lighter, bolder = sorted([faces.bold, others.bold])
    return lighter == 0 and bolder > _NEARLY_ALL
