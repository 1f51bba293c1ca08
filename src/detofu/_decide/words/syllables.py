"""Group a word's glyphs into the smallest runs that can be spelt on their own."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from detofu._decide.words.lexicon import Piece
from detofu._decide.words.verdicts import Verdicts
from detofu._scripts.properties import is_combining
from detofu._scripts.registry import Script
from detofu._values import NO_TEXT, Decision
from detofu.values import DOUBTFUL, Reason

_REACH = 6  # glyphs: how far a sign may be drawn from where it is typed


@dataclass(frozen=True)
class Syllable:
    places: tuple[int, ...]  # among the glyphs of its showing
    text: str
    confidence: float


def syllables(
    words: tuple[int, ...], verdicts: Verdicts, decisions: list[Decision]
) -> Iterator[Syllable]:
    """Those of a showing that its glyphs' final `decisions` do not spell one by one."""
    script, pieces = verdicts.lexicon.script, list[Piece]()
    for word in words:
        own = [verdicts.settled(p, decisions[p.glyph]) for p in verdicts.lexicon.pieces(word)]
        if pieces:
            own = [replace(piece, place=len(pieces) + piece.place) for piece in own]
        pieces = own + pieces if script.right_to_left else pieces + own
    starts = _starts([piece.part for piece in pieces], script)
    for start, end in pairwise([*starts, len(pieces)]):
        if syllable := _syllable(pieces[start:end], verdicts, decisions):
            yield syllable


def _syllable(
    pieces: list[Piece], verdicts: Verdicts, decisions: list[Decision]
) -> Syllable | None:
    script, labels = verdicts.lexicon.script, "".join(piece.part for piece in pieces)
    drawn = sorted(pieces, key=lambda piece: piece.place)
    alone = [decisions[piece.glyph] for piece in drawn]
    one_by_one = "".join(decision.text for decision in alone).replace(NO_TEXT, "")
    confidence = min(piece.confidence for piece in pieces)
    is_kept = all(decision.reason is Reason.KEPT for decision in alone)
    if not is_kept or any(verdicts.is_recovered(piece.glyph) for piece in pieces):
        text = verdicts.lexicon.text(labels)
    elif script.to_text:
        text = script.text(labels)
        has_marks = any(map(is_combining, unicodedata.normalize("NFKD", one_by_one)))
        if len(pieces) == 1 or not has_marks or text == unicodedata.normalize("NFC", one_by_one):
            return None  # the map is true, and nothing is drawn out of its typed order
    else:  # the map is true, and only a vowel point can be out of its place
        texts = [decisions[piece.glyph].text for piece in pieces]
        if not any(map(is_combining, texts)):
            return None
        text = "".join(texts)
    is_as_sure = confidence >= min(alone[0].confidence, DOUBTFUL)
    if len(pieces) == 1 and one_by_one in (labels, text) and is_as_sure:
        return None
    return Syllable(tuple(piece.place for piece in drawn), text, confidence)


def _starts(parts: Sequence[str], script: Script) -> list[int]:
    """A run ends where the text on either side does not depend on the other."""
    starts = [0]
    for at in range(1, len(parts)):
        before, after = "".join(parts[starts[-1] : at]), "".join(parts[at : at + _REACH])
        if before and parts[at] and _stand_apart(before, after, script):
            starts.append(at)
    return starts


@lru_cache(maxsize=1 << 14)
def _stand_apart(before: str, after: str, script: Script) -> bool:
    rest = script.text(after)
    return not is_combining(rest) and script.text(before) + rest == script.text(before + after)
