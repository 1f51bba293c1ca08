"""Tags and bookmarks add headings and furniture where they are sound, and only there."""

import io

import pikepdf
import pytest
from pikepdf import Dictionary, Name, OutlineItem

import detofu
from tests.builders import saved
from tests.structure.blocks.compositor import CHARTS, SURVEY, Compositor

TITLES = ["How the work went, and why", "what was drawn", "what it cost"]


def tagged(parts, roles=None):
    """Each part is a role and its lines. All are in one type, so only the tags tell headings."""
    page = Compositor()
    for mcid, (role, lines, *y) in enumerate(parts):
        page.draw("/Artifact BMC" if role == "Artifact" else f"/{role} <</MCID {mcid}>> BDC")
        page.lines(lines, y=y[0] if y else None, space=8).draw("EMC")
    pdf = pikepdf.open(io.BytesIO(page.bytes()))
    root = pdf.make_indirect(Dictionary(RoleMap=Dictionary(roles or {})))
    root.K = [pdf.make_indirect(Dictionary(S=Name(f"/{part[0]}"), P=root)) for part in parts]
    root.ParentTree = Dictionary(Nums=[0, root.K])
    pdf.Root.StructTreeRoot, pdf.pages[0].StructParents = root, 0
    return detofu.open(saved(pdf), trust_maps=True)


def headings(document):
    blocks = (block for page in document.pages for block in page.blocks)
    return [(block.level, block.text) for block in blocks if block.kind == "heading"]


def test_tags_give_headings_and_their_levels():
    roles = ["H2", "Minor", "H2"]
    parts = [p for r, t in zip(roles, TITLES, strict=True) for p in ((r, [t]), ("P", SURVEY))]
    found = headings(tagged(parts, {"/Minor": Name.H3}))
    assert found == list(zip([1, 2, 1], TITLES, strict=True))


def test_a_heading_style_that_sets_prose_is_passed_over():
    parts = [("H1", SURVEY), ("H1", CHARTS), ("P", SURVEY), ("H1", ["and so it went on"])]
    assert headings(tagged(parts)) == []


def test_an_artifact_is_left_out_only_in_the_margin():
    head, aside = "This survey was made for the harbour board.", "The tide was high."
    parts = [
        ("Artifact", [head], 716),
        ("P", SURVEY, 700),
        ("Artifact", [aside]),
        ("P", CHARTS * 3),
    ]
    text = tagged(parts).extract_text(markdown=True)
    assert (head in text, aside in text) == (False, True)


def test_a_page_of_artifacts_keeps_its_text():
    text = tagged([("Artifact", SURVEY, 780), ("P", CHARTS[:1], 600)]).extract_text(markdown=True)
    assert " ".join(SURVEY) in text


def plain_report():
    page = Compositor()
    for title in TITLES:
        page.lines([title], space=14).lines(SURVEY, space=14)
    return pikepdf.open(io.BytesIO(page.bytes()))


def bookmarked(pdf, titles):
    """The second is a child of the first."""
    first, second, *others = (OutlineItem(title, 0) for title in titles)
    first.children.append(second)
    with pdf.open_outline() as outline:
        outline.root.extend([first, *others])
    return pdf


def read(pdf):
    return detofu.open(saved(pdf), trust_maps=True)


@pytest.mark.parametrize("titles", [TITLES, [f"{n}. {t.upper()}" for n, t in enumerate(TITLES)]])
def test_bookmarks_give_headings_and_their_levels(titles):
    found = headings(read(bookmarked(plain_report(), titles)))
    assert found == list(zip([1, 2, 1], TITLES, strict=True))


def test_junk_bookmarks_are_passed_over():
    junk = bookmarked(plain_report(), ["scan001.pdf", "Page 1", "_GoBack", TITLES[2]])
    assert headings(read(junk)) == headings(read(plain_report()))


def test_named_destinations_and_a_circle_of_bookmarks():
    pdf = bookmarked(plain_report(), TITLES)
    first, last = pdf.Root.Outlines.First, pdf.Root.Outlines.Last
    pdf.Root.Names = Dictionary(Dests=Dictionary(Names=["a", Dictionary(D=first.Dest)]))
    pdf.Root.Dests = Dictionary(b=first.Dest)
    first.Dest, last.Dest, last.Next = "a", Name.b, first
    assert [text for _, text in headings(read(pdf))] == TITLES


def test_an_entry_in_the_contents_is_no_heading():
    page = Compositor().lines(["The Survey 2"], size=16).lines(SURVEY, space=6).new_page()
    pdf = pikepdf.open(
        io.BytesIO(page.lines(["The Survey"], size=16).lines(CHARTS, space=6).bytes())
    )
    assert len(headings(read(pdf))) == 2
    with pdf.open_outline() as outline:
        outline.root.append(OutlineItem("The Survey", 1))
    assert headings(read(pdf)) == [(1, "The Survey")]


def test_a_title_that_heads_a_later_page_is_a_running_head():
    page = (
        Compositor()
        .lines([TITLES[0]], size=14)
        .lines(SURVEY, space=14)
        .lines([TITLES[1]], size=12, space=14)
    )
    page.lines(CHARTS, space=14).new_page().lines([TITLES[1]], y=716).lines(SURVEY, y=700)
    document = read(bookmarked(pikepdf.open(io.BytesIO(page.bytes())), TITLES[:2]))
    assert document.extract_text(markdown=True).count(TITLES[1]) == 1
    assert document.pages[1].blocks[-1].kind == "running head"
