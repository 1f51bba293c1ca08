"""Strips of words, drawn clean at twice the reader's size, with their labels."""

import math
import random
from collections import defaultdict
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from detofu._render.word_images import HEIGHT, INK_SPREAD, NASTALIQ_ZOOM
from detofu._scripts.registry import LATIN, scripts, substituted
from training.words.faces import Bitmap, Face, faces
from training.words.phrases import Phrases, Run, gibberish
from training.words.styles import NASTALIQ, OTHER, SHARES, STYLES, script_code
from training.words.vocabulary import LANGUAGES

WIDTH = 384  # of the reader's pictures
FINE = 2  # strips are composed at this many times their final size
CANVAS = 100, 1040  # rows and columns
_FEATURES = {"liga": 0.8, "calt": 0.8, "kern": 0.8, "dlig": 0.3, "ss01": 0.1, "salt": 0.1}
_UNSPACED = ("Thai", "Tibt", "Khmr", "Mymr", "Laoo")
_LATIN_WORDS = 0.03  # among those of another script
_CUTS = 0.015  # of glyphs: the package cuts words at wide gaps, and long ones almost anywhere
_UNZOOMED = 0.15  # of Nastaliq, which the package first sees at the usual size
# The logarithm by which letters are narrowed. Print has narrower Nastaliq than open fonts have.
_SQUEEZE, _NASTALIQ_SQUEEZE = 0.02, 0.1
_STEEPNESS = 0.12  # its standard deviation, as a share
_MARGIN = 3 * FINE  # columns beside a word's ink, in which a label may still lie


@dataclass(frozen=True)
class Strip:
    canvas: NDArray[np.uint8]
    length: int  # the columns that are to fill the reader's picture
    styles: NDArray[np.int8]  # by column, the place in STYLES, or -1 in a gap
    labels: str
    style: str


@dataclass
class _Line:
    glyphs: list[tuple[Bitmap, int, int]]  # each with the column and the height of its top left
    runs: list[tuple[Run, int, int]]  # each with the columns of its ink


