"""Vary the drawings in the ways that typefaces differ from one another."""

import torch
from torch import Tensor
from torch.nn import functional

from training.stretching import stretch


def distort(pictures: Tensor, geometry: Tensor, filling_chances: Tensor) -> tuple[Tensor, Tensor]:
    geometry, growth = stretch(geometry, filling_chances)
    return _coarsen(_reweigh(_warp(pictures, growth))), _remeasure(geometry)


def _warp(pictures: Tensor, growth: Tensor) -> Tensor:
    """Shift strokes against each other, and slant a few glyphs."""
    count, _, side, _ = pictures.shape
    affine = torch.eye(2, 3).repeat(count, 1, 1)
    affine += torch.randn(count, 2, 3) * torch.tensor([[0.03, 0.012, 0.01], [0.012, 0.03, 0.01]])
    slant = 0.22 * torch.rand(count) * (torch.rand(count) < 0.04)
    affine[:, 0, 1] += slant
    affine[:, 0, 0] += slant / 2
    knots = torch.randn(count, 2, 5, 5) * 0.04 * torch.rand(count, 1, 1, 1)
    spread = functional.interpolate(torch.eye(5)[None], side, mode="linear", align_corners=True)[0]
    # An affine map is linear between the knots, so it can be added to them.
    x, y = torch.meshgrid([torch.linspace(-1, 1, 5) * (1 - 1 / side)] * 2, indexing="xy")
    knots += torch.einsum("nij,jyx->niyx", affine, torch.stack([x, y, torch.ones(5, 5)]))
    grid = spread.T @ (knots / growth[:, :, None, None]) @ spread
    return functional.grid_sample(pictures, grid.permute(0, 2, 3, 1), align_corners=False)


def _reweigh(pictures: Tensor) -> Tensor:
    """Thicken or thin the stems and the bars separately, which changes weight and contrast."""
    count = len(pictures)
    for axis in (2, 3):
        before, after = pictures.roll(1, axis), pictures.roll(-1, axis)
        amount = (torch.randn(count, 1, 1, 1) * 0.3).clamp(-0.5, 0.9)
        sign = amount.sign()  # to thin the ink is to thicken the paper
        changed = (pictures * sign).maximum(before.mul_(sign)).maximum(after.mul_(sign))
        pictures = pictures.lerp(changed.mul_(sign), amount.abs())
    return pictures / pictures.amax((2, 3), keepdim=True).clamp(min=0.1)


def _coarsen(pictures: Tensor) -> Tensor:
    """Turn a few into the one-bit bitmaps of Type 3 fonts."""
    few, side = len(pictures) // 20, pictures.shape[-1]
    dots = functional.interpolate(pictures[:few], int(torch.randint(18, side, ())), mode="area")
    bitmaps = functional.interpolate((dots > 0.3).float(), side * 2)
    return torch.cat([functional.avg_pool2d(bitmaps, 2), pictures[few:]])


def _remeasure(geometry: Tensor) -> Tensor:
    count = len(geometry)
    geometry = geometry * (1 + 0.04 * torch.randn(count, 1)) + 0.008 * torch.randn(count, 5)
    geometry[:, 1:4:2] += 0.02 * torch.randn(count, 1)
    geometry[:, 0::2] *= 1 + 0.04 * torch.randn(count, 1)
    # A full-width cell can hold a mark anywhere, and a PDF's widths need not be the font's.
    geometry[:, 4] = torch.where(torch.rand(count) < 0.08, 1.2 * torch.rand(count), geometry[:, 4])
    geometry[:, 2:4] = geometry[:, 2:4].maximum(geometry[:, 0:2] + 0.01)
    return geometry * (torch.rand(count, 1) > 0.06)
