"""Emphasis, links and ligatures, from the PDF to the Markdown."""

import io

import pikepdf
import pytest
from pikepdf import Dictionary, Name

import detofu
from tests.builders import saved
from tests.structure.blocks.compositor import SURVEY, Compositor, width


def linked(address, **entries):
    page = Compositor().lines(["See the tide tables for more."])
    pdf = pikepdf.open(io.BytesIO(page.bytes()))
    box = [60 + width("See the "), 697, 60 + width("See the tide tables"), 710]
    action = Dictionary(S=Name.URI, URI=pikepdf.String(address.encode()))
    pdf.pages[0].Annots = [Dictionary(Subtype=Name.Link, Rect=box, A=action, **entries)]
    return detofu.open(saved(pdf), trust_maps=True)


@pytest.mark.parametrize(
    ("address", "target"),
    [
        ("https://example.org/tides", "https://example.org/tides"),
        ("mailto:port@example.org", "mailto:port@example.org"),
        ("http://example.org/é <b>)|", "http://example.org/%C3%A9%20%3Cb%3E\\)%7C"),
    ],
)
def test_a_link_annotation_becomes_a_link(address, target):
    document = linked(address)
    assert document.extract_text(markdown=True) == f"See the [tide tables]({target}) for more.\n"
    assert document.extract_text(paragraphs=True) == "See the tide tables for more.\n\f"


@pytest.mark.parametrize("address", ["javascript:alert(1)", "file:///a", "data:,a", "a.pdf", ""])
def test_other_schemes_are_no_links(address):
    assert linked(address).extract_text(markdown=True) == "See the tide tables for more.\n"


def test_a_hidden_link_is_none():
    assert "](" not in linked("https://example.org/", F=2).extract_text(markdown=True)


def test_bold_is_marked_and_typewritten_prose_is_not_code():
    page = Compositor().lines(SURVEY[:2]).put("work at", y=674).put("sea", 108, 674, face="bold")
    assert page.markdown().endswith("made more work at **sea**\n")


def test_stroked_text_is_bold():
    page = Compositor().lines(SURVEY[:2]).put("work at", y=674).draw("2 Tr").put("sea", 108, 674)
    assert page.markdown().endswith("made more work at **sea**\n")


def test_ligatures_are_spelt_out():
    page = Compositor().lines(["The ﬁnal oﬀer was ﬂat."])
    assert page.paragraphs() == ["The final offer was flat."]
    assert page.markdown() == "The final offer was flat.\n"
