"""Test the text that a PDF claims for each glyph against the words that were read.

A font is doubted if several words contradict one entry of its map, or one word each contradicts
several entries, by both picture and language. In a doubted font, each entry that the words dispute
is overruled. The reader has blind spots, so there are exceptions:

- A letter that has no label keeps its entry, and its words do not count against other glyphs. That
  holds unless several such letters stand in words that read as a language which has none of them.
- A rare letter raises no doubt. It is overruled only if its glyph is common, or most of the map is
  false.
- If the words are no language, as codes are not, a quarter of the entries must be disputed.
"""

import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import lru_cache

from detofu._decide.status import has_text
from detofu._decide.words.solver import WordReading, weigh, with_part
from detofu._decide.words.votes import Parts, Tally
from detofu._language.word_ngrams import NO_LANGUAGE, Language, likeliest_language
from detofu._scripts.properties import is_combining
from detofu._scripts.properties import script as script_of
from detofu._scripts.registry import Script
from detofu._values import NO_TEXT, GlyphUse

_MIRRORED = str.maketrans("()[]{}<>«»", ")(][}{><»«")
_MOSTLY = 0.5  # of a font's glyphs
_MAP_VOTES, _HINT_VOTES = 2.0, 1.0
_NO_TEXT_VOTES = 20.0  # high, so that dots never take the text that a repair gave to their letter
# Evidence against a claim, in nats: the most that one word gives, and the totals that are needed.
_MOST_FROM_A_WORD = 12.0
_TO_DOUBT_A_FONT, _TO_REFUTE, _TO_ADD_A_SIGN = 20.0, 6.0, 2.0
_DISSENT = 0.3  # the share of a glyph's words that must speak against its claim
_CLEAR_DISSENT = 0.75  # the same share, for a claim to raise doubt about its font
_SEVERAL, _SEVERAL_SHARE = 3, 0.08  # disputed claims that put a font in doubt: a count and a share
_MANY_SHARE = 0.25  # the share that is needed where the words are no language
_FEWEST_WORDS, _PROSE = 12, 0.5  # to show that words are prose: a count, and nats for each letter
_TOO_MANY_WORDS = 0.03  # a glyph in a larger share of all words cannot be a rare letter


@dataclass(frozen=True)
class Claims:
    ways: dict[int, list[str]]  # the parts that a glyph may have if its given text is true
    hints: dict[int, Tally]
    fonts: set[int]  # the fonts whose claims are mostly in the script
    unlabelled: set[int]  # the glyphs that claim a letter of the script that the reader lacks


def claims_of(numbers: set[int], glyphs: list[GlyphUse], script: Script) -> Claims:
    in_script: dict[int, list[bool]] = defaultdict(list)
    unlabelled = set()
    for number in numbers:
        given = glyphs[number].given
        if given:
            ways = ways_of(given.text, script)
            if ways and any(way.strip(script.letters) == "" for way in ways):
                in_script[glyphs[number].font].append(True)
            elif not ways and has_text(glyphs[number]) and _is_in(script, given.text):
                in_script[glyphs[number].font].append(True)
                unlabelled.add(number)
            elif given.text.isalpha():
                in_script[glyphs[number].font].append(False)
    fonts = {font for font, said in in_script.items() if sum(said) > _MOSTLY * len(said)}
    ways_by_glyph, hints = {}, {}
    for number in sorted(numbers):
        glyph = glyphs[number]
        hinted = [way for hint in glyph.hints for way in ways_of(hint.text, script)]
        hints[number] = {way: _HINT_VOTES for way in hinted if not way.isascii()}
        if glyph.given and glyph.given.text == NO_TEXT:
            hints[number] = {"": _NO_TEXT_VOTES}
        elif glyph.given and glyph.font in fonts and (ways := ways_of(glyph.given.text, script)):
            ways_by_glyph[number] = ways
            hints[number] |= dict.fromkeys(ways, _MAP_VOTES)
    return Claims(ways_by_glyph, hints, fonts, unlabelled)


