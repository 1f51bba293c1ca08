"""What a PDF claims of the glyphs of these scripts, and whether the words bear it out."""

import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import lru_cache

from detofu._decide.words.language import Language
from detofu._decide.words.solver import Entry, weigh, with_part
from detofu._decide.words.votes import Parts, Tally
from detofu._spelling import Script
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


@dataclass(frozen=True)
class Claims:
    ways: dict[int, list[str]]  # the parts that a glyph may have if its given text is true
    hints: dict[int, Tally]
    fonts: set[int]  # those whose given texts are mostly in the script


def claims_of(numbers: set[int], glyphs: list[GlyphUse], script: Script) -> Claims:
    in_script: dict[int, list[bool]] = defaultdict(list)
    for number in numbers:
        given = glyphs[number].given
        if given:
            ways = ways_of(given.text, script)
            if ways and any(way.strip(script.letters) == "" for way in ways):
                in_script[glyphs[number].font].append(True)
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
    return Claims(ways_by_glyph, hints, fonts)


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

    The reader may misread a strange typeface every time. So a font is doubted only for a glyph that
    several words speak against, and only if its claims also make for worse words than we read.
    """
    cases = _cases(entries, claims, language)
    doubted = {
        glyphs[glyph].font
        for glyph, case in cases.items()
        if case.dissenting >= _CLEAR_DISSENT * case.words
        and min(case.against, 2 * case.language_against) > _TO_DOUBT_A_FONT
        and _is_of_script(glyphs[glyph], language.script)
    }
    disputed = {
        glyph
        for glyph, case in cases.items()
        if glyphs[glyph].font in doubted
        and case.dissenting >= _DISSENT * case.words
        and (case.read or _is_of_script(glyphs[glyph], language.script))
    }
    # A map that is mostly disputed is no witness for the rest of its disputed glyphs.
    claimed = Counter(glyphs[glyph].font for glyph in claims.ways)
    lost = Counter(glyphs[glyph].font for glyph in disputed)
    worthless = {font for font in doubted if lost[font] > _MOSTLY * claimed[font]}
    return {g for g in disputed if cases[g].is_proved or glyphs[g].font in worthless}


def _is_of_script(glyph: GlyphUse, script: Script) -> bool:
    """Does it claim a letter? The reader often overlooks a small stop or quote, and they cost."""
    return glyph.given is not None and any(
        label in script.letters for label in "".join(ways_of(glyph.given.text, script))
    )


def _cases(entries: list[Entry], claims: Claims, language: Language) -> dict[int, _Case]:
    trials: list[tuple[Entry, int, list[Parts]]] = []
    cases: dict[int, _Case] = defaultdict(_Case)
    for entry in entries:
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
            case.language_against += entry.languages[read] - entry.languages[claimed_labels]
    return cases
