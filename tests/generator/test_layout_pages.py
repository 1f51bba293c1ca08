"""The page generator, with a stand-in for the producers that draws each block on its own line."""

from random import Random
from xml.etree import ElementTree

import pikepdf
import pytest

from training.layout import generate, truth
from training.layout.compose import compose
from training.layout.corpus import Corpus
from training.layout.document import Document, label_colour
from training.layout.styles import (
    HELD_OUT_HEADINGS,
    HELD_OUT_RULES,
    HELD_OUT_TEX_CLASSES,
    draw_style,
)
from training.layout.truth import Kind, Role

CORPUS = Corpus(
    "en",
    paragraphs=["Apples ripen late in cold valleys. Growers count their crates every week. " * 9],
    titles=["Orchards", "Costs & prices <net>"],
    listings=["for crate in crates:\n    total += crate.size"],
)


def composed(seed, producer="libreoffice"):
    chance = Random(seed)
    return compose(draw_style(chance, producer, "en"), CORPUS, chance, pages=2)


def printed(path, lines):
    """A page with each (colour, height, text) in Helvetica."""
    pdf = pikepdf.new()
    page = pdf.add_blank_page()
    font = pikepdf.Dictionary(Subtype=pikepdf.Name.Type1, BaseFont=pikepdf.Name.Helvetica)
    page.Resources = pikepdf.Dictionary(Font=pikepdf.Dictionary(F=font))
    content = ""
    for colour, y, text in lines:
        parts = " ".join(f"{part / 255:.4f}" for part in bytes.fromhex(colour))
        content += f"BT /F 12 Tf {parts} rg 72 {y} Td ({text}) Tj ET\n"
    page.Contents = pdf.make_stream(content.encode())
    pdf.save(path)
    return path


@pytest.fixture
def two_blocks():
    document = Document(draw_style(Random(0), "chromium", "en"))
    document.add_block(Kind.HEADING, "Orchards", "ff0000", level=2)
    document.add_block(Kind.PARAGRAPH, "Apples ripen", "000000")
    return document


def test_labels_are_read_from_the_colours_which_are_then_gone(tmp_path, two_blocks):
    lines = [(label_colour(0), 700, "Orchards"), (label_colour(1, Role.BOLD), 680, "Apples ripen")]
    generate.finish(printed(tmp_path / "in.pdf", lines), two_blocks, tmp_path / "train/a.pdf")

    [found] = truth.load(tmp_path, "train")
    [page] = found.pages
    assert page.sound
    assert found.blocks == two_blocks.blocks
    assert [word[4:] for word in page.words] == [
        ("Orchards", 0, Role.TEXT),
        ("Apples", 1, Role.BOLD),
        ("ripen", 1, Role.BOLD),
    ]
    assert page.match([(73, 680, 78, 688), (73, 700, 78, 708), (300, 0, 310, 9)]).tolist() == [
        1,
        0,
        -1,
    ]
    with pikepdf.open(found.pdf) as pdf:
        colours = [
            [*map(float, o.operands)] for o in pikepdf.parse_content_stream(pdf.pages[0], "rg")
        ]
    assert colours == [[1, 0, 0], [0, 0, 0]]


@pytest.mark.parametrize(("colour", "y"), [("000000", 680), (label_colour(1), 702)])
def test_a_page_with_unlabelled_or_colliding_text_is_unsound(tmp_path, two_blocks, colour, y):
    lines = [(label_colour(0), 700, "Orchards"), (colour, y, "Apples")]
    generate.finish(printed(tmp_path / "in.pdf", lines), two_blocks, tmp_path / "a.pdf")
    assert not truth.Truth.read(tmp_path / "a.pdf").pages[0].sound


def test_cells_cover_each_table_exactly_once():
    documents = [composed(seed) for seed in range(20)]
    assert sum(len(document.tables) for document in documents) > 20
    for document in documents:
        for table in document.tables:
            slots = [
                (cell.row + down, cell.column + across)
                for cell in document.blocks
                if cell.kind is Kind.CELL and cell.table == table.id
                for down in range(cell.rowspan)
                for across in range(cell.colspan)
            ]
            assert sorted(slots) == [
                (r, c) for r in range(table.rows) for c in range(table.columns)
            ]


@pytest.mark.parametrize("name", generate.PRODUCERS)
def test_a_source_is_seeded_and_has_the_colour_of_every_block_with_text(name):
    producer = generate.PRODUCERS[name]
    for seed in range(3):
        document = composed(seed, name)
        source = producer.source(document)
        assert source == producer.source(composed(seed, name))
        if name == "libreoffice":
            assert ElementTree.fromstring(source).tag.endswith("document")
        source = source.lower()
        for block in document.blocks:
            assert not block.text or any(label_colour(block.id, role) in source for role in Role)


def test_training_has_nothing_that_is_held_out():
    plans = map(generate.plan, range(200))
    assert {p.split for p in plans if p.producer == generate.HELD_OUT_PRODUCER} == {"test-producer"}
    styles = [draw_style(Random(seed), "pdftex", "en") for seed in range(200)]
    seen = {choice for style in styles for choice in (style.rules, style.headings, style.tex_class)}
    assert not seen & {HELD_OUT_RULES, HELD_OUT_HEADINGS, *HELD_OUT_TEX_CLASSES}
