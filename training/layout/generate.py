"""Plan, print and label documents. Each depends on its number alone, so a run can be resumed."""

import logging
import subprocess
import tempfile
from dataclasses import asdict
from pathlib import Path
from random import Random
from typing import NamedTuple

from training.layout import dense, labelling, prose
from training.layout.compose import compose
from training.layout.corpus import corpus
from training.layout.document import Document
from training.layout.producers import chromium, libreoffice, pdftex, typst
from training.layout.styles import draw_language, draw_style, pick
from training.layout.truth import Truth

PRODUCERS = {"chromium": chromium, "pdftex": pdftex, "libreoffice": libreoffice, "typst": typst}
HELD_OUT_PRODUCER = "typst"
_ROTATION = ("chromium", "pdftex", "libreoffice") * 3 + (HELD_OUT_PRODUCER,)
_FIRST_OF_PROSE = 800  # earlier documents are rich in tables, and later ones in kinds of prose
_FIRST_OF_DENSE = 1400  # later documents are crowded with irregular tables
_FIRST_OF_WORDY = 1700  # and still later ones with tables of sentences
_SEEN_SPLITS = {"train": 80, "valid": 10, "test-style": 10}
# Programs that write a PDF anew, keeping the places of its glyphs. Cairo is held out.
_REWRITERS = {
    "ghostscript": "gs -q -sDEVICE=pdfwrite -dAutoRotatePages=/None -o {output} {input}",
    "cairo": "pdftocairo -pdf {input} {output}",
}


class Plan(NamedTuple):
    number: int
    producer: str
    split: str
    rewriter: str

    def pdf(self, folder: Path) -> Path:
        return folder / self.split / f"{self.number:05}-{self.producer}.pdf"


def plan(number: int) -> Plan:
    chance, producer = Random(f"plan {number}"), _ROTATION[number % len(_ROTATION)]
    if producer == HELD_OUT_PRODUCER:
        return Plan(number, producer, "test-producer", "cairo" * (chance.random() < 0.2))
    return Plan(
        number, producer, pick(chance, _SEEN_SPLITS), "ghostscript" * (chance.random() < 0.08)
    )


def document(planned: Plan, work: Path) -> Document:
    chance = Random(f"document {planned.number}")
    language = draw_language(chance, planned.producer)
    style = draw_style(chance, planned.producer, language, planned.split == "test-style")
    if planned.number >= _FIRST_OF_DENSE:
        pages, wordy = chance.uniform(2, 4.5), planned.number >= _FIRST_OF_WORDY
        return dense.compose(style, corpus(language, work), chance, pages, wordy)
    if planned.number >= _FIRST_OF_PROSE:
        return prose.compose(style, corpus(language, work), chance, pages=chance.uniform(1.5, 3))
    return compose(style, corpus(language, work), chance, pages=chance.uniform(2, 4.5))


def generate(plans: list[Plan], folder: Path, work: Path) -> None:
    """Build these documents of one producer, which starts once for them all."""
    producer = PRODUCERS[plans[0].producer]
    with tempfile.TemporaryDirectory(dir=work) as scratch:
        documents = [document(planned, work) for planned in plans]
        sources = [Path(scratch, f"{planned.number}{producer.SUFFIX}") for planned in plans]
        for path, composed in zip(sources, documents, strict=True):
            path.write_text(producer.source(composed), "utf-8")
        producer.print_all(sources, work)
        for planned, path, composed in zip(plans, sources, documents, strict=True):
            if path.with_suffix(".pdf").exists():
                finish(path.with_suffix(".pdf"), composed, planned.pdf(folder), planned.rewriter)
            else:
                logging.warning("%s did not print document %d", planned.producer, planned.number)


def finish(printed: Path, composed: Document, output: Path, rewriter: str = "") -> None:
    """Turn a PDF in label colours into one in its intended colours, with its truth beside it."""
    output.parent.mkdir(parents=True, exist_ok=True)
    pages = labelling.read_pages(printed, composed)
    restored = printed.with_suffix(".restored.pdf") if rewriter else output
    labelling.restore_colours(printed, composed, restored)
    if rewriter:
        command = [w.format(input=restored, output=output) for w in _REWRITERS[rewriter].split()]
        subprocess.run(command, check=True, capture_output=True)
    about = asdict(composed.style) | {"rewriter": rewriter}
    Truth(output, about, composed.blocks, composed.tables, pages).save()
