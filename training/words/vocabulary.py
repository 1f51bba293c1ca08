"""The words of each language, from Tesseract's language packs, wordfreq and PyThaiNLP."""

import re
import subprocess
import tempfile
import unicodedata
from dataclasses import dataclass
from pathlib import Path

import wordfreq

from detofu._scripts.registry import Script, scripts
from training import sources

_MOST_LISTED = 130_000
_ZWNJ = "\u200c"
_LONGEST = 24  # labels
# Text from the web has Zawgyi, and signs typed in any order. A word must be made of syllables.
_SYLLABLES = {
    "Khmr": "[ក-ឳ]៌?(?:្[ក-អ]){0,2}[៉៊]?[ា-ៅ]?[ំ-ៈ់៍-័]{0,2}|ៗ",
    "Mymr": (
        "(?:င်္)?(?:က္[ကခ]|ဂ္[ဂဃ]|[စဇဉ]္[စ-ဈ]|[ဋဍဏ]္[ဋ-ဏ]|[တဒန]္[တ-န]|[ပဗမ]္[ပ-မ]|လ္လ|[က-ဪဿ၌-၏])"
        "(?:့?်(?:ျား|ု)?|(?:(?<=[ကခဂတပ-ယလ])ျ|(?<=[က-ဂငတဒပ-မ])ြ)?ွ?(?:(?<=[ငဉညဏနမ-ဝျြွ])ှ)?"
        "(?:ေ[ါာ]့?်|(?:ေ?[ါာ]?|[ီဲူ]|ိ?ု?ံ?)့?))း?"
    ),
    "Laoo": "[ເ-ໄ]?[ກ-ຮໜໝ]ຼ?[ັິ-ູົໍ]?[່-໌]?[າຳຽ]?ະ?|[ໆຯ]",
}
# The packs spell out ligatures that people type as one character.
_LIGATURES = {"hy": {"եւ": "և"}, "lo": {"ຫນ": "ໜ", "ຫມ": "ໝ"}}
# And they lack the particles of formal Burmese, which end a word.
_PARTICLES = {"my": ["၏", "၍", "၌", "၎င်း"]}


@dataclass(frozen=True)
class Language:
    tag: str
    script: Script
    pack: str
    share: float = 1  # of its script's training words


LANGUAGES = [
    Language(tag, scripts()[script], *rest)
    for tag, script, *rest in [
        ("ar", "Arab", "ara", 3), ("fa", "Arab", "fas", 2), ("ur", "Arab", "urd", 1.5),
        ("he", "Hebr", "heb"), ("yi", "Hebr", "yid", 0.15),
        ("hi", "Deva", "hin", 2), ("mr", "Deva", "mar"), ("ne", "Deva", "nep"),
        ("sa", "Deva", "san"),
        ("bn", "Beng", "ben"), ("ta", "Taml", "tam"), ("te", "Telu", "tel"),
        ("th", "Thai", "tha"), ("bo", "Tibt", "bod"),
        ("gu", "Gujr", "guj"), ("pa", "Guru", "pan"), ("or", "Orya", "ori"),
        ("kn", "Knda", "kan"), ("ml", "Mlym", "mal"), ("si", "Sinh", "sin"),
        ("km", "Khmr", "khm"), ("my", "Mymr", "mya"), ("lo", "Laoo", "lao"),
        ("am", "Ethi", "amh", 2), ("ti", "Ethi", "tir"),
        ("hy", "Armn", "hye"), ("ka", "Geor", "kat"), ("en", "Latn", "eng"),
    ]
]  # fmt: skip


def listed_words(language: Language, work: Path) -> list[str]:
    """The pack's words that are wholly in the script. It gives no frequencies."""
    path = work / "words" / f"{language.tag}.txt"
    if not path.exists():
        words = _well_spelt(pack_words(language, work), language.script)
        path.write_text("\n".join(words), "utf-8")
    return path.read_text("utf-8").split()


def pack_words(language: Language, work: Path) -> list[str]:
    """An even sample of the pack's list."""
    path = work / "words" / f"{language.pack}.txt"
    if not path.exists():
        _unpack(language.pack, path, work)
    text = re.sub(f"{_ZWNJ}$", "", path.read_text("utf-8"), flags=re.M)  # after each final virama
    words = text.split()
    words = words[:: 1 + len(words) // _MOST_LISTED]
    for letters, ligature in _LIGATURES.get(language.tag, {}).items():
        words += [word.replace(letters, ligature) for word in words if letters in word]
    for particle in _PARTICLES.get(language.tag, []):
        words += [word + particle for word in words[::100]]
    return words


def frequencies(language: Language, work: Path) -> dict[str, float]:
    """Empty for a language that has no open list of them."""
    if language.tag == "th":
        listed = _thai_frequencies(work)
    elif language.tag in wordfreq.available_languages():
        listed = wordfreq.get_frequency_dict(language.tag, "small")
    else:
        return {}
    return {word: listed[word] for word in _well_spelt(list(listed), language.script)}


def _thai_frequencies(work: Path) -> dict[str, float]:
    """Those of the Thai National Corpus. Tesseract's list has hardly a word with sara am."""
    path = sources.pypi("pythainlp==5.1.2", work) / "pythainlp/corpus/tnc_freq.txt"
    rows = (line.split("\t") for line in path.read_text("utf-8-sig").splitlines())
    counts = {word: int(count) for word, count in rows if word}
    total = sum(counts.values())
    return {word: count / total for word, count in counts.items() if count > 2}


def _well_spelt(words: list[str], script: Script) -> list[str]:
    """Those that open with a letter, and whose labels are the script's and survive a round trip."""
    syllables = re.compile(f"(?:{_SYLLABLES.get(script.code, '.')})+")
    labelled = script.labels("\n".join(words))
    typed = script.text(labelled)
    forms = (text.split("\n") for text in (labelled, typed, script.labels(typed)))
    return [
        word
        for word, labels, text, again in zip(words, *forms, strict=True)
        if 0 < len(labels) <= _LONGEST
        and unicodedata.category(word[0]).startswith("L")
        and not labels.strip(script.letters)
        and (text == word.replace(_ZWNJ, "") if _ZWNJ in word else again == labels)
        and syllables.fullmatch(word)
    ]


def _unpack(pack: str, path: Path, work: Path) -> None:
    [data] = sources.debian(f"tesseract-ocr-{pack}", work).rglob("*.traineddata")
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=work) as scratch:
        for command in (
            ["combine_tessdata", "-u", str(data), "pack."],
            ["dawg2wordlist", "pack.lstm-unicharset", "pack.lstm-word-dawg", "words"],
        ):
            subprocess.run(command, cwd=scratch, check=True, capture_output=True)
        Path(scratch, "words").rename(path)
