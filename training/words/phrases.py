"""Words to draw, with the vowel points, numbers and punctuation that a page gives them."""

import random
import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, pairwise
from pathlib import Path

from fontTools.unicodedata import script as script_of

from detofu._scripts.registry import LATIN, Script, scripts
from training.words.faces import ZWJ, ZWNJ, Face
from training.words.vocabulary import Language, frequencies, listed_words

_LISTED_WORDS = 60_000
_VIRAMA = 9  # its canonical combining class
_WORDS_PER_LABEL = 2000
_COMMON_PUNCTUATION = ".....,,,,,::--()()\"'"
_HARAKAT = [*"\u064e\u064e\u064f\u0650\u0652\u0651\u064b\u064b\u064c\u064d\u0670", "\u0651\u064e"]
_NIQQUD = [
    *"\u05b0\u05b0\u05b1\u05b2\u05b4\u05b4\u05b5\u05b6\u05b7\u05b8\u05b9\u05bb",
    "\u05bc\u05b8",
]

# A chance for each word, a pattern, a chance for each match, and what may follow the match.
_ADDITIONS = {
    "Arab": [
        (0.04, "[ء-ي]", 0.7, _HARAKAT),
        (0.08, "[ء-ي]", 0.2, _HARAKAT),
        (0.15, "(?!ل[آأإا])[ئبت-خس-غف-هي](?=[آ-ي])", 0.4, ["ـ", "ـ", "ــ", "ـــ", "ــــــ"]),
    ],
    "Hebr": [
        (0.08, "ש", 1, "\u05c1\u05c1\u05c2"),
        (0.08, "[א-ת]", 0.7, _NIQQUD),
        (0.1, "[א-ת](?=[א-ת]$)", 1, '"״'),
        (0.05, "[א-ת]$", 1, "'׳"),
    ],
    # Older fonts have few conjuncts, and show a half form or a virama instead.
    "Deva": [(0.2, "(?<!र)्(?=[क-यल-ह])", 1, "\u200d"), (0.02, "(?<!र)्(?=[क-ह])", 1, "\u200c")],
    "Beng": [(0.01, "(?<!র)্(?=[ক-ম])", 1, "\u200c")],
    "Gujr": [(0.2, "(?<!ર)્(?=[ક-યલ-હ])", 1, "\u200d"), (0.02, "(?<!ર)્(?=[ક-હ])", 1, "\u200c")],
    "Orya": [(0.03, "(?<!ର)୍(?=[କ-ମ])", 1, "\u200c")],
    "Mlym": [(0.12, "്(?=[ക-മശ-ഹ])", 0.7, "\u200c")],
    "Telu": [(0.02, "్(?=[క-హ])", 0.5, "\u200c")],
    "Knda": [(0.02, "್(?=[ಕ-ಹ])", 0.5, "\u200c"), (0.2, "ರ(?=್[ಕ-ಹ])", 1, "\u200d")],
    # Lists from the web often lack the joiner, and older print has more conjuncts.
    "Sinh": [
        (0.9, "(?<![රය])්(?=[රය])", 1, "\u200d"),
        (0.1, "ර්(?=[ක-ෆ])|ක්(?=[ෂව])|න්(?=[දධථ])|ත්(?=[ථව])", 1, "\u200d"),
    ],
    "Armn": [(0.05, "[աեիոօ](?!ւ)", 0.4, "՞՛՜")],
}

# Where a face has no conjunct it shows the virama, and a vowel sign goes before the last letter.
_CONJUNCTS = {
    "Deva": re.compile("([क-यल-ह]्)(?=([क-ह]))"),
    "Gujr": re.compile("([ક-યલ-હ]્)(?=([ક-હ]))"),
    "Beng": re.compile("([ক-যল-হ]্)(?=([ক-হ]))"),
    "Orya": re.compile("([କ-ଯଲ-ହ]୍)(?=([କ-ହ]))"),
    "Mlym": re.compile("([ക-ഹ]്)(?=([ക-ഹ]))"),
}
_OWN_DIGITS = {"ta": 0.1, "te": 0.1, "ml": 0.05, "am": 0.2, "ti": 0.2}  # their share of numbers
_USUAL_OWN_DIGITS = 0.6

