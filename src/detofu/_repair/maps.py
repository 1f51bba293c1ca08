"""Make ToUnicode maps for the fonts that need them, in the form that other readers copy best."""

import unicodedata
from collections import Counter
from dataclasses import dataclass, replace
from typing import NamedTuple

from pikepdf import Name, Stream

from detofu._fonts import probe
from detofu._pdf import objects, to_unicode
from detofu._pdf.handles import FontUse
from detofu._repair import checks
from detofu._repair.checks import RefusalError
from detofu._scripts.properties import arabic_ligature, is_right_to_left, script
from detofu._values import NO_TEXT, Bools, Decision, GlyphUse, Texts
from detofu.values import UNREAD, Reason

_KASHIDA = "\u0640"
_NO_EVIDENCE = {"Latn", "Zyyy", "Zinh", "Zzzz"}  # Latin, and what belongs to no one script
_FIRST_UNEXPANDED_LIGATURE = "\ufdf2"  # pdf.js expands those before it, and then reverses them


class Glyphs(NamedTuple):
    """Each field has a row for each glyph."""

    uses: list[GlyphUse]
    decisions: list[Decision]
    entries: Texts  # see `best_entries`
    inked: Bools


@dataclass(frozen=True)
class NewMap:
    """See `to_unicode.cmap` for its three tables."""

    font: FontUse
    texts: dict[bytes, str]
    for_others: dict[bytes, str]
    cids: dict[bytes, int]

    def cmap(self) -> bytes:
        return to_unicode.cmap(self.texts, self.for_others, self.cids)


def new_maps(fonts: list[FontUse], glyphs: Glyphs) -> tuple[list[NewMap], list[int]]:
    """With the glyphs that need a new entry but can get none.

    A font that is not embedded is left alone: viewers draw it by its text.
    """
    maps, unmapped = [], list[int]()
    for font in filter(lambda font: font.info.drawable and not font.info.outlined, fonts):
        numbers = {glyphs.uses[number].code: number for number in font.glyphs.tolist()}
        texts = {code: _text(glyphs.decisions[number]) for code, number in numbers.items()}
        texts |= _worth_keeping(font, [code for code, text in texts.items() if text == UNREAD])
        changed = [code for code, n in numbers.items() if _needs_an_entry(glyphs.decisions[n])]
        if all(font.existing_map.get(code) == texts[code] for code in changed):
            continue
        is_mostly_true = 2 * len(changed) < len(texts)
        cids, clashing = _cids(font, list(texts))
        if is_mostly_true and Name.ToUnicode not in font.dictionary and clashing - set(changed):
            unmapped += map(numbers.__getitem__, changed)  # a map would spoil them for pdfminer
            continue
        for_others = _for_others(texts, numbers, glyphs)
        if is_mostly_true:  # codes that no page shows may be typed into a form field later
            texts = {code: text for code, text in font.existing_map.items() if text} | texts
        new = _keeping_the_look(NewMap(font, texts, for_others, cids), changed)
        if new.texts != font.existing_map:
            maps.append(new)
    return maps, unmapped


def _needs_an_entry(decision: Decision) -> bool:
    return decision.reason is not Reason.KEPT or arabic_ligature(decision.text) is not None


def _text(decision: Decision) -> str:
    return arabic_ligature(decision.text) or decision.text or NO_TEXT


def _worth_keeping(font: FontUse, unread: list[bytes]) -> dict[bytes, str]:
    """The old entries of unread glyphs that are of more use than U+FFFD.

    Entries that are mostly in one script may be partly right, unless that is the Latin which
    legacy fonts pose as. The owner of private-use characters may have a table for them.
    """
    old = {code: font.existing_map[code] for code in unread if font.existing_map.get(code)}
    scripts = Counter(script(text[0]) for text in old.values())
    main = {name for name, count in scripts.items() if 2 * count > len(old)} - _NO_EVIDENCE
    return {
        code: text
        for code, text in old.items()
        if script(text[0]) in main or any(unicodedata.category(char) == "Co" for char in text)
    }


def _for_others(
    texts: dict[bytes, str], numbers: dict[bytes, int], glyphs: Glyphs
) -> dict[bytes, str]:
    """The entries with which other readers do better than with the glyphs' own texts."""
    letters = [text[0] for text in texts.values() if text[0].isalpha()]
    is_arabic = 2 * sum(script(letter) == "Arab" for letter in letters) > len(letters)
    found = {}
    for code, number in numbers.items():
        entry, decision = glyphs.entries[number], glyphs.decisions[number]
        if not entry:  # in Arabic, a stroke that spells nothing is a kashida, which searches skip
            found[code] = _KASHIDA if is_arabic and glyphs.inked[number] else ""
        elif len(entry) > 1 and is_right_to_left(entry):
            found[code] = _right_to_left_ligature(entry, was_true=decision.reason is Reason.KEPT)
        elif decision.text != UNREAD and decision.reason is not Reason.KEPT:
            found[code] = entry
    return {code: entry for code, entry in found.items() if entry != texts[code]}


def _right_to_left_ligature(letters: str, was_true: bool) -> str:
    """Most readers reverse a line letter by letter, so they need these letters in visual order.

    pypdf does not, so a presentation form is better where all readers take that rightly, and where
    pypdf had the letters right before.
    """
    form = arabic_ligature(letters)
    return form if form and (was_true or form >= _FIRST_UNEXPANDED_LIGATURE) else letters[::-1]


def _cids(font: FontUse, codes: list[bytes]) -> tuple[dict[bytes, int], set[bytes]]:
    """Under a predefined CMap, pdfminer looks a ToUnicode map up by CID, and not by code.

    These are the CIDs that can have entries of their own, and the codes whose CIDs cannot, since
    they have the number of another code.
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


def _keeping_the_look(new: NewMap, changed: list[bytes]) -> NewMap:
    """A viewer may pick a TrueType glyph by its text. A code whose look would change is left."""
    font, codes = new.font, list(dict.fromkeys([*changed, *new.for_others]))
    if not (moved := checks.drawn_otherwise(font, codes, new.cmap())):
        return new
    texts = {code: text for code, text in new.texts.items() if code not in moved}
    texts |= {code: font.existing_map[code] for code in moved if code in font.existing_map}
    for_others = {code: text for code, text in new.for_others.items() if code not in moved}
    new = replace(new, texts=texts, for_others=for_others)
    if checks.drawn_otherwise(font, codes, new.cmap()):
        raise RefusalError(f"a new map would change the look of font {font.info.name}")
    return new
