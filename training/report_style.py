"""What reports have, and manuals and word lists lack: numbers, units, formulas and list markers."""

import random
import string
from dataclasses import dataclass

# A choice is as likely as it is repeated. "" stands for the languages that are not named.
_BRACKETS = {
    "ja": "（） （） （） 「」 「」 『』 【】 〔〕 ［］ 〈〉 《》 ＜＞ “”",
    "zh": "（） （） 《》 “” “” 「」 【】 〔〕 ［］ ‘’ 〈〉",
    "ko": "() () () [] “” ‘’ ‘’ 「」 「」 『』 <> <> 〈〉 《》 【】",
    "": '() () () [] “” “” ‘’ «» "" „“ {}',
}
_SPACED_STOPS = [", "] * 14 + [". "] * 10 + [": ", "; ", "? ", "! ", " – ", " – ", " - ", " — "]
_STOPS = {
    "ja": "、、、、、、、、。。。。。・・，，．：／〜？！…―",
    "zh": "，，，，，，，，。。。。、、、；：？！·…—",
    "ko": [*_SPACED_STOPS, *"···ㆍ-/~"],
    "el": [*_SPACED_STOPS, *"--/", "’ "],
    "": [*_SPACED_STOPS, *"---//—"],
}
_MARKERS = {
    "ja": "・・・・●●○○○□□□■■◆◇◎※※▲△▼★☆→①①②②③④•",
    "zh": "●●●•••○□□■◆◇※★➢①②③",
    "ko": "○○○□□□ㅇㅇ◦•••·▪■●※※▶➢①②③④--",
    "": "••••••••●▪▪■○◦□➢✓–-*",
}
_NUMBERS = (
    "0 0 0 0 00 00 00 000 0000 0000 0.0 0.00 00.0 0,000 00,000 000,000 0,000,000 0,0 0,00 00% 0.0% "
    "(0) (00) 0. 0.0.0 00-00 00–00 00–00 00/00/0000 00:00 -0.0 −0.0 +0 $00 €00 [0] [00] 000-0000"
).split()
_COUNTERS = {
    "ja": [*"年年月月日日円人件号条項回時分名個万千億", "ヶ月"],
    "zh": "年年月月日日元人个号条次时分万亿",
    "ko": "년년월일원명개호조회",
}
# In a formula, v stands for any Latin letter and g for any Greek one.
_FORMULAS = (
    "v,v,v,v,v,v.,(v),v),g,g,g,v0,v(v),v′,|v|,v = 0,v = v,v − 0,v−0,v + v,0 − 0,0 × 0,0×0,0 ± 0,"
    "v < 0,v ≤ v,v ≥ 0,v ∈ v,v/v,v → v,v ∧ v,∀v,∃v,v | v,00°C,00°,0 μm,00 μl,"
    "I,I.,II,III,IV,VI,Ⅰ,Ⅱ,Ⅲ,Ⅰ.,Ⅱ.,Ⅲ."
).split(",")


@dataclass(frozen=True)
class Style:
    language: str
    brackets: list[str]
    stops: list[str]
    markers: str

    @classmethod
    def of(cls, language: str) -> "Style":
        tables = (_BRACKETS, _STOPS, _MARKERS)
        brackets, stops, markers = (table.get(language, table[""]) for table in tables)
        return cls(language, brackets.split(), list(stops), markers)

    def dressed(self, word: str, opening: bool, chance: random.Random) -> str:
        """The word, or what stands in its place. A space at its end is to be kept."""
        draw = chance.random()
        # In East Asian text, a short Latin word is most often an acronym: AI, not Al.
        acronym = self.language in _COUNTERS and word.isascii() and len(word) < 5
        if draw < (0.7 if acronym else 0.05):
            word = word.upper()
        elif draw < 0.11:
            counted = self.language in _COUNTERS and chance.random() < 0.4
            counter = chance.choice(_COUNTERS[self.language]) if counted else " "
            word = chance.choice(_NUMBERS) + counter
        elif draw < 0.125:
            word = self._formula(word, chance)
        elif draw < 0.135:
            word = f" {chance.choice(self.markers)}{chance.choice(('', ' '))}{word.capitalize()}"
        elif draw < 0.24 or opening:
            word = word.capitalize()
        return word.strip().join(chance.choice(self.brackets)) if chance.random() < 0.03 else word

    def _formula(self, word: str, chance: random.Random) -> str:
        if chance.random() < 0.1:  # a numeral in Greek, and elsewhere a term such as α-helix
            numeral = f"{chance.choice('ΑΒΓΔΕαβγ')}΄ "
            return numeral if self.language == "el" else f"{chance.choice('ααββγ')}-{word}"
        letters = {"v": string.ascii_letters + "xyn", "g": "αβγδεθλμπρστφωΔΣΩ"}
        return "".join(chance.choice(letters.get(c, c)) for c in chance.choice(_FORMULAS)) + " "
