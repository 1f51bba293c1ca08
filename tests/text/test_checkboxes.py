import pytest
from pikepdf import Dictionary, Name

import detofu
from tests.builders import Builder
from tests.structure.blocks.compositor import Compositor


def checklist(font, *boxes):
    """Each box is the codes of the glyphs that are drawn in its place."""
    builder = Builder()
    builder.resources.Font.H = Dictionary(Subtype=Name.Type1, BaseFont=Name.Helvetica)
    builder.resources.Font.D = Dictionary(Subtype=Name.Type1, BaseFont=Name(f"/{font}"))
    shows = []
    for y, label, codes in zip((700, 686), ("Oil", "Tyres"), boxes, strict=True):
        shows += [f"BT /D 10 Tf 40 {y} Td <{code:02x}> Tj ET" for code in codes]
        shows.append(f"BT /H 10 Tf 54 {y} Td ({label}) Tj ET")
    builder.page(*shows)
    return detofu.open(builder.bytes()).pages[0]


@pytest.mark.parametrize(
    ("font", "ticked", "empty"),
    [
        ("Wingdings-Regular", b"\xfe", b"\xa8"),
        ("Wingdings", b"o\xfc", b"o"),
        ("Wingdings2", b"R", b"\xa3"),
        ("ZapfDingbats", b"o4", b"o"),
        ("ZapfDingbats", b"3q", b"q"),
    ],
)
def test_dingbat_boxes_stand_beside_their_labels(font, ticked, empty):
    page = checklist(font, ticked, empty)
    assert page.text == "☑ Oil\n☐ Tyres\n"
    assert page.extract_text(markdown=True) == "- [x] Oil\n\n- [ ] Tyres\n"


def test_dingbat_squares_are_bullets_where_nothing_is_ticked():
    page = checklist("ZapfDingbats", b"q", b"q")
    assert page.text == "❑ Oil\n❑ Tyres\n"
    assert page.extract_text(markdown=True) == "- Oil\n\n- Tyres\n"


@pytest.mark.parametrize(
    ("lines", "items"),
    [
        (["☒ Oil", "☐ Tyres"], ["- [x] Oil", "- [ ] Tyres"]),
        (["■ Oil", "□ Tyres"], ["- [x] Oil", "- [ ] Tyres"]),
        (["■ Oil", "   □ Tyres"], ["- Oil", "  - Tyres"]),
        (["☐ Yes ☑ No", "☑ Oil"], ["- ☐ Yes ☑ No", "- [x] Oil"]),
        (["• [x] Oil", "• Tyres"], ["- \\[x\\] Oil", "- Tyres"]),
    ],
)
def test_a_list_keeps_which_boxes_are_ticked(lines, items):
    assert Compositor().lines(lines).markdown().strip().split("\n\n") == items