class Strips:
    def __init__(self, phrases: list[Phrases], typefaces: list[Face]) -> None:
        self._phrases: dict[str, list[Phrases]] = defaultdict(list)
        for each in phrases:
            self._phrases[each.language.script.code].append(each)
        self._phrases[NASTALIQ] = [p for p in phrases if p.language.tag == "ur"]
        self._framings: dict[Face, tuple[int, float]] = {}
        self._taught = [face for face in typefaces if not face.held_out]
        totals = {s: sum(f.weight for f in self._taught if f.style == s) for s in SHARES}
        self._weights = list(
            accumulate(SHARES[f.style] * f.weight / totals[f.style] for f in self._taught)
        )

    @classmethod
    def fetch(cls, work: Path) -> "Strips":
        return cls([Phrases(language, work) for language in LANGUAGES], list(faces(work)))

    def draw(self, chance: random.Random) -> Strip:
        [face] = chance.choices(self._taught, cum_weights=self._weights)
        return self.draw_in(face, chance)

    def draw_in(self, face: Face, chance: random.Random) -> Strip:
        is_nastaliq = face.style == NASTALIQ
        size, middle = self._framing(face, is_nastaliq and chance.random() > _UNZOOMED)
        usual = _NASTALIQ_SQUEEZE if is_nastaliq else _SQUEEZE
        squeeze = min(max(chance.gauss(usual, 0.15), -0.35), 0.3)
        length = int(WIDTH * FINE * math.exp(squeeze))
        line = self._line(face, size, length, chance, max(0, chance.uniform(-0.25, 1)))
        styles = np.full(CANVAS[1], -1, np.int8)
        for _, left, right in line.runs:
            styles[max(0, left - _MARGIN) : right + _MARGIN] = 0
        for run, left, right in line.runs:
            if not run.text.isascii() and run.text not in scripts()[LATIN].own:
                styles[max(0, left) : right] = STYLES.index(face.style)
            elif run.text[0].isalpha():
                styles[max(0, left) : right] = STYLES.index(LATIN)
        labels = "".join(run.labels for run, _, _ in line.runs)
        if face.variant:
            labels = substituted(labels, scripts()[face.style].to_variant)
        return Strip(_composed(line, CANVAS, middle), length, styles, labels, face.style)

    def word(self, face: Face, chance: random.Random) -> tuple[NDArray[np.uint8], str]:
        """A plain word's picture, as the package would draw it, and its labels."""
        size, middle = self._framing(face, face.style == NASTALIQ)
        [run] = self._token(face, chance, plain=True)
        line, pen = _Line([], []), 0.0
        for glyph, x, y, advance in face.shape(run.text, run.right_to_left, {}):
            bitmap = face.bitmap(glyph, size)
            left = round((pen + x) * size) + bitmap.left
            line.glyphs.append((bitmap, left, round(y * size) + bitmap.top))
            pen += advance
        start = min(left for _, left, _ in line.glyphs) - 2 * _MARGIN
        end = max(left + bitmap.pixels.shape[1] for bitmap, left, _ in line.glyphs) + 2 * _MARGIN
        line.glyphs = [(bitmap, left - start, top) for bitmap, left, top in line.glyphs]
        width = math.ceil((end - start) / (4 * FINE)) * 4 * FINE
        fine = _composed(line, (HEIGHT * FINE, width), middle)
        return np.asarray(Image.fromarray(fine).reduce(FINE)), run.labels

    def _line(
        self, face: Face, size: int, length: int, chance: random.Random, looseness: float
    ) -> _Line:
        features = {name: chance.random() < share for name, share in _FEATURES.items()}
        is_cursive = script_code(face.style) == "Arab"
        tracking = chance.gauss(0.005, 0.025) * looseness * (not is_cursive)
        cuts = 0 if is_cursive else _CUTS * looseness
        line, pen, misses = _Line([], []), chance.uniform(4, 10) * FINE, 0
        while misses < 2:
            word, end = _Line([], []), pen
            # Nastaliq faces differ in how steeply their letters descend.
            steepness = 1 + chance.gauss(0, _STEEPNESS) * looseness * (face.style == NASTALIQ)
            for run in self._token(face, chance):
                inked = []
                for glyph, x, y, advance in face.shape(run.text, run.right_to_left, features):
                    if advance and inked and chance.random() < cuts:
                        end += chance.uniform(2, 15) * FINE
                    # Legacy fonts have one place for a sign, whatever its letter.
                    play = looseness * (0.015 if advance else 0.14)
                    x += (chance.random() - 0.5) * play * (1 if advance else 1.3)
                    y = y * steepness + (chance.random() - 0.5) * play * 0.7
                    bitmap = face.bitmap(glyph, size)
                    if bitmap.pixels.size:
                        left = round(end + x * size) + bitmap.left
                        inked.append((bitmap, left, round(y * size) + bitmap.top))
                    end += (advance + tracking) * size if advance else 0
                if inked:
                    word.glyphs += inked
                    right = max(left + bitmap.pixels.shape[1] for bitmap, left, _ in inked)
                    word.runs.append((run, min(left for _, left, _ in inked), right))
            if end > length - 5 * FINE:
                misses += 1
                continue
            line.glyphs += word.glyphs
            line.runs += word.runs
            pen = end + _gap(face.style, chance) * FINE
        return line

    def _token(self, face: Face, chance: random.Random, plain: bool = False) -> list[Run]:
        if face.style == OTHER:
            return gibberish(face.characters, chance)
        for _ in range(200):
            is_latin = not plain and chance.random() < _LATIN_WORDS
            sources = self._phrases[LATIN if is_latin else face.style]
            [phrases] = chance.choices(sources, [source.language.share for source in sources])
            runs = [phrases.plain(face, chance)] if plain else phrases.token(face, chance)
            if all(face.characters.issuperset(run.text) for run in runs):
                return runs
        raise ValueError(f"{face.path} does not cover {face.style}")

    def _framing(self, face: Face, is_zoomed: bool) -> tuple[int, float]:
        """The size at which the face's ink is spread as the reader expects, and its middle."""
        if face not in self._framings:
            trial, height, width = 30, 160, 2500
            line = self._line(face, trial, width, random.Random(0), looseness=0)
            ink = _composed(line, (height, width), 0).sum(axis=1)
            heights = height / 2 - np.arange(height) - 0.5
            middle = np.average(heights, weights=ink)
            spread = np.average((heights - middle) ** 2, weights=ink) ** 0.5
            size = round(trial * INK_SPREAD * FINE / spread)
            self._framings[face] = size, middle * size / trial
        size, middle = self._framings[face]
        zoom = NASTALIQ_ZOOM if is_zoomed else 1
        return round(size * zoom), middle * zoom


def _gap(style: str, chance: random.Random) -> float:
    """Pixels between two words."""
    if style in _UNSPACED and chance.random() < 0.65:
        return 0
    if style == NASTALIQ and chance.random() < 0.7:
        return chance.uniform(-1, 3)
    return chance.uniform(5, 18)


def _composed(line: _Line, shape: tuple[int, int], middle: float) -> NDArray[np.uint8]:
    canvas = np.zeros(shape, np.uint8)
    baseline = round(shape[0] / 2 + middle)
    for bitmap, left, height in line.glyphs:
        ink, top = bitmap.pixels, baseline - height
        if top < 0 or left < 0:
            ink, top, left = ink[max(0, -top) :, max(0, -left) :], max(0, top), max(0, left)
        area = canvas[top : top + ink.shape[0], left : left + ink.shape[1]]
        if area.shape != ink.shape:
            ink = ink[: area.shape[0], : area.shape[1]]
        np.maximum(area, ink, out=area)
    return canvas