# Older Arabic fonts stack these pairs as a rule, and newer ones only by their presentation forms.
_STACKS = {unicodedata.normalize("NFKC", form): form for form in map(chr, range(0xFC9C, 0xFCDF))}
_AFTER_NO_JOIN = "(?<![ئبت-خس-ي\u064b-\u06ff])"


@dataclass(frozen=True)
class Run:
    """Text that is shaped in one piece, and its labels from left to right."""

    text: str
    labels: str
    right_to_left: bool = False


class Phrases:
    def __init__(self, language: Language, work: Path) -> None:
        self.language, self._script = language, language.script
        listed = listed_words(language, work)
        listed = random.Random(0).sample(listed, min(len(listed), _LISTED_WORDS))
        common = {word: share**0.6 for word, share in frequencies(language, work).items()}
        pools = [pool for pool in (_favouring_rare_pairs(listed), common) if pool]
        self._pools = [(list(pool), list(accumulate(pool.values()))) for pool in pools]
        self._by_label = _by_label([*listed, *common], self._script)
        self._letters = [letter for letter in self._script.letters if letter.isalpha()]

    def token(self, face: Face, chance: random.Random) -> list[Run]:
        """What stands between two spaces, from left to right."""
        is_number = chance.random() < (0.3 if self._script.code == "Latn" else 0.08)
        runs = [self._number(chance) if is_number else self._word(face, chance)]
        if chance.random() < 0.03:
            sign = chance.choice(_COMMON_PUNCTUATION + self._script.punctuation)
            return [Run(sign, sign)]
        if self._script.code == "Tibt" and not runs[0].text.endswith("་"):
            runs.append(Run("་", "་"))
        if self._script.code == "Ethi" and chance.random() < 0.25:
            sign = chance.choice("፡፡፡።።፣")  # older print has the first between all words
            return chance.choice([[Run(sign, sign)], [*runs, Run(sign, sign)]])
        while chance.random() < 0.15:
            common = _COMMON_PUNCTUATION + self._script.punctuation * 2
            sign = chance.choice(chance.choice([common, common, scripts()["Latn"].punctuation]))
            if self._script.code == "Armn" and sign == ":":
                sign = "։"  # the full stop, which is drawn alike
            runs.insert(chance.choice([0, len(runs), len(runs)]), Run(sign, sign))
        return runs[::-1] if self._script.right_to_left else runs

    def plain(self, face: Face, chance: random.Random) -> Run:
        """A word as it is listed. Where frequencies are known, common words come more often."""
        words, weights = self._pools[-1]
        word = chance.choices(words, cum_weights=weights if len(self._pools) > 1 else None)[0]
        return self._run(word, face)

    def _word(self, face: Face, chance: random.Random) -> Run:
        words, weights = chance.choice(self._pools)
        [word] = chance.choices(words, cum_weights=weights)
        if chance.random() < 0.12:
            word = chance.choice(chance.choice(self._by_label))
        if chance.random() < 0.03:
            word = chance.choice(self._letters)
        elif chance.random() < 0.1:  # names and loan words are spelt as no list has it
            word = self._with_another_letter(word, chance)
        if self._script.code in (LATIN, "Armn"):
            word = chance.choice([word, word, word, word.upper(), word.title()])
        if self._script.code == "Geor" and chance.random() < 0.15:
            word = word.upper()
        for share, pattern, density, additions in _ADDITIONS.get(self._script.code, []):
            if chance.random() < share:
                word = _with_additions(word, pattern, density, additions, chance)
        run = self._run(word, face)
        word = run.text
        if self._script.code == "Arab" and chance.random() < 0.4:
            word = re.sub(_AFTER_NO_JOIN + "(" + "|".join(_STACKS) + ")(?=[آ-ي])", _stacked, word)
        if self._script.code == "Taml" and chance.random() < 0.25:
            word = re.sub("ர(?=[்ிீ])", "\u200cா", word)  # as typewriters draw it
        return Run(word, run.labels, run.right_to_left)

    def _run(self, word: str, face: Face) -> Run:
        if self._script.code == "Mlym":
            word = word.replace("ൌ", "ൗ")  # typefaces disagree on how the first is drawn
        if conjuncts := _CONJUNCTS.get(self._script.code):
            word = conjuncts.sub(lambda m: m[1] + ZWNJ * (not face.joins(m[1] + m[2])), word)
        labels, backward = self._script.labels(word), self._script.right_to_left
        return Run(word, labels[::-1] if backward else labels, backward)

    def _with_another_letter(self, word: str, chance: random.Random) -> str:
        """A letter that is in no conjunct and bears no sign gives way to any other."""
        at = chance.randrange(len(word))
        before, after = word[at - 1], word[at + 1 : at + 2] or "a"
        is_joined = before == ZWJ or unicodedata.combining(before) == _VIRAMA
        if is_joined or not (word[at] + after).isalpha():
            return word
        return word[:at] + chance.choice(self._letters) + word[at + 1 :]

    def _number(self, chance: random.Random) -> Run:
        digits = self._script.digits
        if self.language.tag in ("fa", "ur"):
            digits = "۰۱۲۳۴۵۶۷۸۹"
        if not digits or chance.random() > _OWN_DIGITS.get(self.language.tag, _USUAL_OWN_DIGITS):
            digits = "0123456789"
        groups = chance.choice([1, 1, 1, 2, 3])
        text = chance.choice(".,/-:").join(
            "".join(chance.choices(digits, k=chance.randint(1, 4))) for _ in range(groups)
        )
        return Run(text, self._script.labels(text))


