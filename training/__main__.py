"""Rebuild the shipped networks and language tables. A stopped run goes on where it was."""

from pathlib import Path

import click

from detofu._classify import recogniser
from detofu._decide.language import ngrams
from training import characters, drawings, languages, sources
from training.emphasis import emphasis
from training.export import export
from training.fit import fit
from training.words import rebuild


@click.command(help=__doc__)
@click.option(
    "--work", default="build", type=Path, help="The folder for downloads and checkpoints."
)
@click.option("--steps", default=14_000, show_default=True, help="Batches of 512 glyphs to learn.")
def main(work: Path, steps: int) -> None:
    work = work.resolve()
    shapes = characters.shapes(sources.unihan(work))
    weights = emphasis(shapes)
    drawings.draw_all(work, shapes, weights)
    examples = drawings.load(work, shapes)
    encoder, prototypes = fit(examples, shapes, weights, steps, work / "checkpoint.pt")
    export(encoder, prototypes, shapes, examples, weights, recogniser.FOLDER)
    languages.build(shapes, work, ngrams.FOLDER)
    rebuild.train(work)


if __name__ == "__main__":
    main()
