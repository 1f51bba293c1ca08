"""Rebuild the word reader alone. A stopped run goes on where it was."""

from pathlib import Path

import click

from training.words.rebuild import STEPS, train


@click.command(help=__doc__)
@click.option(
    "--work", default="build", type=Path, help="The folder for downloads and checkpoints."
)
@click.option("--steps", default=STEPS, show_default=True, help="Batches of strips to learn.")
def main(work: Path, steps: int) -> None:
    train(work.resolve(), steps)


if __name__ == "__main__":
    main()
