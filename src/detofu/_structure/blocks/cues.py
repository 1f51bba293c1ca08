"""What the wording of a line says of its place: does it open an item, or close a sentence?"""

import re
import unicodedata

from detofu._scripts.properties import is_unspaced

_NUMERAL = "[一二三四五六七八九十百千〇零壹貳參肆伍陸柒捌玖拾]+"
_LETTER = "[A-Za-zＡ-Ｚａ-ｚΑ-Ωα-ωа-яא-תء-يก-ฮक-ह]"
_SYLLABLE = "[ア-ン가나다라마바사아자차카타파하ㄱ-ㅎ]"
_ROMAN = "[ivx]{1,5}|[IVX]{1,5}|[Ⅰ-ⅻ]"
_COUNT = rf"(?:\d{{1,3}}|{_ROMAN}|στ|[α-ω]{{2,3}}(?=\))|{_LETTER}|{_SYLLABLE}|{_NUMERAL})"

# Symbol fonts keep their bullets in the private use area.
BULLET = re.compile(
    r"(?:([•‣⁃∙■-◿★☆❏-❒❖➔-➿✓✔☐☑☒✅⬜♦・･ㅇ\ue000-\uf8ff])(?!\1)|[-–—−*·－o](?=\s)|———(?!—))"
    r"[\s\u200b]*(?=[^\s\u200b])"
)
_ENUMERATOR = re.compile(
    rf"""[①-⒛ⓐ-ⓩ❶-➓㈠-㈩㉠-㉻㊀-㊉]
    | [(（\[［]\s?{_COUNT}\s?[)）\]］]
    | {_COUNT}\s?(?:[)）]|[.．](?:\s|(?=[\u3000-\ud7a3А-Я][^.]|[A-Z][a-z])))
    | (?:\d{{1,2}}|{_NUMERAL})、(?!\d)
    | \d{{1,2}}(?:\s?[-–]\s(?=[א-ۿ])|\.(?=[A-Z]))
    | \d{{1,2}}(?:[.．]\d{{1,2}})+[.．]?\s(?![a-zа-яα-ω\d])
    | (?:\d{{1,2}}|{_NUMERAL}(?:の{_NUMERAL})*|{_SYLLABLE}(?<![가-힣]))\s+(?=[\u3000-\u9fff０-９（])
    """,
    re.VERBOSE,
)
_ARTICLE = re.compile(
    rf"[第제问問]\s?(?:\d+|{_NUMERAL})\s?(?:[条條章節节編部款項조장절問](?:[の의](?:\d+|{_NUMERAL}))*)?"
    r"(?:\s|\((?=[가-힣])|（(?=.{1,20}）$))|※"
)
CAPTION = re.compile(
    r"[<\[〈【(]?(?:fig(?:ure|ura)?|tab(?:le|leau|elle|ela|la|ella)?|abb(?:ildung)?|chart|exhibit"
    r"|рис(?:унок)?|табл(?:ица)?|σχήμα|πίνακας|εικόνα|[図图圖]表?|表|写真|그림|표)"
    r"\.?\s*(?:[\dⅠ-Ⅻ]+|(?-i:[IVX]+|[A-Z]))(?:[-.–－‐]\d+)*(?:$|[.:：．>\]〉】)]|\s+(?-i:(?![a-zа-яぁ-ん])))",
    re.IGNORECASE,
)
NOTE_MARK = re.compile(r"[(（\[]?(?:[\d*＊∗†‡§¶※⋆¹²³⁰-⁹]|注)")
_SENTENCE_END = re.compile(r"[.!?:;。．！？：；।॥؟۔…][\s\"'’”»」』)）\]］>〉]*$")
# A comma, a split word, a Japanese particle, or a word as short as "of".
_MID_SENTENCE = re.compile(
    r"(?:[,，、،のをにがは]|\w[-‐‑−\u00ad]|[^\W\d] (?:[a-zа-яα-ω]{2}|the|and|for))$"
)
_READING = re.compile("[ぁ-ヿㄅ-ㄯ﹅﹆•●◦○、]")  # kana, bopomofo and the dots of emphasis
LEADERS = re.compile(r"(?:[.·・…‥．_]\s?){4}")
_PAGE_REFERENCE = re.compile(LEADERS.pattern + r"\s*\S{1,5}$")
_CLINGING = (
    "を、。，．）」』】〉》！？：；ーぁぃぅぇぉっゃゅょァィゥェォッャュョ"  # never begin a line
)
_LONGEST_UNSPACED_WORD = 6  # clusters, in Thai and its like


def is_item(text: str) -> bool:
    return bool(BULLET.match(text) or _ENUMERATOR.match(text))


def has_plain_bullet(text: str) -> bool:
    """A dash may be one too, but it may also fall at the start of a line within a sentence."""
    return bool(BULLET.match(text)) and text[0] not in "–—−"


def is_numbered(text: str) -> bool:
    """As an item is, or an article of a law."""
    return is_item(text) or bool(_ARTICLE.match(text))


def count_on(text: str, other: str) -> bool:
    """Do they begin with numbers of one form, such as (b) and (c), that are one apart?"""
    this, that = _ENUMERATOR.match(text), _ENUMERATOR.match(other)
    if not this or not that:
        return False
    labels = this[0].strip(), that[0].strip()
    steps = [abs(ord(one) - ord(two)) for one, two in zip(*labels, strict=False) if one != two]
    return steps == [1] and len(labels[0]) == len(labels[1])


def is_label(text: str) -> bool:
    """Is it an item's bullet or number, and no more?"""
    return (
        len(text) <= len("10.10.")
        and " " not in text
        and is_item(f"{text} 一")
        and (not text[-1].isalpha() or len(text) == 1)
    )


def is_reading(text: str) -> bool:
    """Could it be furigana? Small print over a line can also be a label, which must not be lost."""
    return 2 * len(_READING.findall(text)) > len(text.replace(" ", ""))


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text[-8:]))


def is_contents_entry(text: str) -> bool:
    return bool(_PAGE_REFERENCE.search(text[-20:]))


def runs_on(text: str, following: str) -> bool:
    """Does the wording show that one sentence goes through both?"""
    if ends_sentence(text) or is_numbered(following):
        return False
    in_lower_case = following[0].islower() and not following.startswith(("http", "www."))
    return in_lower_case or following[0] in _CLINGING or bool(_MID_SENTENCE.search(text[-5:]))


def unbreakable_start(texts: list[str]) -> int:
    """How many of a word's first clusters must stand on one line."""
    for count, text in enumerate(texts[1:], 1):
        last = texts[count - 1][-1]
        if unicodedata.east_asian_width(last) == "W" and not "가" <= last <= "힣":
            if text[0] not in _CLINGING and unicodedata.category(last) != "Ps":
                return count
        elif is_unspaced(text[0]) and count >= _LONGEST_UNSPACED_WORD:
            return count
    return len(texts)
