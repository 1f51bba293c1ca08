"""The words of each language, from Tesseract's language packs, wordfreq and PyThaiNLP."""

import subprocess
import tempfile
import unicodedata
from dataclasses import dataclass
from pathlib import Path

import wordfreq

from detofu._scripts.registry import Script, scripts
from training import sources


@dataclass(frozen=True)
class Language:
    tag: str
    script: Script
    pack: str
    share: float = 1  # of its script's training words


LANGUAGES = [
    Language(tag, scripts()[script], *rest)
    for tag, script, *rest in [
        ("ar", "Arab", "ara", 3), ("fa", "Arab", "fas", 2), ("ur", "Arab", "urd"),
        ("he", "Hebr", "heb"), ("yi", "Hebr", "yid", 0.15),
        ("hi", "Deva", "hin", 2), ("mr", "Deva", "mar"), ("ne", "Deva", "nep"),
        ("sa", "Deva", "san"),
        ("bn", "Beng", "ben"), ("ta", "Taml", "tam"), ("te", "Telu", "tel"),
        ("th", "Thai", "tha"), ("bo", "Tibt", "bod"), ("en", "Latn", "eng"),
    ]
]  # fmt: skip


def listed_words(language: Language, work: Path) -> list[str]:
    """The pack's words that are wholly in the script. It gives no frequencies."""
    path = work / "words" / f"{language.pack}.txt"
    if not path.exists():
        _unpack(language.pack, path, work)
    words = path.read_text("utf-8").replace("\u200c", "").split()  # it follows each final virama
    return [word for word in words if _is_spelt(word, language.script)]


def frequencies(language: Language, work: Path) -> dict[str, float]:
    """Empty for a language that has no open list of them."""
    if language.tag == "th":
        listed = _thai_frequencies(work)
    elif language.tag in wordfreq.available_languages():
        listed = wordfreq.get_frequency_dict(language.tag, "small")
    else:
        return {}
    return {word: share for word, share in listed.items() if _is_spelt(word, language.script)}


def _thai_frequencies(work: Path) -> dict[str, float]:
    """Those of the Thai National Corpus. Tesseract's list has hardly a word with sara am."""
    path = sources.pypi("pythainlp==5.1.2", work) / "pythainlp/corpus/tnc_freq.txt"
    rows = (line.split("\t") for line in path.read_text("utf-8-sig").splitlines())
    counts = {word: int(count) for word, count in rows if word}
    total = sum(counts.values())
    return {word: count / total for word, count in counts.items() if count > 2}


def _is_spelt(word: str, script: Script) -> bool:
    labels = script.labels(word)
    opens_with_sign = unicodedata.category(word[0]).startswith("M")
    return 0 < len(labels) <= 20 and not opens_with_sign and not labels.strip(script.letters)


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
