"""The recogniser: a small convolutional network whose embedding is compared with each shape's."""

import unicodedata

import torch
from torch import Tensor, nn
from torch.nn import functional

from training.characters import Shape

EMBEDDING = 160
SHARPNESS = 32.0  # from cosine to log likelihood
SMALLEST_INK = 0.03  # ems, added to a size before its logarithm is taken


def _convolution(inputs: int, outputs: int, stride: int = 1, kernel: int = 3) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


class Residual(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.branch = _convolution(channels, channels)

    def forward(self, features: Tensor) -> Tensor:
        return features + self.branch(features)


class Encoder(nn.Module):
    """Takes pictures (0 to 1) and geometry, which is all zero where the em is not known."""

    def __init__(self, layers: list[nn.Module], features: int, hidden: int) -> None:
        super().__init__()
        self.look = nn.Sequential(*layers, nn.Flatten())
        self.measure = nn.Sequential(nn.Linear(9, 96), nn.ReLU(), nn.Linear(96, 96), nn.ReLU())
        self.combine = nn.Sequential(
            nn.Linear(features + 96, hidden, bias=False),
            nn.BatchNorm1d(hidden),
            nn.ReLU(),
            nn.Linear(hidden, EMBEDDING, bias=False),
            nn.BatchNorm1d(EMBEDDING),
        )

    def forward(self, pictures: Tensor, geometry: Tensor) -> Tensor:
        size = geometry[:, 2:4] - geometry[:, 0:2]
        known = (size[:, :1] > 0).float()
        measures = torch.cat(
            [geometry * 4, torch.log(size + SMALLEST_INK) * known, known, 1 - known], dim=1
        )
        features = torch.cat([self.look(pictures), self.measure(measures) * 2], dim=1)
        return functional.normalize(self.combine(features))


def full_encoder() -> Encoder:
    layers = [
        _convolution(1, 24, stride=2, kernel=5),
        _convolution(24, 64, stride=2),
        Residual(64),
        _convolution(64, 128, stride=2),
        Residual(128),
        _convolution(128, 224, stride=2),
    ]
    return Encoder(layers, features=224 * 9, hidden=320).to(memory_format=torch.channels_last)


def quick_encoder() -> Encoder:
    """It does a fifth of the work, which is enough to confirm most true claims."""
    layers = [
        _convolution(1, 32, stride=4, kernel=9),
        _convolution(32, 64, stride=2),
        Residual(64),
        _convolution(64, 128, stride=2),
    ]
    return Encoder(layers, features=128 * 9, hidden=320).to(memory_format=torch.channels_last)


class Prototypes(nn.Module):
    """A shape's vector is its own plus its parts' (jamo, base letter, accent).

    A rare Hangul syllable thus learns from the common ones that share its parts.
    """

    def __init__(self, shapes: list[Shape]) -> None:
        super().__init__()
        index: dict[object, int] = {None: 0}
        parts = [[index.setdefault(part, len(index)) for part in _parts(shape)] for shape in shapes]
        self.register_buffer("parts", torch.tensor([(row + [0] * 4)[:4] for row in parts]))
        self.vectors = nn.EmbeddingBag(len(index), EMBEDDING, mode="sum", padding_idx=0)
        nn.init.normal_(self.vectors.weight, std=0.01)

    def forward(self, labels: Tensor) -> Tensor:
        return functional.normalize(self.vectors(self.get_buffer("parts")[labels]))


def _parts(shape: Shape) -> list[object]:
    pieces = unicodedata.normalize("NFD", shape.texts[0]) if shape.texts else ""
    if len(pieces) < 2 or pieces.isascii():
        return [shape]
    if "가" <= shape.texts[0] <= "힣":  # the vowel and the final decide where the others sit
        return [shape, pieces[:2], (pieces[1], len(pieces)), pieces[2:]]
    return [shape, *pieces]
