"""Make ToUnicode maps for the fonts that need them, in the form that other readers copy best.

An entry is not always its glyph's own text. Where it is not, the own text is kept in a comment of
the map, from which detofu reads it back. An unread glyph gets U+FFFD, because PDFium, MuPDF and
pdf.js guess a letter from the code of an empty entry. A glyph without text gets a soft hyphen,
which pdf.js and pdfminer drop, or in an Arabic font a kashida if it has ink.
"""

import unicodedata
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
from pikepdf import Name, Pdf, Stream

from detofu._fonts import probe
from detofu._pdf import objects, to_unicode
from detofu._pdf.handles import FontUse
from detofu._pipeline import Analysis
from detofu._repair import checks
from detofu._repair.checks import RefusalError
from detofu._repair.copying import KASHIDA
from detofu._scripts.properties import arabic_ligature, is_right_to_left, script
from detofu._values import NO_TEXT, Decision, Texts
from detofu.values import UNREAD, Reason

_UNINFORMATIVE_SCRIPTS = {"Latn", "Zyyy", "Zinh", "Zzzz"}  # Latin, Common, Inherited and Unknown
# pdf.js expands the Arabic ligatures below this code point into letters, and then reverses those.
_FIRST_UNEXPANDED_LIGATURE = "\ufdf2"


@dataclass(frozen=True)
class NewMap:
    """A font with the three tables that `to_unicode.cmap` writes as its map."""

    font: FontUse
    texts: dict[bytes, str]
    for_others: dict[bytes, str]
    cids: dict[bytes, int]

    def cmap(self) -> bytes:
        return to_unicode.cmap(self.texts, self.for_others, self.cids)


def new_maps(analysis: Analysis, entries: Texts) -> tuple[list[NewMap], list[int]]:
    """The new maps, and the glyphs that need a new entry but cannot be given one.

    A font that is not embedded is left alone, because viewers choose its glyphs by their text.
    """
    maps, unmapped = [], list[int]()
    uses, decisions = analysis.parsed.glyphs, analysis.decisions
    for font in analysis.parsed.fonts:
        if not font.info.drawable or font.info.outlined:
            continue
        numbers = {uses[number].code: number for number in font.glyphs.tolist()}
        texts = {code: _text(decisions[number]) for code, number in numbers.items()}
        texts |= _worth_keeping(font, [code for code, text in texts.items() if text == UNREAD])
        changed = [code for code, n in numbers.items() if _needs_an_entry(decisions[n])]
        if all(font.existing_map.get(code) == texts[code] for code in changed):
            continue
        is_mostly_true = 2 * len(changed) < len(texts)
        cids, clashing = _cids(font, list(texts))
        if is_mostly_true and Name.ToUnicode not in font.dictionary and clashing - set(changed):
            unmapped += map(numbers.__getitem__, changed)  # a map would harm pdfminer's text
            continue
        for_others = _entries_for_other_readers(texts, numbers, analysis, entries)
        if is_mostly_true:  # keep unused codes' entries, since a form field may need them later
            texts = {code: text for code, text in font.existing_map.items() if text} | texts
        new = _preserving_appearance(analysis.pdf, NewMap(font, texts, for_others, cids), changed)
        if new.texts != font.existing_map:
            maps.append(new)
    return maps, unmapped


def _needs_an_entry(decision: Decision) -> bool:
    return decision.reason is not Reason.KEPT or arabic_ligature(decision.text) is not None


def _text(decision: Decision) -> str:
    return arabic_ligature(decision.text) or decision.text or NO_TEXT


