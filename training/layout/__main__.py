"""Generate pages with exact truth about their layout. A stopped run goes on where it was."""

from pathlib import Path

import click

from training.layout.generate import PRODUCERS, generate, plan


@click.command(help=__doc__)
@click.option("--work", default="build", type=Path, help="The folder for downloads.")
@click.option("--output", default="build/layout", type=Path, help="The folder for the pages.")
@click.option("--documents", default=1750, show_default=True, help="Each has about five pages.")
@click.option("--producer", "producers", multiple=True, type=click.Choice(list(PRODUCERS)))
@click.option("--batch", default=100, show_default=True, help="Documents printed in each round.")
def main(work: Path, output: Path, documents: int, producers: tuple[str], batch: int) -> None:
    work = work.resolve()
    work.mkdir(parents=True, exist_ok=True)
    for start in range(0, documents, batch):
        plans = [plan(number) for number in range(start, min(start + batch, documents))]
        missing = [p for p in plans if not p.pdf(output).with_suffix(".json").exists()]
        for producer in producers or PRODUCERS:
            if own := [planned for planned in missing if planned.producer == producer]:
                generate(own, output, work)
        click.echo(f"{start + len(plans)} of {documents} documents")


if __name__ == "__main__":
    main()
