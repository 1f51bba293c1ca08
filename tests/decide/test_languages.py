import pytest

import detofu
from tests import texts
from tests.builders import Builder, broken
from tests.texts import as_read


@pytest.mark.parametrize(
    ("face", "name"),
    [("hei", "CHINESE"), ("hei", "TRADITIONAL"), ("batang", "KOREAN"), ("serif", "RUSSIAN"),
     ("serif", "GREEK"), ("serif", "VIETNAMESE")],
)  # fmt: skip
def test_each_script_is_read_without_a_hint(face, name):
    text = getattr(texts, name)
    assert detofu.extract_text(broken(face, text)) == as_read(text)


def test_twins_in_one_font_follow_their_own_words():
    text = f"{texts.RUSSIAN}\nThe company exports a product to Mexico."
    assert detofu.extract_text(broken("serif", text)) == as_read(text)


def test_context_works_across_fonts_of_one_glyph_each():
    builder, text = Builder(), "電力ケーブルを一つ"
    fonts = [builder.font("mincho", char) for char in text]
    builder.page(
        *(
            builder.show(f, c, x=40 + 10 * n)
            for n, (f, c) in enumerate(zip(fonts, text, strict=True))
        )
    )
    assert detofu.extract_text(builder.bytes()) == as_read(text)


@pytest.mark.parametrize(
    ("face", "text"),
    [("serif", "Xqzk 7G4-W2 yyhj @#& Zbf"), ("mincho", "髙﨑さんは宍道湖の鰻を△①㈱で")],
)
def test_context_does_not_overrule_a_clear_shape(face, text):
    assert detofu.extract_text(broken(face, text)) == as_read(text)


def test_the_advance_decides_between_half_and_full_width():
    text = "第１号は1個のＡ型とA型、ｶﾀｶﾅとカタカナ"
    assert detofu.extract_text(broken("mincho", text)) == as_read(text)


def test_ligatures_are_spelt_out():
    text = "The ofﬁce ﬂoor is ﬁne and warm."
    assert detofu.extract_text(broken("serif", text)) == as_read(
        "The office floor is fine and warm."
    )


def test_a_hint_settles_what_nothing_else_can():
    data = broken("serif", "сор")
    assert detofu.extract_text(data, languages=["en"]) == as_read("cop")
    assert detofu.extract_text(data, languages=["ru"]) == as_read("сор")


def test_a_malformed_hint_is_refused(ledger):
    with pytest.raises(detofu.UsageError, match="not a language tag"):
        detofu.open(ledger, languages=["Japanese!"])


def test_a_leader_is_read_by_its_shape():
    text = f"{texts.ENGLISH}\nSales {'.' * 30} 35"
    assert detofu.extract_text(broken("serif", text)) == as_read(text)
