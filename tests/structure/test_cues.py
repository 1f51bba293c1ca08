"""Tables and blocks know the same captions and bullets."""

import pytest

from detofu._structure import cues
from tests.builders.tables import STOCK, Sheet
from tests.structure.blocks.compositor import CHARTS, SURVEY, Compositor

LABELS = ["Table 2", "TABLE IV", "Table S1", "Cuadro 1", "Таблица 3", "Abb. 4", "그림 1", "第1表"]


@pytest.mark.parametrize("label", LABELS)
def test_a_caption_is_one_to_both_finders(label):
    page = Compositor().lines(SURVEY).lines([f"{label}: Depths"], space=80).lines(CHARTS, space=20)
    assert [kind for kind, _ in page.blocks()] == ["paragraph", "caption", "paragraph"]
    assert cues.is_caption_or_note(f"{label}: Depths")


@pytest.mark.parametrize("text", ["Table 2 shows the depths", "TABLES", "Table Salt", "Charts"])
def test_what_is_no_caption(text):
    assert not cues.is_caption(text)


def test_a_german_caption_in_the_frame_is_no_row():
    sheet = Sheet().table([["Abb. 2: Orders", "", "", ""], *STOCK])
    assert sheet.across(*range(7)).down(0, 4).down(1, 2, 3, first=1).rows() == [STOCK]


@pytest.mark.parametrize("marker", ["•", "★", "➔", "※", "❶", "(IV)", "(十二)"])
def test_a_marker_is_one_to_both_finders(marker):
    assert cues.is_numbered(f"{marker} Oil")
    assert cues.is_item_in_table(f"{marker} Oil")


@pytest.mark.parametrize("text", ["△", "(120)", "7"])
def test_a_figure_or_its_sign_is_no_marker_in_a_table(text):
    assert not cues.is_marker_in_table(text)