def _worth_keeping(font: FontUse, unread: list[bytes]) -> dict[bytes, str]:
    """The old entries of unread glyphs that are more useful than U+FFFD.

    Entries that are mostly in one script may be partly right, unless the script is Latin, whose
    codes legacy fonts reuse. Private-use characters are kept, since the user may have a table for
    them.
    """
    old = {code: font.existing_map[code] for code in unread if font.existing_map.get(code)}
    scripts = Counter(script(text[0]) for text in old.values())
    main = {
        name for name, count in scripts.items() if 2 * count > len(old)
    } - _UNINFORMATIVE_SCRIPTS
    return {
        code: text
        for code, text in old.items()
        if script(text[0]) in main or any(unicodedata.category(char) == "Co" for char in text)
    }


def _entries_for_other_readers(
    texts: dict[bytes, str], numbers: dict[bytes, int], analysis: Analysis, entries: Texts
) -> dict[bytes, str]:
    """The entries that other readers copy better than they would the glyphs' own texts."""
    letters = [text[0] for text in texts.values() if text[0].isalpha()]
    is_arabic = 2 * sum(script(letter) == "Arab" for letter in letters) > len(letters)
    has_ink = ~np.isnan(analysis.pages[0].spellings.ink_middles)
    found = {}
    for code, number in numbers.items():
        entry, decision = entries[number], analysis.decisions[number]
        if not entry:  # in Arabic, a stroke that spells nothing is a kashida, which searches skip
            found[code] = KASHIDA if is_arabic and has_ink[number] else ""
        elif len(entry) > 1 and is_right_to_left(entry):
            found[code] = _right_to_left_ligature(entry, was_true=decision.reason is Reason.KEPT)
        elif decision.text != UNREAD and decision.reason is not Reason.KEPT:
            found[code] = entry
    return {code: entry for code, entry in found.items() if entry != texts[code]}


def _right_to_left_ligature(letters: str, was_true: bool) -> str:
    """The entry for a right-to-left ligature: its presentation form, or its letters reversed.

    Most readers reverse a line letter by letter, so they need the letters in visual order, but
    pypdf does not. The presentation form is used where every reader handles it, and where the old
    entry was true, so that pypdf loses nothing.
    """
    form = arabic_ligature(letters)
    return form if form and (was_true or form >= _FIRST_UNEXPANDED_LIGATURE) else letters[::-1]


def _cids(font: FontUse, codes: list[bytes]) -> tuple[dict[bytes, int], set[bytes]]:
    """Find the CIDs that need entries, since under a predefined CMap pdfminer looks text up by CID.

    The first result gives each code's CID. The second holds the codes whose CID cannot have an
    entry, because it has the same number as another code.
    """
    encoding = font.dictionary.get(Name.Encoding)
    name = objects.name_text(
        encoding.get(Name.CMapName) if isinstance(encoding, Stream) else encoding
    )
    if font.dictionary.get(Name.Subtype) != Name.Type0 or not name or "Identity" in name:
        return {}, set()
    pairs = zip(codes, probe.cids(name, codes, font.info.vertical), strict=True)
    cids = {code: cid for code, cid in pairs if cid not in (0, int.from_bytes(code))}
    taken = set(map(int.from_bytes, codes))
    clashing = {code for code, cid in cids.items() if cid in taken}
    return {code: cid for code, cid in cids.items() if code not in clashing}, clashing


def _preserving_appearance(pdf: Pdf, new: NewMap, changed: list[bytes]) -> NewMap:
    """Keep the old entry of each code that the new map would draw differently.

    This happens because a viewer may choose a TrueType glyph by its text.
    """
    font, codes = new.font, list(dict.fromkeys([*changed, *new.for_others]))
    if not (altered := checks.codes_drawn_differently(pdf, font, codes, new.cmap())):
        return new
    texts = {code: text for code, text in new.texts.items() if code not in altered}
    texts |= {code: font.existing_map[code] for code in altered if code in font.existing_map}
    for_others = {code: text for code, text in new.for_others.items() if code not in altered}
    new = replace(new, texts=texts, for_others=for_others)
    if checks.codes_drawn_differently(pdf, font, codes, new.cmap()):
        raise RefusalError(f"a new map would change the look of font {font.info.name}")
    return new
