"""Fit a glyph's ink into the square picture that the recogniser sees."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

SIDE = 48
_INK_SIDE = 44


def frame(inks: Sequence[NDArray[np.uint8]]) -> NDArray[np.uint8]:
    """Centre and scale each glyph. Thin ones are widened a little, so that they keep detail."""
    pictures = np.empty((len(inks), SIDE, SIDE), np.float32)
    for ink, picture in zip(inks, pictures, strict=True):
        rows, columns = _resamplers(*ink.shape)
        rows.dot(ink.astype(np.float32)).dot(columns, out=picture)
    pictures *= 255 / pictures.max(axis=(1, 2), keepdims=True)
    return pictures.astype(np.uint8)


@cache
def _resamplers(height: int, width: int) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    longest = max(height, width)
    rows = _resampler(height, round(_INK_SIDE * (height / longest) ** 0.5))
    columns = _resampler(width, round(_INK_SIDE * (width / longest) ** 0.5))
    return rows, np.ascontiguousarray(columns.T)


@cache
def _resampler(source: int, target: int) -> NDArray[np.float32]:
    """The triangle filter that takes `source` samples to the middle `target` of a side."""
    step = source / target
    reach = max(step, 1)
    centres = (np.arange(SIDE) + 0.5 - SIDE / 2) * step + source / 2
    # The blank margin on either side counts in the normalisation, and is then dropped.
    margin = int(reach) + 1
    samples = np.arange(-margin, source + margin) + 0.5
    weights = np.maximum(0, 1 - np.abs(centres[:, None] - samples) / reach)
    weights /= np.maximum(weights.sum(axis=1, keepdims=True), 1e-9)
    return weights[:, margin:-margin].astype(np.float32)