def gibberish(characters: frozenset[str], chance: random.Random) -> list[Run]:
    """A word of a script that the reader does not know."""
    letters = _unknown_letters(characters)
    start = chance.randrange(max(1, len(letters) - 40))
    return [Run("".join(chance.choices(letters[start : start + 80], k=chance.randint(2, 7))), "")]


@cache
def _unknown_letters(characters: frozenset[str]) -> list[str]:
    return sorted(
        c
        for c in characters
        if c > "\u0390" and script_of(c) not in scripts() and _is_letter_or_symbol(c)
    )


def _stacked(pair: re.Match[str]) -> str:
    return _STACKS[pair[0]] + ZWJ  # the joiner keeps the next letter joined to it


def _is_letter_or_symbol(character: str) -> bool:
    category = unicodedata.category(character)
    if script_of(character) in ("Zyyy", "Zinh"):
        return category in ("So", "Sm") and character != "◌"
    return category[0] in "LM"


def _favouring_rare_pairs(words: list[str]) -> dict[str, float]:
    counts = Counter(pair for word in words for pair in pairwise(f" {word}"))
    return {
        word: (min(counts[pair] for pair in pairwise(f" {word}")) + 30) ** -0.4 / len(word) ** 0.5
        for word in words
    }


def _by_label(words: list[str], script: Script) -> list[list[str]]:
    """The words that have each label, so that the rarest are met too."""
    having = defaultdict(list)
    for word, labels in zip(words, script.labels("\n".join(words)).split("\n"), strict=True):
        for label in set(labels):
            having[label].append(word)
    return [having[label][:_WORDS_PER_LABEL] for label in sorted(having)]


def _with_additions(
    word: str, pattern: str, density: float, additions: list[str] | str, chance: random.Random
) -> str:
    return re.sub(
        pattern, lambda m: m[0] + (chance.choice(additions) * (chance.random() < density)), word
    )
