"""What a PDF claims of the glyphs of these scripts, and whether the words bear it out."""

import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import lru_cache

from detofu._decide.status import has_text
from detofu._decide.words.shared_forms import shared_forms
from detofu._decide.words.solver import Entry, weigh, with_part
from detofu._decide.words.votes import Parts, Tally
from detofu._language.word_ngrams import NO_LANGUAGE, Language, rare_letters
from detofu._scripts.properties import script as script_of
from detofu._scripts.registry import Script
from detofu._values import NO_TEXT, GlyphUse

_MIRRORED = str.maketrans("()[]{}<>«»", ")(][}{><»«")
_MOSTLY = 0.5  # of a font's glyphs
_MAP_VOTES, _HINT_VOTES = 2.0, 1.0
_NO_TEXT_VOTES = 20.0  # else the dots might take the text that a repair gave to their letter
# Nats against a claim, from one word at most and from all of a glyph's words.
_MOST_FROM_A_WORD = 12.0
_TO_DOUBT_A_FONT, _TO_REFUTE, _TO_ADD = 20.0, 6.0, 2.0
_DISSENT = 0.3  # the share of a glyph's words that must speak against its claim
_CLEAR_DISSENT = 0.75
_SEVERAL, _SEVERAL_SHARE = 3, 0.08  # of the claims of a font
_MANY_SHARE = 0.25
_TOO_MANY_WORDS = 0.03  # a share of all words: more than hold any rare letter


@dataclass(frozen=True)
class Claims:
    ways: dict[int, list[str]]  # the parts that a glyph may have if its given text is true
    hints: dict[int, Tally]
    fonts: set[int]  # those whose given texts are mostly in the script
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


def _is_in(script: Script, text: str) -> bool:
    return any(script_of(char) == script.code for char in text)


@lru_cache(maxsize=1 << 12)
def ways_of(text: str, script: Script) -> list[str]:
    """The parts that agree with a text. There are none for a character that has no label."""
    ways = script.ways_to_draw(text)
    if len(text) == 1 and text.isdecimal():  # many fonts draw their own digits for ASCII's
        value = unicodedata.decimal(text)
        ways += [digit for digit in script.digits if unicodedata.decimal(digit) == value]
    if script.right_to_left:
        ways.append(text.translate(_MIRRORED))
    return [way for way in dict.fromkeys(ways) if not set(way).difference(script.alphabet)]


def fuller_readings(entries: list[Entry], claims: Claims, suspects: set[int]) -> dict[int, Tally]:
    """What the reader saw in a glyph beyond its claim: Word's maps leave out a reph or a virama."""
    fuller: dict[int, Tally] = defaultdict(dict)
    for entry in entries:
        for glyph, part in zip(entry.glyphs, entry.cut, strict=True):
            if glyph in suspects and _is_fuller(part, claims.ways[glyph]):
                fuller[glyph][part] = _MAP_VOTES
    return fuller


def _is_fuller(part: str, ways: list[str]) -> bool:
    return part not in ways and any(Counter(way) < Counter(part) for way in ways)


@dataclass
class _Case:
    """The evidence against one claim."""

    words: int = 0
    dissenting: int = 0
    against: float = 0  # nats
    picture_against: float = 0
    language_against: float = 0
    fuller: int = 0  # words that gave the glyph its claim and more
    read: str = ""  # all that the words gave the glyph instead

    @property
    def is_proved(self) -> bool:
        """The reader overlooks a sign far more often than it imagines one."""
        return self.against > (_TO_ADD if 2 * self.fuller > self.words else _TO_REFUTE)