def without_false_letters(
    claims: Claims, readings: list[WordReading], glyphs: list[GlyphUse], language: Language
) -> tuple[Claims, set[int]]:
    """Find the claims of unlabelled letters that are false, and stop sparing them.

    A map that is off by a few code points names such letters, and unassigned ones. A true map of
    a language that we do not know names them too, but then their words are no prose.
    """
    by_font: dict[int, dict[int, str]] = defaultdict(dict)
    for glyph in {glyph for reading in readings for glyph in reading.glyphs}:
        text = given.text if (given := glyphs[glyph].given) else ""
        if glyph in claims.unlabelled or any(map(_is_unassigned, text)):
            by_font[glyphs[glyph].font][glyph] = text
    false = set[int]()
    for texts in by_font.values():
        letters = {glyph for glyph, text in texts.items() if not is_combining(text)}
        words = [reading.seen for reading in readings if not letters.isdisjoint(reading.glyphs)]
        is_enough = len({texts[glyph] for glyph in letters}) >= _SEVERAL
        if is_enough and len(words) >= _FEWEST_WORDS and language.gain_from_context(words) > _PROSE:
            false |= texts.keys()
    return replace(claims, unlabelled=claims.unlabelled - false), false


def _is_unassigned(char: str) -> bool:
    return unicodedata.category(char) == "Cn"


def _is_in(script: Script, text: str) -> bool:
    return any(script_of(char) == script.code for char in text)


@lru_cache(maxsize=1 << 12)
def ways_of(text: str, script: Script) -> list[str]:
    """The parts that agree with a text. A character that has no label has none."""
    ways = script.ways_to_draw(text)
    if len(text) == 1 and text.isdecimal():  # many fonts map their own digits to ASCII's
        value = unicodedata.decimal(text)
        ways += [digit for digit in script.digits if unicodedata.decimal(digit, None) == value]
    if script.right_to_left:
        ways.append(text.translate(_MIRRORED))
    return [way for way in dict.fromkeys(ways) if not set(way).difference(script.alphabet)]


def fuller_readings(
    readings: list[WordReading], claims: Claims, suspects: set[int]
) -> dict[int, Tally]:
    """Votes for parts that extend a claim. Microsoft Word's maps omit a reph or a virama."""
    fuller: dict[int, Tally] = defaultdict(dict)
    for reading in readings:
        for glyph, part in zip(reading.glyphs, reading.cut, strict=True):
            if glyph in suspects and _is_fuller(part, claims.ways[glyph]):
                fuller[glyph][part] = _MAP_VOTES
    return fuller


def _is_fuller(part: str, ways: list[str]) -> bool:
    return part not in ways and any(Counter(way) < Counter(part) for way in ways)


@dataclass
class _ClaimEvidence:
    """The evidence against one claim."""

    words: int = 0
    dissenting: int = 0
    against: float = 0  # nats
    picture_against: float = 0
    language_against: float = 0
    fuller: int = 0  # words in which the glyph was read as its claim plus more labels
    read: str = ""  # all the parts that were read in place of the claim

    @property
    def is_proved(self) -> bool:
        """An added sign needs less proof: the reader often misses one, but seldom invents one."""
        return self.against > (_TO_ADD_A_SIGN if 2 * self.fuller > self.words else _TO_REFUTE)


def refuted(
    readings: list[WordReading], claims: Claims, glyphs: list[GlyphUse], language: Language
) -> set[int]:
    """The glyphs whose claims are false.

    The reader may misread an unusual typeface in every word. So a claim is overruled only if its
    font as a whole is in doubt.
    """
    cases, script = _evidence_against(readings, claims, language), language.script
    rare = {
        glyph
        for glyph, ways in claims.ways.items()
        if not any(map(language.rare_letters.isdisjoint, ways))
    }
    claimed = Counter(glyphs[glyph].font for glyph in claims.ways)
    suspects: dict[int, list[_ClaimEvidence]] = defaultdict(list)
    for glyph, case in cases.items():
        if glyph not in rare and _speaks_against_font(glyphs[glyph], case, language):
            suspects[glyphs[glyph].font].append(case)
    lookalikes = _shared_forms(readings, glyphs, language)
    doubted = {font for font, own in suspects.items() if _is_in_doubt(own, claimed[font])}
    doubted |= {glyphs[glyph].font for glyph in lookalikes}
    if doubted and language.gain_from_context([reading.seen for reading in readings]) < NO_LANGUAGE:
        # The reader makes far more errors in codes, or in a language that has no model.
        doubted = {font for font in doubted if len(suspects[font]) > _MANY_SHARE * claimed[font]}
        lookalikes.clear()

    disputed = {
        glyph
        for glyph, case in cases.items()
        if glyphs[glyph].font in doubted
        and case.dissenting >= _DISSENT * case.words
        and (case.read or _claims_a_letter(glyphs[glyph], case, script))
    }
    # If most of a map is disputed, its other disputed entries need no further proof.
    lost = Counter(glyphs[glyph].font for glyph in disputed)
    worthless = {font for font in doubted if lost[font] > _MOSTLY * claimed[font]}
    spared = {glyph for glyph in rare if cases[glyph].words <= 1 + _TOO_MANY_WORDS * len(readings)}
    proved = {glyph for glyph in disputed - spared if cases[glyph].is_proved}
    return lookalikes | proved | {glyph for glyph in disputed if glyphs[glyph].font in worthless}


