"""Letters that are mapped to those of another language, whose glyphs they share.

Within a word, Urdu and Persian yeh and kaf are drawn just as Arabic's are. A map that is made from
the font's cmap gives the Arabic letter there, and the true one only at the end of a word.
"""

import unicodedata
from collections import defaultdict

from detofu._decide.words.solver import Entry
from detofu._language.word_ngrams import Language, likeliest_language
from detofu._values import GlyphUse


def shared_forms(entries: list[Entry], glyphs: list[GlyphUse], language: Language) -> set[int]:
    """The glyphs that claim a letter which the language of their words writes otherwise."""
    script = language.script
    words: dict[int, list[str]] = defaultdict(list)
    final = set()  # the glyphs that are a word's last letter somewhere
    for entry in entries:
        parts = zip(entry.glyphs, entry.parts, strict=True)
        letters = [glyph for glyph, part in parts if part.isalpha()]
        final.update(letters[-1:])
        for glyph in letters:
            words[glyph].append(script.joined(entry.parts))
    texts = {
        glyph: unicodedata.normalize("NFKC", given.text)
        for glyph in words
        if (given := glyphs[glyph].given)
    }
    within = {(glyphs[glyph].font, text) for glyph, text in texts.items() if glyph not in final}
    only_final = {(glyphs[glyph].font, text) for glyph, text in texts.items()} - within
    return {
        glyph
        for glyph, text in texts.items()
        if glyph not in final
        and (glyphs[glyph].font, own := language.spelt(text)) in only_final
        and likeliest_language(script, words[glyph], ()).spelt(text) == own
    }