def refuted(
    entries: list[Entry], claims: Claims, glyphs: list[GlyphUse], language: Language
) -> set[int]:
    """The glyphs whose claims are false.

    The reader may misread a strange typeface every time. So a claim is overruled only in a font
    that is in doubt as a whole. The reader takes a rare letter for a common one, so such a claim
    stands unless its glyph is common, or most of the map is false.
    """
    cases, script = _cases(entries, claims, language), language.script
    rare = {
        glyph
        for glyph, ways in claims.ways.items()
        if not any(map(rare_letters(script).isdisjoint, ways))
    }
    claimed = Counter(glyphs[glyph].font for glyph in claims.ways)
    suspects: dict[int, list[_Case]] = defaultdict(list)
    for glyph, case in cases.items():
        if glyph not in rare and _speaks_against_font(glyphs[glyph], case, language):
            suspects[glyphs[glyph].font].append(case)
    lookalikes = shared_forms(entries, glyphs, language)
    doubted = {font for font, own in suspects.items() if _is_in_doubt(own, claimed[font])}
    doubted |= {glyphs[glyph].font for glyph in lookalikes}
    if doubted and language.gain_from_context([entry.seen for entry in entries]) < NO_LANGUAGE:
        # The reader errs far more in codes, or in a language that we lack.
        doubted = {font for font in doubted if len(suspects[font]) > _MANY_SHARE * claimed[font]}
        lookalikes.clear()

    disputed = {
        glyph
        for glyph, case in cases.items()
        if glyphs[glyph].font in doubted
        and case.dissenting >= _DISSENT * case.words
        and (case.read or _claims_a_letter(glyphs[glyph], case, script))
    }
    # A map that is mostly disputed is no witness for the rest of its disputed glyphs.
    lost = Counter(glyphs[glyph].font for glyph in disputed)
    worthless = {font for font in doubted if lost[font] > _MOSTLY * claimed[font]}
    spared = {glyph for glyph in rare if cases[glyph].words <= 1 + _TOO_MANY_WORDS * len(entries)}
    proved = {glyph for glyph in disputed - spared if cases[glyph].is_proved}
    return lookalikes | proved | {glyph for glyph in disputed if glyphs[glyph].font in worthless}


def _speaks_against_font(glyph: GlyphUse, case: _Case, language: Language) -> bool:
    """Do most of its words dispute its letter? That another is more common is not enough.

    The pictures must dispute it too, unless the language has no use for that letter at all.
    """
    is_unused = glyph.given is not None and language.spelt(glyph.given.text) != glyph.given.text
    return (
        case.dissenting >= _CLEAR_DISSENT * case.words
        and (case.picture_against > _TO_REFUTE or is_unused)
        and _claims_a_letter(glyph, case, language.script)
    )


def _is_in_doubt(suspects: list[_Case], claims: int) -> bool:
    """Do several words speak against one claim of a font, or a word each against several?"""
    nats = [min(case.against, 2 * case.language_against) for case in suspects]
    strong = sum(each > _TO_REFUTE for each in nats)
    return max(nats) > _TO_DOUBT_A_FONT or strong >= max(_SEVERAL, _SEVERAL_SHARE * claims)


def _claims_a_letter(glyph: GlyphUse, case: _Case, script: Script) -> bool:
    """The reader often overlooks a small stop or quote, so it is no judge of those.

    Nor is it of a Latin letter, unless it sees none at all, as in a kashida that is mapped to one.
    """
    labels = "".join(ways_of(glyph.given.text, script)) if glyph.given else ""
    return any(label in script.letters for label in labels) or (labels.isalpha() and not case.read)


def _cases(entries: list[Entry], claims: Claims, language: Language) -> dict[int, _Case]:
    trials: list[tuple[Entry, int, list[Parts]]] = []
    cases: dict[int, _Case] = defaultdict(_Case)
    for entry in entries:
        if not claims.unlabelled.isdisjoint(entry.glyphs):
            continue  # the reader misspells such a word, and the neighbours would be blamed
        claimed = tuple(
            part if part in (ways := claims.ways.get(glyph, [part])) else ways[0]
            for glyph, part in zip(entry.glyphs, entry.parts, strict=True)
        )
        for at, glyph in enumerate(entry.glyphs):
            cases[glyph].words += 1
            if claimed[at] != entry.parts[at]:
                bases = (entry.parts, claimed)
                rivals = [with_part(base, at, way) for base in bases for way in claims.ways[glyph]]
                entry.rivals.update(rivals)
                trials.append((entry, glyph, rivals))
    weigh(entries, language)
    for entry, glyph, rivals in trials:
        best, case = max(rivals, key=entry.evidence), cases[glyph]
        part = entry.parts[entry.glyphs.index(glyph)]
        case.read += part
        case.fuller += _is_fuller(part, claims.ways[glyph])
        read, claimed_labels = entry.script.joined(entry.parts), entry.script.joined(best)
        if language.script.text(read) != language.script.text(claimed_labels):
            against = entry.evidence(entry.parts) - entry.evidence(best)
            case.dissenting += against > 0
            case.against += min(against, _MOST_FROM_A_WORD)
            case.picture_against += entry.pictures[read] - entry.pictures[claimed_labels]
            case.language_against += entry.languages[read] - entry.languages[claimed_labels]
    return cases
