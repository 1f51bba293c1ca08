"""Choose Tesseract's language packs from the text that a document already has."""

from collections import Counter
from collections.abc import Set

from detofu._language.mixture import Mixture
from detofu._ocr.installation import DEFAULT_PACK, pack_of
from detofu._scripts.properties import script

_FEWEST_LETTERS = 40  # less text, such as a page number or a stamp, tells no language
_LEAST_SHARE = 0.2  # each further pack slows OCR, and adds letters to confuse
_MOST_SAMPLED_PAGES, _MOST_LINES, _SHORTEST_LINE = 10, 300, 12
# The scripts that the language models do not cover, each with its most widely written language.
_BY_SCRIPT = dict(
    pair.split(":")
    for pair in """
    Arab:ar Armn:hy Beng:bn Deva:hi Ethi:am Geor:ka Gujr:gu Guru:pa Hebr:he Khmr:km Knda:kn
    Laoo:lo Mlym:ml Mymr:my Orya:or Sinh:si Taml:ta Telu:te Thaa:dv Thai:th Tibt:bo
    """.split()
)
# Arabic's script has more letters in these languages. Urdu has Persian's too, so it comes first.
_OWN_LETTERS = {"ur": "ٹڈڑںہے", "fa": "پچژگکی"}
_LEAST_OWN_LETTERS = 0.03


def sampled_pages(count: int, already_read: Set[int]) -> list[int]:
    """A few of a file's other pages, since those that the user asked for may all be scans."""
    others = [number for number in range(1, count + 1) if number not in already_read]
    return others[:: len(others) // _MOST_SAMPLED_PAGES + 1]


def found_packs(lines: list[str]) -> tuple[str, ...]:
    """The packs for the languages of some lines of text, the most used first."""
    lines = [line for line in lines if sum(map(str.isalpha, line)) >= _SHORTEST_LINE]
    lines = lines[:: len(lines) // _MOST_LINES + 1]
    letters = [char for line in lines for char in line if char.isalpha()]
    if len(letters) < _FEWEST_LETTERS:
        return (DEFAULT_PACK,)
    by_script = Counter(_BY_SCRIPT.get(script(letter), "") for letter in letters)
    shares = {tag: count / len(letters) for tag, count in by_script.items()}
    if "ar" in shares:
        shares[_arabic_script_language(letters)] = shares.pop("ar")
    if modelled := shares.pop("", 0):
        samples = [line for line in lines if _BY_SCRIPT.keys().isdisjoint(map(script, line))]
        mixture = Mixture.fit(samples, ()).shares if samples else {"en": 1}
        shares |= {tag: share * modelled for tag, share in mixture.items()}
    tags = [tag for tag, share in Counter(shares).most_common() if share >= _LEAST_SHARE]
    return tuple(filter(None, map(pack_of, tags))) or (DEFAULT_PACK,)


def _arabic_script_language(letters: list[str]) -> str:
    for tag, own in _OWN_LETTERS.items():
        if sum(letter in own for letter in letters) >= _LEAST_OWN_LETTERS * len(letters):
            return tag
    return "ar"
