"""Rebuild the shipped networks and language tables. A stopped run goes on where it was."""

from pathlib import Path

import click
import torch

from detofu._classify.glyphs.classifier import FOLDER
from detofu._decide.glyphs.tuning import FITTED, WEIGHTS_FILE
from detofu._language import ngrams
from training import calibration, characters, drawings, languages, measure, sources, supplement
from training.batches import Batches
from training.distil import distil
from training.emphasis import emphasis
from training.export import export_encoder, export_shapes
from training.fit import fit
from training.words import rebuild


@click.command(help=__doc__)
@click.option(
    "--work", default="build", type=Path, help="The folder for downloads and checkpoints."
)
@click.option("--steps", default=6000, show_default=True, help="The recogniser's training steps.")
def main(work: Path, steps: int) -> None:
    work = work.resolve()
    shapes = characters.shapes(sources.unihan(work))
    weights = emphasis(shapes)
    faces = list(sources.faces(work))
    drawings.draw_all(work, faces, shapes, weights, workers=torch.get_num_threads())
    examples = drawings.load(work, [face for face in faces if not face.held_out], shapes)
    batches = Batches(examples, shapes, weights)
    encoder, prototypes = fit(batches, shapes, weights, steps, work / "checkpoint.pt")
    export_shapes(prototypes, shapes, examples, weights, FOLDER)
    export_encoder(encoder, batches, FOLDER / "network.onnx")
    quick = distil((FOLDER / "network.onnx").read_bytes(), batches, work / "quick.pt")
    export_encoder(quick, batches, FOLDER / "quick.onnx")
    held_out = drawings.load(work, [face for face in faces if face.held_out], shapes)
    sample = measure.sample(held_out, weights)
    calibration.fit_thresholds(FOLDER, sample)
    measure.report(FOLDER, sample, shapes)
    supplement.add(work, FOLDER, workers=torch.get_num_threads())
    languages.build(shapes, work, ngrams.FOLDER)
    rebuild.train(work)
    calibration.fit_weights(work, FITTED, WEIGHTS_FILE)


if __name__ == "__main__":
    main()
