"""The word reader: convolutions over a strip, which name a label at every second column."""

from torch import Tensor, nn

from detofu._render.word_images import HEIGHT

_FEATURES = 192
_LAST_CHANNELS = 96
_SLOTS = 2  # labels for each step of four columns: a stack of signs is narrow


def _convolution(
    inputs: int,
    outputs: int,
    kernel: tuple[int, int],
    stride: tuple[int, int] = (1, 1),
    padding: tuple[int, int] = (1, 1),
    dilation: int = 1,
) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, padding, dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Reader(nn.Module):
    """It sees about a syllable to each side, so that each label stays over its ink."""

    def __init__(self, labels: int, styles: int) -> None:
        super().__init__()
        self.shapes = nn.Sequential(
            _convolution(1, 24, (4, 4), (2, 2)),
            _convolution(24, 48, (3, 3), (2, 1)),
            _convolution(48, 64, (3, 3), (1, 2)),
            _convolution(64, _LAST_CHANNELS, (3, 3), (2, 1)),
            _convolution(_LAST_CHANNELS, _FEATURES, (HEIGHT // 8, 1), padding=(0, 0)),
        )
        self.context = nn.ModuleList(
            _convolution(_FEATURES, _FEATURES, (1, 3), padding=(0, reach), dilation=reach)
            for reach in (1, 2, 1, 2, 1)
        )
        self.slots = _convolution(_FEATURES, _SLOTS * 96, (1, 1), padding=(0, 0))
        self.labels = nn.Linear(96, labels)
        self.styles = nn.Linear(96, styles)

    def forward(self, strips: Tensor) -> tuple[Tensor, Tensor]:
        """From (strip, 1, row, column) to logits by (strip, slot, label or style)."""
        features = self.shapes(strips)
        for layer in self.context:
            features = features + layer(features)
        slots = self.slots(features).permute(0, 2, 3, 1).reshape(strips.shape[0], -1, 96)
        return self.labels(slots), self.styles(slots)
