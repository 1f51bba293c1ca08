"""Make clean strips stand for typefaces that the reader never met. It runs where training does."""

import torch
from torch import Tensor
from torch.nn import functional

from detofu._render.word_images import HEIGHT
from training.words.strips import FINE, WIDTH

_UNTOUCHED = 0.1  # of the strips


def distorted(canvases: Tensor, lengths: Tensor, styles: Tensor) -> tuple[Tensor, Tensor]:
    """The reader's pictures, and the style at every second column of them.

    The first `lengths` columns of the canvases fill the pictures. `styles` are by canvas column.
    """
    strength = (_uniform(canvases, 0, 1) > _UNTOUCHED) * _uniform(canvases, 0.4, 1.25)
    ink = _reweighted(canvases[:, None].half() / 255, strength).float()
    x, y = _places(ink, lengths.view(-1, 1, 1, 1).float(), strength)
    grid = torch.cat([x * (2 / ink.shape[3]) - 1, y * (2 / ink.shape[2])], dim=1)
    ink = functional.grid_sample(ink, grid.permute(0, 2, 3, 1), align_corners=False)
    pictures = functional.avg_pool2d(ink, FINE) ** _normal(ink, 0.15 * strength).exp()
    columns = x[:, 0, HEIGHT * FINE // 2, FINE :: 2 * FINE].long().clamp(0, styles.shape[1] - 1)
    return pictures, styles.gather(1, columns).long()


def _reweighted(ink: Tensor, strength: Tensor) -> Tensor:
    """Thicken or thin the strokes in four directions, as other nibs would, and round them."""
    for shift in ((0, 1), (1, 0), (1, 1), (1, -1)):
        one, other = ink.roll(shift, (2, 3)), ink.roll((-shift[0], -shift[1]), (2, 3))
        is_diagonal = all(shift)
        amount = (_normal(ink, 0.3 if is_diagonal else 0.4) + 0.05) * strength
        thicker, thinner = one.maximum(other).maximum(ink), one.minimum(other).minimum(ink)
        # A hairline grows faint, and never vanishes.
        amount = amount.clamp(-0.3 if is_diagonal else -0.55, 1)
        ink = ink.lerp(thicker.where(amount > 0, thinner), amount.abs().half())
    blurred = functional.avg_pool2d(ink, 3, 1, 1)
    rounded = ((blurred - _uniform(ink, 0.25, 0.45).half()) * 3 + 0.5).clamp(0, 1) * (
        blurred > 0.03
    )
    return ink.lerp(rounded, (_uniform(ink, -1, 1).clamp(min=0) * strength.clamp(max=1)).half())


def _places(ink: Tensor, lengths: Tensor, strength: Tensor) -> tuple[Tensor, Tensor]:
    """Where each fine pixel comes from: x from the canvas's left edge, and y from its middle."""
    rows, columns = HEIGHT * FINE, WIDTH * FINE
    # The height follows the width in part, so that letters change in size as well as in shape.
    scale = (lengths / columns) ** 0.5 * _normal(ink, 0.085 * strength).exp()
    y = _drifting(_noise(ink, (6, 1), (rows, 1)) * 0.17 * strength, dim=2)
    y = (y - y[:, :, rows // 2, None]) * rows * scale + _normal(ink, 1.3 * FINE * strength)
    x = _drifting(_noise(ink, (1, 70), (1, columns)) * 0.2 * strength, dim=3) * lengths
    is_slanted = _uniform(ink, 0, 1) < 0.15
    x = x + y * (is_slanted * _uniform(ink, -0.12, 0.36) + _normal(ink, 0.02)) * strength.sign()
    # Smooth fields bend the strokes, and move a letter's parts against each other.
    for knots, pixels in (((4, 28), 0.7), ((8, 64), 0.42)):
        x = x + _noise(ink, knots, (rows, columns)) * (pixels * FINE * strength)
        y = y + _noise(ink, knots, (rows, columns)) * (pixels * FINE * strength)
    return x, y


def _drifting(log_pace: Tensor, dim: int) -> Tensor:
    """Places from 0 to 1, at a pace that drifts: it alters the proportions within letters."""
    pace = log_pace.exp()
    return (pace.cumsum(dim) - pace / 2) / pace.sum(dim, keepdim=True)


def _noise(batch: Tensor, knots: tuple[int, int], size: tuple[int, int]) -> Tensor:
    coarse = torch.randn(len(batch), 1, *knots, device=batch.device)
    return functional.interpolate(coarse, size, mode="bilinear", align_corners=True)


def _normal(batch: Tensor, deviation: Tensor | float) -> Tensor:
    return torch.randn(len(batch), 1, 1, 1, device=batch.device) * deviation


def _uniform(batch: Tensor, low: float, high: float) -> Tensor:
    return torch.empty(len(batch), 1, 1, 1, device=batch.device).uniform_(low, high)
