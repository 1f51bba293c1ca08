"""Texts that a typeface may rightly draw with another text's shape."""

import unicodedata
from functools import cache

from detofu._scripts.properties import script

# Some typefaces draw the characters of a group alike, or producers map one to another.
_ALIKE = (
    "-‐‑‒–—―−─━ーｰ一_\u00ad⎯﹣ '‘’′`´ʼʹ΄ \"“”″〝〞〟˝¨ ·•∙⋅‧⦁・●◦。. "
    "○◯〇Oo0°º˚◦ ~〜∼˜≈ |∣lI1Ⅰǀ丨│┃ "
    "\\¥₩∖ <〈⟨‹く >〉⟩› «《≪ »》≫ …⋯‥ ‖∥ *∗＊⋆✳ ^ˆ∧ ¯‾ˉ_ ,‚、¸ :∶ /⁄∕ ×xX✕✖ μµ Δ∆△ Ω\u2126 "
    "φϕ εϵ∈ θϑ ρϱ Σ∑ Π∏ ∅Øø⌀ □口☐◻❑❒ ■▪◼ ◇◊⋄ ◆♦ ▶►▸ ▷▹ 3Зз gɡ aɑα kκк K\u212aК ßβ ≤≦⩽ ≥≧⩾"
).split(" ")
_EVERY_ALIKE = frozenset("".join(_ALIKE))

# Many languages add a letter that looks like a commoner one, often of another alphabet. Each is
# the first of its group, and may be drawn as the others, but not they as it.
_BORROWED = {
    group[0]: group[1:]
    for group in (
        "ɛεє ƐЄ ɩι ɪıiI ʋυ ɣγ ɸφф ɷω ƞη ƩΣ ƂБ ƉĐÐ ƟӨΘ ɵөθ ɜз ʙв ʜн ᴋк ᴍм ᴛт ᴄс ᴏо ᴘр "
        "ӀIl ӏIl әə ӘƏ ӕæ ӔÆ ҫç ҪÇ ԑεє ԚQ ԛq ԜW ԝw ԁd ѡω ѰΨ ѱψ ѳөɵθ ѲӨΘ ѵv ѴV ӡʒ ҮY "
        "ϲcс ϹCС ϳjј ͿJ ϜF ϷÞ ϸþ ӳý ƁB ƊD ƘK ƳY "
        # Lisu and Cherokee took many of their letters from Latin type.
        "ꓐB ꓑP ꓓD ꓔT ꓖG ꓗK ꓙJ ꓚC ꓜZ ꓝF ꓟM ꓠN ꓡL ꓢS ꓣR ꓥΛ ꓦV ꓧH ꓪW ꓫX ꓬY ꓮA ꓯ∀ ꓰE ꓱ∃ ꓲI ꓳO ꓴU "
        "ᎠD ᎡR ᎢT Ꭵi ᎩY ᎪA ᎫJ ᎬE ᎱΓ ᎳW ᎷM ᎻH ᏀG Ꮒh ᏃZ Ꮞ4 Ꮟb ᏒR ᏔW ᏚS ᏙV ᏞL ᏟC ᏢP ᏦK Ꮷd Ꮾ6 ᏴB"
    ).split()
}
# A calligraphic typeface gives a plain letter the hook or curl that marks a phonetic one.
_FLOURISHED = {
    group[0]: group[1:] for group in "bɓ cɕ dɗɖ fƒ gɠ hɦ jʝ lɭ mɱ nɲɳ rɽ sʂ tʈ vʋ zʐʑ".split()
}
_AS_LATIN = str.maketrans("АЕОУІаеоуі", "AEOYIaeoyi")  # their accented forms look Latin too


# Some typefaces draw the rest of each group like its first character. The key is the cost in nats.
_STAND_INS = {
    0.0: "‚, ・· ・ㆍ",
    1.0: "З3 ʘ0 ´΄ Ø∅ |1 иu ⌋」 ⏌」 ⌈「 ⎾「",
    2.5: "Ø0 〇0 〇O ㅇ○ ㅇ◦ vν νv uυи kκк кκ κк pρ xχ aα ıι "
    "mт nп gд yγ 一ー ー一 —一 二ニ ニ二 力カ カ力 "
    "口ロ ロ口 工エ エ工 夕タ タ夕 卜ト ト卜 八ハ ハ八 ○〇 〇○ ☐□",
    # Traditional printing forms, which some Chinese and Korean typefaces put on the usual codes.
    5.0: "爲為 僞偽 册冊 値值 挿插 淸清 靑青 愼慎 眞真 鎭鎮 塡填 顚顛 衆眾 敎教 卽即 旣既 "
    "槪概 鄕鄉 郞郎 査查 兪俞 尙尚 硏研 啓啟 吿告 屛屏 甁瓶 倂併 奬獎 絶絕 緖緒 飮飲 衞衛",
}
STAND_INS: dict[str, dict[str, float]] = {}
for cost, groups in _STAND_INS.items():
    for group in groups.split():
        STAND_INS.setdefault(group[0], {}).update(dict.fromkeys(group[1:], cost))


# The long s looks like an f, and the training fonts have few of its ligatures.
for like_f, long_s in {"ff": "ſſ", "fi": "ſi", "fl": "ſl", "ffi": "ſſi", "ffl": "ſſl"}.items():
    STAND_INS[like_f] = {long_s: 2.5}
STAND_INS["ſſi"] = {"ſſl": 1.0}


@cache
def drawn_as(text: str) -> frozenset[str]:
    """The text, its plain and its other-case forms, its look-alikes, and its script's name."""
    plain = unicodedata.normalize("NFKC", text).strip() or text
    variants = {text, plain, plain.upper(), plain.lower()}
    if not variants.isdisjoint(_EVERY_ALIKE):
        variants |= {char for group in _ALIKE if not variants.isdisjoint(group) for char in group}
    variants.update(_FLOURISHED.get(text, ""))
    if not text.isascii():
        variants.update(_in_other_alphabets(text))
    # A foreign script's shape is labelled with the first word of its characters' names.
    label = unicodedata.name(plain[0], "").partition(" ")[0].title()
    return frozenset({*variants, label})


def _in_other_alphabets(letter: str) -> list[str]:
    twins = list(_BORROWED.get(letter, ""))
    if (parts := unicodedata.normalize("NFD", letter)) != letter:
        twins.append(unicodedata.normalize("NFC", parts.translate(_AS_LATIN)))
    return twins


def may_share_an_outline(text: str, other: str) -> bool:
    """May a font use one outline for both texts, as look-alikes or letters of related scripts?"""
    scripts = {script(each[:1] or " ") for each in (text, other)}
    twins = len(scripts) == 2 and scripts < {"Latn", "Cyrl", "Grek", "Hira", "Kana"}
    return twins or other in drawn_as(text)
