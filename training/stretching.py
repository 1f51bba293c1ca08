"""Make wide and condensed faces out of ordinary ones."""

import string

import torch
from torch import Tensor

from training.characters import Shape

_RESHAPED = 0.08  # of all glyphs
# Gazettes and vertical text have digits that fill the square of an ideograph.
_FILLING = dict.fromkeys(string.digits, 0.14) | dict.fromkeys(string.ascii_uppercase, 0.015)
_WIDEST, _MIDDLE = 0.9, 0.37  # ems, of such a square's ink


def filling_chances(shapes: list[Shape]) -> Tensor:
    return torch.tensor([0 if s.form else _FILLING.get(s.texts[0], 0) for s in shapes])


def stretch(geometry: Tensor, filling_chances: Tensor) -> tuple[Tensor, Tensor]:
    """The new geometry, and how much wider and taller each framed picture becomes."""
    count, size = len(geometry), _ink_size(geometry)
    reshaped = geometry.clone()
    factors = (0.2 * torch.randn(count, 1) - 0.05).clamp(-0.45, 0.3).exp()
    reshaped[:, 0::2] *= torch.where(torch.rand(count, 1) < _RESHAPED, factors, 1)

    width = (size[:, 0] * (1.15 + torch.rand(count))).clamp(max=_WIDEST)
    height = 0.7 + (_WIDEST - 0.7) * torch.rand(count)
    half = torch.stack([width, height], dim=1) / 2
    middle = torch.tensor([0.5, _MIDDLE])
    filling = torch.cat([middle - half, middle + half, torch.ones(count, 1)], dim=1)
    varied = torch.where((torch.rand(count) < filling_chances)[:, None], filling, reshaped)
    return varied, _framed(_ink_size(varied)) / _framed(size)


def _ink_size(geometry: Tensor) -> Tensor:
    return geometry[:, 2:4] - geometry[:, 0:2]


def _framed(size: Tensor) -> Tensor:
    """The share of the picture that `framing.frame` gives ink of this size."""
    return (size / size.amax(dim=1, keepdim=True)).sqrt()
