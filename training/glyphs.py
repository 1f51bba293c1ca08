"""Find which glyphs of a font are examples of which shapes."""

import unicodedata
from collections.abc import Iterator
from typing import Any

from fontTools.ttLib import TTFont

from training.characters import LIGATURES, SMALL_CAPITALS, TURNED, is_han, plain

Example = tuple[str, str, str]  # glyph name, text, form

_SAME_CHARACTER_FEATURES = ("lnum", "tnum", "zero", "jp90", "hwid", "pwid")


def examples(font: TTFont, national: frozenset[str] | None) -> Iterator[Example]:
    """`national` keeps a CJK face to the ideographs that it draws in their proper regional form."""
    names = {chr(code): name for code, name in (font.getBestCmap() or {}).items()}
    if national is not None:
        names = {char: name for char, name in names.items() if _native(char, national)}
    alternates = [_substitutions(font, feature) for feature in _SAME_CHARACTER_FEATURES]
    for char, name in names.items():
        if _is_ornate(char):
            continue
        text = unicodedata.normalize("NFKC", char) if "ﬀ" <= char <= "ﬄ" else plain(char)
        yield name, text, ""
        yield from ((table[name], text, "") for table in alternates if name in table)

    vertical = _substitutions(font, "vert")
    for char, name in names.items():
        kind, _, upright = unicodedata.decomposition(char).partition(" ")
        if kind == "<vertical>" and " " not in upright:
            yield name, plain(chr(int(upright, 16))), "turned"
        elif name in vertical and char in TURNED + "～―":
            yield vertical[name], plain(char), "turned"
        elif name in vertical and (char in "、。，．" or "ぁ" <= char <= "ヶ"):
            yield vertical[name], plain(char), ""
    for feature, chars, form in (("smcp", SMALL_CAPITALS, "small"), ("onum", "0123456789", "old")):
        table = _substitutions(font, feature)
        yield from ((table[names[c]], c, form) for c in chars if names.get(c) in table)
    joined = _ligatures(font)
    for text in LIGATURES:
        if name := joined.get(tuple(names.get(char, "") for char in text)):
            yield name, text, ""


def foreign_examples(font: TTFont, script: str) -> Iterator[Example]:
    """A face made for the script also gives its joined and stacked forms, which have no code."""
    chars = {name: chr(code) for code, name in font.getBestCmap().items()}
    own = {
        name
        for name, char in chars.items()
        if unicodedata.name(char, "ICONS").startswith(script.upper())
        and unicodedata.category(char)[0] not in "NPSM"
    }
    dedicated = not any(char in "жĈ" for char in chars.values())
    names = font.getGlyphOrder()[1:]
    return (
        (name, "", script) for name in names if name in own or (dedicated and name not in chars)
    )


def _native(char: str, national: frozenset[str]) -> bool:
    if char == "\\":  # Japanese and Korean faces draw their currency sign here
        return False
    if "가" <= char <= "힣":
        return "가" in national
    return char in national or not is_han(char)


def _is_ornate(char: str) -> bool:
    name = unicodedata.name(char, "")
    return "MATHEMATICAL" in name and any(
        style in name for style in ("FRAKTUR", "DOUBLE-STRUCK", "BOLD", "SANS", "MONOSPACE")
    )


def _subtables(font: TTFont, *features: str) -> Iterator[Any]:
    table = font["GSUB"].table if "GSUB" in font else None
    if table is None or table.FeatureList is None:
        return
    records = (
        record for record in table.FeatureList.FeatureRecord if record.FeatureTag in features
    )
    for index in sorted({index for record in records for index in record.Feature.LookupListIndex}):
        for subtable in table.LookupList.Lookup[index].SubTable:
            yield getattr(subtable, "ExtSubTable", subtable)


def _substitutions(font: TTFont, feature: str) -> dict[str, str]:
    return {
        old: new if isinstance(new, str) else new[0]
        for subtable in _subtables(font, feature)
        for old, new in getattr(subtable, "mapping", {}).items()
        if isinstance(new, str) or len(new) == 1
    }


def _ligatures(font: TTFont) -> dict[tuple[str, ...], str]:
    return {
        (first, *ligature.Component): ligature.LigGlyph
        for subtable in _subtables(font, "liga", "dlig", "hlig")
        for first, ligatures in getattr(subtable, "ligatures", {}).items()
        for ligature in ligatures
    }
