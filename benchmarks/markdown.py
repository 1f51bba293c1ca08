"""Score the Markdown of detofu, pymupdf4llm and liteparse against the tags of PDFs.

Each row of TRUTH has a `file`, the `blocks` and `furniture` that its tags gave, its `untagged`
text, and the measures that it is `scored` for. The peers' Markdown is kept in the work folder, so
a later run converts the files with detofu alone.
"""

import json
import logging
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from statistics import mean

import click

import detofu
from benchmarks.corpus import print_table
from benchmarks.markdown_scores import SCORERS, Entry, Output


def _detofu(file: Path) -> str:
    return detofu.extract_text(file, markdown=True)


def _pymupdf4llm(file: Path) -> str:
    import pymupdf4llm

    return pymupdf4llm.to_markdown(file, header=False, footer=False, use_ocr=False)


def _liteparse(file: Path) -> str:
    from liteparse import LiteParse

    return LiteParse(output_format="markdown", ocr_enabled=False, quiet=True).parse(file).text


_PEERS = {"pymupdf4llm": _pymupdf4llm, "liteparse": _liteparse}


@click.command(help=__doc__)
@click.argument("truth", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--work", default="build", type=Path, help="The folder for the peers' Markdown.")
@click.option("--only", type=click.Choice(["detofu", *_PEERS]), multiple=True, help="Repeatable.")
def main(truth: Path, work: Path, only: tuple[str, ...]) -> None:
    logging.disable()
    entries = list(map(json.loads, truth.read_text("utf-8").splitlines()))
    files = [truth.parent / entry["file"] for entry in entries]
    rows = []
    for tool in only or ("detofu", *_PEERS):
        if tool in _PEERS:
            folder = work / "markdown" / f"{tool}-{version(tool)}"
            texts = [_kept(_PEERS[tool], file, folder) for file in files]
        else:
            texts = list(map(_detofu, files))
        rows.append([f"{tool} {version(tool)}", *_means(entries, texts)])
    print_table(f"Markdown of {len(files)} tagged files", ["", *SCORERS], rows)


def _kept(convert: Callable[[Path], str], file: Path, folder: Path) -> str:
    saved = folder / f"{file.stem}.md"
    if not saved.exists():
        folder.mkdir(parents=True, exist_ok=True)
        saved.write_text(convert(file), "utf-8", "replace")
    return saved.read_text("utf-8")


def _means(entries: list[Entry], texts: list[str]) -> list[str]:
    """The mean of each measure, over the files whose tags can be trusted for it."""
    pairs = list(zip(entries, map(Output, texts), strict=True))
    return [
        f"{mean(score(entry, output) for entry, output in pairs if name in entry['scored']):.3f}"
        for name, score in SCORERS.items()
    ]


if __name__ == "__main__":
    main()
