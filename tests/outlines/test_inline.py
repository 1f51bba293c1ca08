import random

import pytest

import detofu
from detofu import FindingKind
from tests.builders import Builder, face
from tests.outlines.drawing import circle, filled, island, star, turned
from tests.texts import as_read

SIZE = 12


def line(name, before, outlined, after, draw=None, last=False, degrees=0, keeper=""):
    """Live text with a gap, which holds the outlines of a text or else a drawing."""
    builder = Builder()
    font = builder.font(name, before + after + keeper).map(builder.pdf)
    x, resumed = (
        100 + sum(face(name)[char].advance for char in text) * SIZE / 1000
        for text in (before, before + outlined)
    )
    drawn = draw(x) if draw else filled(name, outlined, "word", SIZE, x=x, y=400)
    first = builder.show(font, before + keeper, 100, 400, SIZE)
    second = builder.show(font, after, resumed, 400, SIZE)
    parts = (first, second, drawn) if last else (first, drawn, second)
    builder.page(turned(degrees, "\n".join(parts)))
    return builder.bytes()


@pytest.mark.parametrize("how", [{}, {"last": True}, {"degrees": 90}], ids=str)
@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("mincho", ("電力ケーブルの出", "荷", "は増えた。")),
        ("mincho", ("", "電", "力ケーブルの出荷")),
        ("mincho", ("工場へは船で", "運", "")),
        ("hei", ("我们", "调查", "了这个城市")),
        ("batang", ("지난해 수", "출", "은 크게")),
        ("batang", ("수출은 3,797", "억", " 원으로")),
        ("hei", ("过去十年里增加了一", "倍", "。")),
        ("serif", ("Only Oslo ", "and", " Lisbon bought less.")),
        ("serif", ("1,096 tons ", "of", " oil")),
        ("serif", ("Sales rose ", "48", " tons")),
        ("serif", ("Lisbon bou", "g", "ht less")),
    ],
)
def test_a_character_or_a_word_is_read_in_its_place(name, parts, how):
    document = detofu.open(line(name, *parts, **how))
    assert document.extract_text() == as_read("".join(parts))
    assert [finding.kind for finding in document.findings] == [FindingKind.OUTLINES]


def test_a_space_that_keeps_its_place_is_no_space_and_a_repair_adds_it_once(tmp_path):
    once, twice = tmp_path / "once.pdf", tmp_path / "twice.pdf"
    drawn = line("mincho", "電力の出", "荷", "は増えた。", keeper=" ")
    detofu.repair(drawn, once)
    detofu.repair(once, twice)
    assert (
        detofu.extract_text(drawn) == detofu.extract_text(once) == as_read("電力の出荷は増えた。")
    )
    assert once.read_bytes() == twice.read_bytes()


def test_an_ideograph_is_read_in_a_column():
    builder, text = Builder(), "電力の出荷は増えた"
    font = builder.font("mincho", text).map(builder.pdf)
    cells = [builder.show(font, char, 300, 700 - SIZE * n, SIZE) for n, char in enumerate(text)]
    cells[4] = filled("mincho", "荷", size=SIZE, x=300, y=700 - SIZE * 4)
    builder.page(*cells)
    assert detofu.extract_text(builder.bytes()) == as_read(text)


def badge(x):
    return f"{circle(x + 6 + 404j, 7)} f 1 g {filled('serif', 'f', size=SIZE, x=x + 4, y=400)} 0 g"


DRAWINGS = {
    "ring": lambda x: f"{circle(x + 6 + 404j, 5)} {circle(x + 6 + 404j, 4)} f*",
    "badge": badge,
    "small letter": lambda x: filled("serif", "R", size=7, x=x + 3, y=403),
    **{f"star {n}": lambda x, n=n: f"{star(x + 6 + 404j, 5.5, n)} f" for n in (5, 6, 8)},
    **{
        f"island {n}": lambda x, n=n: f"{island(x + 6 + 404j, 5.5, random.Random(n))} f"
        for n in range(4)
    },
}


@pytest.mark.parametrize("drawing", DRAWINGS)
@pytest.mark.parametrize(
    ("name", "parts"),
    [("mincho", ("電力の", "出", "は増えた")), ("serif", ("", "M", " Sales rose"))],
)
def test_bullets_and_icons_are_not_text(name, parts, drawing):
    document = detofu.open(line(name, *parts, draw=DRAWINGS[drawing]))
    assert "".join(document.extract_text().split()) == "".join((parts[0] + parts[2]).split())
    assert document.findings == []
