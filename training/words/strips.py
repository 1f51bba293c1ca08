"""Strips of words as the reader sees them, varied to stand for typefaces that it never met."""

import random
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from detofu._render.word_images import HEIGHT, INK_SPREAD
from detofu._scripts.registry import scripts, substituted
from training.words.faces import Bitmap, Face, faces
from training.words.phrases import Phrases, Run, gibberish
from training.words.vocabulary import LANGUAGES

WIDTH = 320
# How often each style is drawn. The last two have no labels: the reader only learns to know them.
STYLES = {
    "Arab": 18, "Hebr": 6, "Deva": 25, "Beng": 14, "Taml": 6, "Telu": 13, "Thai": 7, "Tibt": 6,
    "Latn": 3, "Nastaliq": 0.7, "Other": 1.8,
}  # fmt: skip
_FINE = 3  # strips are composed at this many times their final size
_FEATURES = {"liga": 0.8, "calt": 0.8, "kern": 0.8, "dlig": 0.35}  # how often each is on


@dataclass(frozen=True)
class Strip:
    pixels: NDArray[np.uint8]
    labels: str
    style: str


@dataclass(frozen=True)
class _Placed:
    bitmap: Bitmap
    x: float
    y: float


class Strips:
    def __init__(self, work: Path) -> None:
        self._phrases: dict[str, list[Phrases]] = defaultdict(list)
        for language in LANGUAGES:
            self._phrases[language.script.code].append(Phrases(language, work))
        self._phrases["Nastaliq"] = [p for p in self._phrases["Arab"] if p.language.tag == "ur"]
        self._framings: dict[Face, tuple[int, float]] = {}
        self.faces = list(faces(work))
        self._taught = {
            s: [f for f in self.faces if f.style == s and not f.held_out] for s in STYLES
        }

    def draw(self, chance: random.Random) -> Strip:
        [style] = chance.choices(list(STYLES), list(STYLES.values()))
        fitting = self._taught[style]
        [face] = chance.choices(fitting, [face.weight for face in fitting])
        return self.draw_in(face, chance, varied=chance.random() < 0.8)

    def draw_in(self, face: Face, chance: random.Random, varied: bool) -> Strip:
        size, middle = self._framing(face)
        jitter = chance.gauss if varied else lambda mean, _: mean
        scale = np.exp(np.clip(jitter(0, 0.11), -0.3, 0.25))
        stretch = np.exp(np.clip(jitter(-0.03, 0.11), -0.3, 0.3))
        width = int(WIDTH * _FINE / scale / stretch)
        placed, labels = self._line(face, size, width, chance, varied)
        fine = _composed(placed, width, 2 * HEIGHT * _FINE, middle + jitter(0, 1.1 * _FINE))
        if varied:
            fine = _reweighted(fine, chance)
        rows = _wavy(HEIGHT * _FINE, 6, jitter(0, 0.15), chance) * HEIGHT * _FINE / scale
        rows += HEIGHT * _FINE - rows[len(rows) // 2]
        columns = _wavy(WIDTH * _FINE, 70, jitter(0, 0.2), chance) * (width - 1)
        fine = fine.take(rows.astype(int), 0, mode="clip").take(columns.astype(int), 1)
        if varied and chance.random() < 0.16:
            fine = _slanted(fine, chance.uniform(-0.08, 0.34))
        pixels = np.asarray(Image.fromarray(fine).reduce(_FINE))
        return Strip(pixels, labels, face.style)

    def _line(
        self, face: Face, size: int, width: int, chance: random.Random, varied: bool
    ) -> tuple[list[_Placed], str]:
        features = {name: chance.random() < share for name, share in _FEATURES.items()}
        looseness = chance.random() * varied
        tracking = chance.gauss(0, 0.02) * looseness * (face.style != "Arab")
        placed: list[_Placed] = []
        labels, pen, misses = "", chance.uniform(4, 10) * _FINE, 0
        while misses < 3:
            runs = self._token(face, chance)
            word, end = [], pen
            for run in runs:
                for shaped in face.shape(run.text, run.right_to_left, features):
                    play = looseness * (0.03 if shaped.advance == 0 else 0.005)
                    x, y = chance.gauss(shaped.x, play), chance.gauss(shaped.y, play * 0.7)
                    word.append(_Placed(face.bitmap(shaped.glyph, size), end + x * size, y * size))
                    end += (shaped.advance + tracking) * size if shaped.advance else 0
            if end > width - 4 * _FINE:
                misses += 1
                continue
            placed += word
            labels += "".join(run.labels for run in runs)
            is_unspaced = face.style in ("Thai", "Tibt") and chance.random() < 0.7
            pen = end + (0 if is_unspaced else chance.uniform(5, 18) * _FINE)
        if face.variant:
            labels = substituted(labels, scripts()[face.style].to_variant)
        return placed, labels

    def _token(self, face: Face, chance: random.Random) -> list[Run]:
        if face.style == "Other":
            return gibberish(face.characters, chance)
        sources = self._phrases[face.style]
        for _ in range(200):
            [phrases] = chance.choices(sources, [source.language.share for source in sources])
            runs = phrases.token(chance)
            if all(face.characters.issuperset(run.text.translate(_JOINERS)) for run in runs):
                return runs
        raise ValueError(f"{face.path} does not cover {face.style}")

    def _framing(self, face: Face) -> tuple[int, float]:
        """The size at which the face's ink is spread as the reader expects, and its middle."""
        if face not in self._framings:
            trial, height, width = 40, 240, 4000
            placed, _ = self._line(face, trial, width, random.Random(0), varied=False)
            ink = _composed(placed, width, height, 0).sum(axis=1)
            heights = height / 2 - np.arange(height) - 0.5
            middle = np.average(heights, weights=ink)
            spread = np.average((heights - middle) ** 2, weights=ink) ** 0.5
            size = round(trial * INK_SPREAD * _FINE / spread)
            self._framings[face] = size, middle * size / trial
        return self._framings[face]


_JOINERS = dict.fromkeys([0x200C, 0x200D])


def _composed(placed: list[_Placed], width: int, height: int, middle: float) -> NDArray[np.uint8]:
    canvas = np.zeros((height, width), np.uint8)
    for glyph in placed:
        left = round(glyph.x) + glyph.bitmap.left
        top = round(height / 2 + middle - glyph.y) - glyph.bitmap.top
        ink = glyph.bitmap.pixels[max(0, -top) :, max(0, -left) :]
        area = canvas[max(0, top) :, max(0, left) :][: ink.shape[0], : ink.shape[1]]
        np.maximum(area, ink[: area.shape[0], : area.shape[1]], out=area)
    return canvas


def _reweighted(fine: NDArray[np.uint8], chance: random.Random) -> NDArray[np.uint8]:
    """Thicken or thin the upright and the level strokes, each by its own amount."""
    for view in (fine, fine.T):
        steps = chance.choice([-1, -1, 0, 0, 0, 0, 1, 1, 2])
        for _ in range(abs(steps)):
            view[1:] = (np.maximum if steps > 0 else np.minimum)(view[1:], view[:-1])
    return fine


def _wavy(count: int, knots: int, strength: float, chance: random.Random) -> NDArray[np.float64]:
    """Places from 0 to 1, at a pace that drifts: it alters the proportions within letters."""
    pace = np.exp([strength * chance.gauss(0, 1) for _ in range(knots)])
    places = np.cumsum(np.interp(np.linspace(0, knots - 1, count), np.arange(knots), pace))
    return places / places[-1]


def _slanted(fine: NDArray[np.uint8], slant: float) -> NDArray[np.uint8]:
    shear = (1, slant, -slant * len(fine) / 2, 0, 1, 0)
    return np.asarray(Image.fromarray(fine).transform(fine.shape[::-1], Image.AFFINE, shear))
