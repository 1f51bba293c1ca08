import random
import subprocess
import sys

import pytest

import detofu
from detofu import FindingKind
from tests.builders import Builder
from tests.outlines.drawing import charts, circle, filled, island, page_of, star
from tests.outlines.test_reading import beside_live_text
from tests.texts import FIGURES, GEORGIAN, as_read


def kinds(document):
    return {finding.kind for finding in document.findings}


@pytest.mark.parametrize("seed", range(3))
def test_charts_gain_no_text(seed):
    drawn = charts(random.Random(seed))
    document = detofu.open(beside_live_text(drawn))
    assert (document.extract_text(), document.findings) == (as_read("Before\nAfter"), [])
    assert detofu.extract_text(page_of(drawn)).strip() == ""


def test_charts_are_not_text_beside_outlines_either():
    drawn = page_of(filled("serif", FIGURES), charts(random.Random(0)))
    assert detofu.extract_text(drawn) == as_read(FIGURES)


def test_a_monogram_is_a_logo():
    logo = f"{circle(300 + 400j, 40)} {circle(300 + 400j, 36)} f* {star(300 + 425j, 8, 7)} f"
    drawn = beside_live_text(logo, filled("serif", "SG", x=280, y=385, size=30))
    assert detofu.extract_text(drawn) == as_read("Before\nAfter")


def test_a_map_is_only_sampled():
    chance = random.Random(0)
    spots = (complex(20 + 11 * (n % 50), 150 + 11 * (n // 50)) for n in range(2000))
    drawn = beside_live_text(*(f"{island(spot, 5, chance)} f" for spot in spots))
    document = detofu.open(drawn, limits=detofu.Limits(glyphs=600))
    assert (document.extract_text(), document.findings) == (as_read("Before\nAfter"), [])


@pytest.mark.parametrize("per", ["glyph", "line"])
def test_outlines_of_an_unknown_script_are_reported_and_not_guessed(per):
    document = detofu.open(beside_live_text(filled("georgian", GEORGIAN, per)))
    assert document.extract_text() == as_read("Before\nAfter")
    assert kinds(document) == {FindingKind.UNREAD_OUTLINES}


def test_a_page_with_few_curves_loads_nothing_for_outlines(write):
    builder, font = Builder.of("serif", FIGURES)
    builder.page(builder.show(font, FIGURES), *(f"{circle(9 * n + 400j, 4)} f" for n in range(50)))
    code = "import sys, detofu; detofu.open(sys.argv[1]); print('detofu._outlines' in sys.modules)"
    path = write("dots.pdf", builder.bytes())
    assert subprocess.check_output([sys.executable, "-c", code, path], text=True) == "False\n"


def test_a_name_is_a_logo_beside_an_emblem_in_the_margin_and_text_without_one():
    name, emblem = filled("serif", "Harbour Bank", x=420, y=760), f"{star(405 + 765j, 10, 7)} f"
    assert detofu.extract_text(beside_live_text(emblem, name)) == as_read("Before\nAfter")
    assert "Harbour Bank" in detofu.extract_text(beside_live_text(name))


def test_a_tiny_name_in_the_margin_is_a_logo():
    name = filled("serif", "Harbour Bank", x=420, y=760, size=4)
    assert detofu.extract_text(beside_live_text(name)) == as_read("Before\nAfter")


def test_a_label_on_a_map_is_read_and_the_map_is_not():
    chance = random.Random(0)
    spots = (complex(20 + 11 * (n % 50), 150 + 11 * (n // 50)) for n in range(2000))
    islands = (f"{island(spot, 5, chance)} f" for spot in spots)
    drawn = beside_live_text(filled("serif", FIGURES, y=650), *islands)
    text = detofu.extract_text(drawn, limits=detofu.Limits(glyphs=1500))
    assert text == as_read(f"Before\n{FIGURES}\nAfter")


def test_a_name_in_the_margin_of_every_page_is_a_logo():
    builder = Builder()
    font = builder.font("serif", FIGURES).map(builder.pdf)
    for _ in range(2):
        builder.page(filled("serif", "Harbour Bank", y=760), builder.show(font, FIGURES, y=600))
    assert detofu.extract_text(builder.bytes()) == 2 * as_read(FIGURES)
