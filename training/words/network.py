"""The word reader: convolutions over a strip, which name a label at every second column."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from detofu._render.word_images import HEIGHT
from detofu._scripts.registry import scripts
from training.words.styles import LABELS, STYLES

SLOTS = 2  # labels for each step of four columns: a stack of signs is narrow
FEATURES = 96  # of a slot
SQUARE = 2  # pixels to a side, which become one deep pixel: 8-bit kernels need four channels
_CONTEXT = 192  # channels
_NEVER = -1e4  # the logit of a column that only pads an alphabet


def _convolution(
    inputs: int,
    outputs: int,
    kernel: tuple[int, int] = (3, 3),
    stride: tuple[int, int] = (1, 1),
    padding: tuple[int, int] = (1, 1),
    dilation: int = 1,
) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, padding, (1, dilation), bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Residual(nn.Module):
    def __init__(self, branch: nn.Sequential) -> None:
        super().__init__()
        self.branch = branch

    def forward(self, features: Tensor) -> Tensor:
        return features + self.branch(features)


class Encoder(nn.Sequential):
    """It sees about a syllable to each side, so that each label stays over its ink."""

    def __init__(self) -> None:
        super().__init__(
            _convolution(SQUARE**2, 24),
            _convolution(24, 48, stride=(2, 1)),
            _convolution(48, 64, stride=(1, 2)),
            _convolution(64, 96, stride=(2, 1)),
            _convolution(96, _CONTEXT, (HEIGHT // 8, 1), padding=(0, 0)),
            *(
                Residual(_convolution(_CONTEXT, _CONTEXT, (1, 3), padding=(0, far), dilation=far))
                for far in (1, 2, 1, 2, 1)
            ),
            _convolution(_CONTEXT, SLOTS * FEATURES, (1, 1), padding=(0, 0)),
        )

    def forward(self, strips: Tensor) -> Tensor:
        """From (strip, 1, row, column) to (strip, slot, feature)."""
        squares = functional.pixel_unshuffle(strips, SQUARE)
        steps = super().forward(squares.contiguous(memory_format=torch.channels_last))
        return steps.permute(0, 2, 3, 1).reshape(len(strips), -1, FEATURES)


class Outputs(nn.Module):
    """A slot's style, and its label given the script. Scripts share the labels of Latin."""

    def __init__(self) -> None:
        super().__init__()
        self.styles = nn.Linear(FEATURES, len(STYLES))
        self.labels = nn.Linear(FEATURES, len(LABELS))
        self.labels.bias.data[0] = 5  # most slots are blank
        rows = [torch.tensor([0, *map(LABELS.index, s.alphabet)]) for s in scripts().values()]
        alphabets = nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=-1)
        self.register_buffer("alphabets", alphabets, persistent=False)

    def label_logits(self, features: Tensor, script_numbers: Tensor) -> Tensor:
        """By (strip, slot, the blank and then the alphabet of the strip's script)."""
        rows = self.alphabets.clamp(min=0)
        weights = functional.embedding(rows, self.labels.weight)
        biases = self.labels.bias.gather(0, rows.flatten()).view_as(rows)
        # A product picks each strip's script, since an index has a slow gradient.
        chosen = functional.one_hot(script_numbers, len(rows)).float()
        own = (chosen @ weights.flatten(1)).view(len(features), -1, FEATURES)
        own_biases = chosen @ biases.masked_fill(self.alphabets < 0, _NEVER)
        return (features @ own.mT).float() + own_biases[:, None]