def _speaks_against_font(glyph: GlyphUse, case: _ClaimEvidence, language: Language) -> bool:
    """Do most of the glyph's words dispute its letter?

    The language model alone is not enough. The pictures must agree, unless the language never uses
    that letter.
    """
    is_unused = glyph.given is not None and language.spelt(glyph.given.text) != glyph.given.text
    return (
        case.dissenting >= _CLEAR_DISSENT * case.words
        and (case.picture_against > _TO_REFUTE or is_unused)
        and _claims_a_letter(glyph, case, language.script)
    )


def _is_in_doubt(suspects: list[_ClaimEvidence], claims: int) -> bool:
    """Is there strong evidence against one of a font's claims, or some against several?"""
    nats = [min(case.against, 2 * case.language_against) for case in suspects]
    strong = sum(each > _TO_REFUTE for each in nats)
    return max(nats) > _TO_DOUBT_A_FONT or strong >= max(_SEVERAL, _SEVERAL_SHARE * claims)


def _claims_a_letter(glyph: GlyphUse, case: _ClaimEvidence, script: Script) -> bool:
    """Can the reader judge this claim? It often overlooks small punctuation.

    It judges a Latin letter only where it sees nothing, as in a kashida that is mapped to one.
    """
    labels = "".join(ways_of(glyph.given.text, script)) if glyph.given else ""
    return script.has_letters(labels) or (labels.isalpha() and not case.read)


def _evidence_against(
    readings: list[WordReading], claims: Claims, language: Language
) -> dict[int, _ClaimEvidence]:
    """Compare each word as it was read with the same word as its glyphs' claims spell it."""
    trials: list[tuple[WordReading, int, list[Parts]]] = []
    cases: dict[int, _ClaimEvidence] = defaultdict(_ClaimEvidence)
    for reading in readings:
        if not claims.unlabelled.isdisjoint(reading.glyphs):
            continue  # the reader misspells such a word, and the neighbours would be blamed
        claimed = tuple(
            part if part in (ways := claims.ways.get(glyph, [part])) else ways[0]
            for glyph, part in zip(reading.glyphs, reading.parts, strict=True)
        )
        for at, glyph in enumerate(reading.glyphs):
            cases[glyph].words += 1
            if claimed[at] != reading.parts[at]:
                bases = (reading.parts, claimed)
                candidates = [
                    with_part(base, at, way) for base in bases for way in claims.ways[glyph]
                ]
                reading.candidates.update(candidates)
                trials.append((reading, glyph, candidates))
    weigh(readings, language)
    for reading, glyph, candidates in trials:
        best, case = max(candidates, key=reading.evidence), cases[glyph]
        part = reading.parts[reading.glyphs.index(glyph)]
        case.read += part
        case.fuller += _is_fuller(part, claims.ways[glyph])
        read, claimed_labels = reading.script.joined(reading.parts), reading.script.joined(best)
        if language.script.text(read) != language.script.text(claimed_labels):
            against = reading.evidence(reading.parts) - reading.evidence(best)
            case.dissenting += against > 0
            case.against += min(against, _MOST_FROM_A_WORD)
            case.picture_against += reading.pictures[read] - reading.pictures[claimed_labels]
            case.language_against += reading.languages[read] - reading.languages[claimed_labels]
    return cases


def _shared_forms(
    readings: list[WordReading], glyphs: list[GlyphUse], language: Language
) -> set[int]:
    """The glyphs that are mapped to another language's letter of the same shape.

    Inside a word, Urdu and Persian yeh and kaf look exactly like Arabic's. A map that is made from
    the font's cmap table gives the Arabic letter there, and the right one only at the end of a
    word.
    """
    script = language.script
    words: dict[int, list[str]] = defaultdict(list)
    final = set()  # the glyphs that are a word's last letter somewhere
    for reading in readings:
        parts = zip(reading.glyphs, reading.parts, strict=True)
        letters = [glyph for glyph, part in parts if part.isalpha()]
        final.update(letters[-1:])
        for glyph in letters:
            words[glyph].append(script.joined(reading.parts))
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
