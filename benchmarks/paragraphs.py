"""Score `detofu text --paragraphs`, and pdftotext, on labelled pages.

Each row of the manifest has a `file`, a `page`, and the first and last words of its `paragraphs`.
"""

import json
import subprocess
import tempfile
from pathlib import Path

import click
import numpy as np
import pikepdf

import detofu
from benchmarks.corpus import print_table
from benchmarks.scoring import fold, known


@click.command(help=__doc__)
@click.argument("manifest", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(manifest: Path) -> None:
    scores = []
    for row in map(json.loads, manifest.read_text("utf-8").splitlines()):
        with tempfile.TemporaryDirectory() as folder:
            page = Path(folder, "page.pdf")
            with pikepdf.open(manifest.parent / row["file"]) as pdf:
                del pdf.pages[row["page"] :]
                del pdf.pages[: row["page"] - 1]
                pdf.save(page)
            ours = detofu.open(page).extract_text(paragraphs=True)
            peer = subprocess.run(["pdftotext", page, "-"], capture_output=True, check=True).stdout
        scores.append([_found(row["paragraphs"], text) for text in (ours, peer.decode())])
    means = [f"{mean:.2f}" for mean in np.mean(scores, axis=0)]
    print_table(f"paragraphs of {len(scores)} pages", ["detofu", "pdftotext"], [means])


def _found(paragraphs: list[list[str]], text: str) -> float:
    """The share of them that are a block of the text, in the right order."""
    blocks, found = [_bare(block) for block in text.replace("\f", "\n\n").split("\n\n")], 0
    for start, end in paragraphs:
        for at, block in enumerate(blocks):
            if block.startswith(_bare(start)) and block.endswith(_bare(end)):
                blocks, found = blocks[at + 1 :], found + 1
                break
    return found / len(paragraphs)


def _bare(text: str) -> str:
    return "".join(filter(known, fold(text)))


if __name__ == "__main__":
    main()
