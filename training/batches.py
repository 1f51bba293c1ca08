"""Deal out distorted drawings, each shape as often as its emphasis says."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from training.characters import Shape
from training.distortion import distort
from training.drawings import Drawings
from training.stretching import filling_chances


class Batches:
    def __init__(
        self, drawings: Drawings, shapes: list[Shape], emphasis: NDArray[np.float32]
    ) -> None:
        self._drawings = drawings
        self._filling_chances = filling_chances(shapes)
        labels = drawings.labels
        self._cumulative = np.cumsum(emphasis[labels] / np.bincount(labels)[labels], dtype=float)

    def take(self, count: int) -> tuple[Tensor, Tensor, Tensor]:
        """Pictures, geometry and labels, by PyTorch's random numbers."""
        chances = torch.rand(count, dtype=torch.float64).numpy()
        rows = np.searchsorted(self._cumulative, chances * self._cumulative[-1])
        pictures = torch.from_numpy(self._drawings.pictures[rows])[:, None] / 255
        geometry = torch.from_numpy(self._drawings.geometry[rows])
        labels = torch.from_numpy(self._drawings.labels[rows])
        return *distort(pictures, geometry, self._filling_chances[labels]), labels
