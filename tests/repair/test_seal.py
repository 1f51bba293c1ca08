"""A second repair changes nothing, unless the file or the request has changed."""

import io
from dataclasses import replace

import pikepdf
import pytest

import detofu
from detofu.api import analysis_of
from detofu.values import Reason
from tests.builders import Builder, broken, healthy, saved
from tests.repair.readers import flat, pdfium_text, repaired
from tests.texts import ENGLISH


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"object_stream_mode": pikepdf.ObjectStreamMode.generate},
        {"encryption": pikepdf.Encryption(owner="owner", user="")},
    ],
    ids=["plain", "object streams", "encrypted"],
)
def test_a_repair_stays_even_if_a_second_reading_differs(options):
    once = repaired(Builder.of("serif", ENGLISH)[0].bytes(**options))
    document = detofu.open(once)
    decisions = analysis_of(document).decisions
    decisions[0] = replace(decisions[0], text="#", reason=Reason.CONTEXT)
    assert document.to_bytes() == once


def test_a_repaired_file_that_gains_a_broken_page_is_repaired_again():
    once, other = repaired(broken("serif", ENGLISH)), broken("serif", ENGLISH, seed=1)
    with pikepdf.open(io.BytesIO(once)) as pdf, pikepdf.open(io.BytesIO(other)) as more:
        pdf.pages.extend(more.pages)
        merged = saved(pdf)
    assert flat(pdfium_text(repaired(merged), page=1)) == flat(ENGLISH)


def test_a_repair_that_trusted_the_maps_does_not_bar_one_that_checks_them():
    once = repaired(healthy("serif", ENGLISH, but={"e": None, "a": "x"}), trust_maps=True)
    assert flat(pdfium_text(once)) != flat(ENGLISH) == flat(pdfium_text(repaired(once)))


def test_a_correction_reaches_a_repaired_file_and_then_stays(write):
    once = repaired(broken("serif", ENGLISH))
    shape = next(g.shape for g in detofu.open(once).fonts[0].glyphs.values() if g.text == "e")
    file = write("fixes.toml", f'version = 1\n[[glyph]]\nshape = "{shape}"\ntext = "#"\n')
    twice = repaired(once, corrections=file)
    assert flat(pdfium_text(twice)) == flat(ENGLISH).replace("e", "#")
    assert repaired(twice, corrections=file) == repaired(twice) == twice
