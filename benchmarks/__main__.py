"""Measure every published figure, print the tables, and redraw the charts in docs/images."""

import logging
from pathlib import Path

import click

from benchmarks import accuracy, calibration, evidence, peers, readers, speed, words

_PARTS = ("accuracy", "evidence", "calibration", "peers", "readers", "speed", "words")
_FIGURES = Path(__file__).parent.parent / "docs" / "images"
_EXISTING = click.Path(exists=True, path_type=Path)


@click.command(help=__doc__)
@click.argument("corpus", type=_EXISTING)
@click.argument("long", type=_EXISTING)
@click.option("--only", type=click.Choice(_PARTS), multiple=True, default=_PARTS)
@click.option("--work", default="build", type=Path, help="The folder for downloads and copies.")
def main(corpus: Path, long: Path, only: tuple[str, ...], work: Path) -> None:
    logging.disable()
    work = work.resolve()
    parts = {
        "accuracy": lambda: accuracy.report(corpus, work),
        "evidence": lambda: evidence.report(corpus, work),
        "calibration": lambda: calibration.report(work, _FIGURES),
        "peers": lambda: peers.report(corpus, work, _FIGURES),
        "readers": lambda: readers.report(corpus, work),
        "speed": lambda: speed.report(corpus, long, work),
        "words": lambda: words.report(corpus, work),
    }
    for part in only:
        parts[part]()


if __name__ == "__main__":
    main()
