"""Make clean strips stand for typefaces that the reader never met."""

import random

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from detofu._render.word_images import HEIGHT
from training.words.strips import FINE, WIDTH, Strip

_UNTOUCHED = 0.1  # of the strips
_STRENGTHS = 0.3, 1.05
_LEVELS = 64  # of a blend, which is done in 16-bit integers for speed


def distorted(strips: list[Strip], chance: random.Random) -> tuple[Tensor, Tensor]:
    """The reader's pictures, and the style at every second column of them."""
    strengths = [(chance.random() > _UNTOUCHED) * chance.uniform(*_STRENGTHS) for _ in strips]
    canvases = [
        _reweighted(strip.canvas, strength, chance)
        for strip, strength in zip(strips, strengths, strict=True)
    ]
    # Each pixel of a picture is the mean of four fine ones, wherever it is taken from.
    sums = np.stack([_box_sums(canvas, FINE) for canvas in canvases])
    ink = torch.from_numpy(sums)[:, None].float()
    strength = torch.tensor(strengths).view(-1, 1, 1, 1)
    x, y = _places(torch.tensor([strip.length for strip in strips]).view_as(strength), strength)
    grid = torch.cat([x * (2 / ink.shape[3]) - 1, y * (2 / ink.shape[2])], dim=1)
    ink = functional.grid_sample(ink, grid.permute(0, 2, 3, 1), align_corners=False)
    pictures = (ink / (255 * FINE**2)) ** _normal(0.15 * strength).exp()
    styles = torch.from_numpy(np.stack([strip.styles for strip in strips]))
    columns = x[:, 0, HEIGHT // 2, ::2].long().clamp(0, styles.shape[1] - 1)
    return pictures, styles.gather(1, columns).long()


def _reweighted(
    canvas: NDArray[np.uint8], strength: float, chance: random.Random
) -> NDArray[np.int16]:
    """Thicken or thin the strokes in four directions, as other nibs would, and round them."""
    ink = canvas.astype(np.int16)
    for shift in ((0, 1), (1, 0), (1, 1), (1, -1)):
        is_diagonal = all(shift)
        amount = chance.gauss(0.05, 0.3 if is_diagonal else 0.4) * strength
        # A hairline grows faint, and never vanishes.
        amount = min(max(amount, -0.3 if is_diagonal else -0.55), 1)
        step = shift[0] * ink.shape[1] + shift[1]
        extreme = np.maximum if amount > 0 else np.minimum
        neighbours = extreme(np.roll(ink, step), np.roll(ink, -step))
        ink = _blended(ink, extreme(neighbours, ink), abs(amount))
    if (amount := chance.uniform(-1, 1) * min(strength, 1)) > 0:
        blurred = np.pad(_box_sums(ink, 3) // 9, 1)
        rounded = ((blurred - chance.randint(64, 115)) * 3 + 128).clip(0, 255)
        ink = _blended(ink, rounded, amount)
    return ink


def _blended(one: NDArray[np.int16], other: NDArray[np.int16], share: float) -> NDArray[np.int16]:
    return one + (other - one) * round(share * _LEVELS) // _LEVELS


def _box_sums(ink: NDArray[np.int16], side: int) -> NDArray[np.int16]:
    height, width = (length - side + 1 for length in ink.shape)
    rows = sum((ink[at : at + height] for at in range(1, side)), ink[:height])
    return sum((rows[:, at : at + width] for at in range(1, side)), rows[:, :width])


def _places(lengths: Tensor, strength: Tensor) -> tuple[Tensor, Tensor]:
    """Where each pixel comes from: x from the canvas's left edge, and y from its middle.

    The first `lengths` columns of the canvases fill the pictures.
    """
    # The height follows the width in part, so that letters change in size as well as in shape.
    scale = (lengths / (WIDTH * FINE)) ** 0.5 * _normal(0.085 * strength).exp()
    y = _drifting(_noise(0.17 * strength, (6, 1), (HEIGHT, 1)), dim=2)
    y = (y - y.mean(dim=2, keepdim=True)) * HEIGHT * FINE * scale + _normal(1.3 * FINE * strength)
    x = _drifting(_noise(0.2 * strength, (1, 70), (1, WIDTH)), dim=3) * lengths
    is_slanted = torch.rand_like(strength) < 0.15
    slant = is_slanted * torch.empty_like(strength).uniform_(-0.12, 0.36)
    x = x + y * (slant * strength.sign() + _normal(0.02 * strength))
    # Smooth fields bend the strokes, and move a letter's parts against each other.
    for knots, pixels in (((4, 28), 0.7), ((8, 64), 0.42)):
        x = x + _noise(pixels * FINE * strength, knots, (HEIGHT, WIDTH))
        y = y + _noise(pixels * FINE * strength, knots, (HEIGHT, WIDTH))
    return x, y


def _drifting(log_pace: Tensor, dim: int) -> Tensor:
    """Places from 0 to 1, at a pace that drifts: it alters the proportions within letters."""
    pace = log_pace.exp()
    return (pace.cumsum(dim) - pace / 2) / pace.sum(dim, keepdim=True)


def _noise(deviations: Tensor, knots: tuple[int, int], size: tuple[int, int]) -> Tensor:
    coarse = torch.randn(len(deviations), 1, *knots) * deviations
    return functional.interpolate(coarse, size, mode="bilinear", align_corners=True)


def _normal(deviations: Tensor) -> Tensor:
    return torch.randn_like(deviations) * deviations
