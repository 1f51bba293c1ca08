"""Write the trained recogniser in the form that the package ships."""

import io
import logging
from pathlib import Path

import numpy as np
import onnx
import torch
from numpy.typing import NDArray

from detofu._render.framing import SIDE
from training.characters import Shape
from training.drawings import Drawings
from training.network import SHARPNESS, Encoder, Prototypes

# A drawing whose best cosine is this low is as likely to be none of our shapes.
_ODD_COSINE = 0.42


def export(
    encoder: Encoder,
    prototypes: Prototypes,
    shapes: list[Shape],
    drawings: Drawings,
    emphasis: NDArray[np.float32],
    folder: Path,
) -> None:
    (folder / "encoder.onnx").write_bytes(_as_onnx(encoder))
    with torch.no_grad():
        vectors = prototypes(torch.arange(len(shapes))).numpy()
    steps = np.abs(vectors).max(axis=1) / 127
    names = "\n".join("\t".join([shape.form, *shape.texts]) for shape in shapes)
    np.savez(
        folder / "shapes.npz",
        names=np.frombuffer(names.encode(), np.uint8),
        prototypes=np.round(vectors / steps[:, None]).astype(np.int8),
        scales=(steps * SHARPNESS).astype(np.float32),
        odd_level=np.float32(_ODD_COSINE * SHARPNESS),
        priors=np.log(emphasis / emphasis.sum()).astype(np.float16),
        heights=_usual_heights(drawings, len(shapes)).astype(np.float16),
    )


def _as_onnx(encoder: Encoder) -> bytes:
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    batch = {0: torch.export.Dim("glyphs")}
    program = torch.onnx.export(
        encoder.to(memory_format=torch.contiguous_format),
        (torch.zeros(2, 1, SIDE, SIDE), torch.zeros(2, 5)),
        input_names=["pictures", "geometry"],
        output_names=["embeddings"],
        dynamic_shapes=(batch, batch),
        opset_version=18,
        verbose=False,
    )
    assert program is not None
    model, file = program.model_proto, io.BytesIO()
    graph = model.graph
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.value_info):
        del part.metadata_props[:]  # stack traces, which name the machine's folders
    onnx.save(model, file)
    return file.getvalue()


def _usual_heights(drawings: Drawings, shape_count: int) -> NDArray[np.floating]:
    """The median bottom and top of each shape's ink."""
    counts = np.bincount(drawings.labels, minlength=shape_count)
    middles = (np.cumsum(counts) - (counts + 1) // 2).clip(max=len(drawings.labels) - 1)
    edges = drawings.geometry[:, 1], drawings.geometry[:, 3]
    return np.column_stack([edge[np.lexsort((edge, drawings.labels))][middles] for edge in edges])
