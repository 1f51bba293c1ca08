"""What each kind of evidence adds: the decision is made again without it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from unittest import mock

import pikepdf

from benchmarks import scoring
from benchmarks.corpus import Entry, entries, prepared, print_table, totals
from detofu import _pipeline
from detofu._classify.glyphs import Predictions
from detofu._decide.corrections import Overrides
from detofu._decide.glyphs import decide
from detofu._decide.glyphs.tuning import FITTED, Weights
from detofu._pipeline import parse
from detofu._render import draw_glyphs
from detofu.settings import Limits, Settings

_OFF = {
    "the font's heights and digit width": {"font_metrics": 0},
    "what else the font holds": {"repertoire": 0},
    "the size and place of marks": {"marks": 0},
    "glyph order": {"glyph_order": 0},
    "the same outline in another font": {"outline": 0},
    "one glyph for each character": {"duplicate": 0},
    "context and frequency": {"context": 0, "frequency": 0, "ideograph_frequency": 0},
}
_ABLATIONS = {"nothing": {}} | _OFF
_ABLATIONS["all of these: shape alone"] = {k: v for off in _OFF.values() for k, v in off.items()}


def readings(pdf: pikepdf.Pdf, weights: list[Weights]) -> Iterator[_pipeline.Analysis]:
    """One for each set of weights. The glyphs are found, drawn and recognised only once."""
    found, pages = parse(pdf, range(1, len(pdf.pages) + 1), Limits()), []
    with mock.patch.multiple(
        _pipeline,
        parse=lambda *_: found,
        draw_glyphs=_once(draw_glyphs),
        Predictions=_once(Predictions),
    ):
        for each in weights:
            with mock.patch.object(_pipeline, "decide", partial(decide, weights=each)):
                yield _pipeline.read(pdf, pages, Settings(), Overrides(), Limits())


def _once(function):
    results = []

    def remembered(*arguments):
        results[:] = results or [function(*arguments)]
        return results[0]

    return remembered


def report(corpus: Path, work: Path) -> None:
    files = entries(corpus, "healthy")
    sums = [
        totals(partial(_missed, suite, work), files)["all"] for suite in ("shuffled", "stripped")
    ]
    rows = ([name, *(f"{t[name] / t['chars']:.3%}" for t in sums)] for name in _ABLATIONS)
    print_table("evidence", ["without", "missed, shuffled", "missed, stripped"], rows)


def _missed(suite: str, work: Path, entry: Entry) -> dict[str, int]:
    truth, unseen, row = scoring.pdfium_text(entry.path), scoring.unseen_text(entry.path), {}
    weights = [replace(FITTED, **off) for off in _ABLATIONS.values()]
    with pikepdf.open(prepared(entry.path, suite, work)) as pdf:
        for name, analysis in zip(_ABLATIONS, readings(pdf, weights), strict=True):
            text = "\f".join(page.plain() for page in analysis.pages)
            score = scoring.compare(truth, text, unseen)
            row |= {name: score["missed"], "chars": score["chars"]}
    return row
