import pytest

from tests.structure.blocks.compositor import CHARTS, HARBOUR, SURVEY, Compositor, one_line

BOTH = [one_line(SURVEY), one_line(CHARTS)]


def test_a_short_last_line_ends_a_paragraph():
    assert Compositor().lines(SURVEY + CHARTS).paragraphs() == BOTH


FULL = [*SURVEY[:2], "work at sea impossible for all but the brave."]


def test_an_indent_or_a_space_parts_paragraphs_whose_last_line_is_full():
    indented = ["  Charts were drawn in the following winter,", *CHARTS[1:]]
    assert Compositor().lines(FULL + indented).paragraphs() == [one_line(FULL), one_line(indented)]
    assert len(Compositor().lines(FULL).lines(CHARTS, space=6).paragraphs()) == 2


def test_a_sentence_that_ends_with_its_line_does_not_end_the_paragraph():
    assert Compositor().lines(FULL + CHARTS).paragraphs() == [one_line(FULL + CHARTS)]


def test_items_hang_from_their_numbers():
    first = [
        "(a) every vessel that enters the harbour after",
        "    sunset or leaves it before the lamps go out",
    ]
    second = ["(b) every vessel that lies at the north pier."]
    assert Compositor().lines(first + second).paragraphs() == [one_line(first), *second]


def test_a_number_within_a_sentence_opens_no_item():
    lines = [
        SURVEY[0],
        "and went on, as is told at length in the work",
        "[4] of the harbour master.",
    ]
    assert Compositor().lines(lines).paragraphs() == [one_line(lines)]


def test_a_numbered_choice_follows_a_question_that_fills_its_line():
    lines = ["The tide at the north pier is highest during", "1) March", "2) June"]
    assert Compositor().lines(lines).paragraphs() == lines


def test_text_that_widens_under_a_picture_stays_one_paragraph():
    narrow = ["The survey of the harbour", "began in spring under the", "orders of the admiral and"]
    wide = ["went on until the autumn storms made more work", "at sea impossible."]
    assert Compositor().lines(narrow, x=186).lines(wide).paragraphs() == [one_line(narrow + wide)]


def test_a_narrow_justified_column_is_no_table():
    lines = ["The survey of the harbour", "began in spring under the", "orders of our own admiral"]
    lines += ["Sir           Christopher", "Featherstonehaugh."]
    assert Compositor().lines(lines).paragraphs() == [" ".join(one_line(lines).split())]


def test_a_title_that_runs_in_stays_with_its_sentence():
    page = Compositor().put(
        "FOR FURTHER INFORMATION CONTACT THE MASTER AT THE:", size=8, face="bold"
    )
    rest = ["North Pier, Harbour Office, Second Floor, Room", "Twelve, on weekdays."]
    [paragraph] = page.put("Old", x=312).lines(rest, y=687).paragraphs()
    assert paragraph.endswith(f"THE: Old {one_line(rest)}")


def test_japanese_lines_join_without_a_space():
    second = ["　翌年の春には地図が印刷されて港の船主に配", "られた。"]
    assert Compositor().lines(HARBOUR + second).paragraphs() == [
        "".join(HARBOUR),
        "".join(second).strip(),
    ]


def test_a_bracket_that_hangs_in_the_margin_is_no_indent():
    page = Compositor().lines(HARBOUR[:2]).lines(["「港湾図」と名付けて各地の役所と船主に配"], x=55)
    assert len(page.lines(["布した。"]).paragraphs()) == 1


def test_vertical_punctuation_becomes_ordinary():
    columns = ["港の測量は春に始まり︑秋まで﹁毎日﹂続けら", "れた︒"]
    assert Compositor().columns(columns).paragraphs() == [
        "港の測量は春に始まり、秋まで「毎日」続けられた。"
    ]


def test_an_upright_number_heads_its_column():
    page = Compositor().columns([f"  {column}" for column in (*HARBOUR, "地図を配ること。")])
    page.put("(1)", 496, 700).put("(2)", 448, 700)
    assert page.paragraphs() == ["(1) " + "".join(HARBOUR), "(2) 地図を配ること。"]


def test_hebrew_paragraphs_begin_at_the_right():
    first = ["סקר הנמל החל באביב ונמשך עד שסערות הסתיו", "הפסיקו את העבודה בים."]
    second = ["המפות שורטטו בחורף שלאחר מכן ונשלחו לבית", "הדפוס."]
    page = Compositor().leftwards(first + second)
    assert page.paragraphs() == [one_line(first), one_line(second)]


@pytest.mark.parametrize(
    ("lines", "joint"),
    [
        (["कमल घर पर सब जल भर कर अब नगर तक चल कर वह", "बस पर चढ़ कर गया।"], " "),
        (["การงานของเราทางทะเลมามากมายตลอดเวลาของการ", "ทดลอง"], ""),
    ],
    ids=["Hindi", "Thai"],
)
def test_lines_join_as_their_script_does(lines, joint):
    assert Compositor().lines(lines).paragraphs() == [joint.join(lines)]


@pytest.mark.parametrize(
    ("end", "start", "joined"),
    [
        ("docu-", "ments", "documents"),
        ("docu‑", "ments", "documents"),
        ("docu\u00ad", "ments", "documents"),
        ("two-", "stage", "two-stage"),
        ("two‑", "stage", "two‑stage"),
        ("Baden-", "Württemberg", "Baden-Württemberg"),
        ("1990-", "1995", "1990-1995"),
        ("pre-", "and post-war", "pre- and post-war"),
        ("EU-", "Kommission", "EU-Kommission"),
        ("https://example.org/sea-", "charts", "https://example.org/sea-charts"),
    ],
)
def test_only_a_split_word_loses_its_hyphen(end, start, joined):
    first = "The survey of the harbour is told in all the"
    page = Compositor().lines([f"{first} {end}", f"{start} that we keep."])
    assert page.paragraphs() == [f"{first} {joined} that we keep."]


@pytest.mark.parametrize("word", ["co-operative", "cooperative"])
def test_the_documents_own_spelling_decides_a_hyphen(word):
    lines = [f"The {word} of the harbour is the oldest co-", "operative on the coast."]
    assert Compositor().lines(lines).paragraphs()[0].endswith(f"oldest {word} on the coast.")


def test_a_korean_word_that_was_split_is_whole_again():
    lines = [
        "항구의 측량은 봄에 시작하여 가을에 끝났고 겨울에는 지도를 그리기 시",
        "작하여 봄에 끝냈다.",
    ]
    assert "그리기 시작하여" in Compositor().lines(lines).paragraphs()[0]


def test_a_paragraph_runs_on_into_the_next_column_past_a_footnote():
    left, right = [*CHARTS, *SURVEY[:2]], [SURVEY[2], *CHARTS]
    page = Compositor().lines(left, x=20).lines(["1 See the log."], x=20, size=8, space=30)
    assert page.lines(right, x=310, y=700).paragraphs() == [
        one_line(CHARTS),
        one_line(SURVEY),
        "1 See the log.",
        one_line(CHARTS),
    ]


def test_a_sentence_runs_on_past_the_labels_of_a_figure():
    page = Compositor().lines(CHARTS + SURVEY[:1], x=20).put("North Pier", 400, 700)
    paragraphs = page.lines(SURVEY[1:], x=310, y=650).paragraphs()
    assert paragraphs == [one_line(CHARTS), one_line(SURVEY), "North Pier"]


def test_a_paragraph_stands_whole_on_the_page_where_it_begins():
    pages = Compositor().lines(CHARTS + SURVEY[:2]).put("1", 300, 40)
    document = pages.new_page().lines(SURVEY[2:] + CHARTS).put("2", 300, 40).open()
    charts, parsed = one_line(CHARTS), one_line(SURVEY)
    assert document.extract_text(paragraphs=True) == f"{charts}\n\n{parsed}\n\n\f{charts}\n\f"
    rest = document.pages[1].blocks[0]
    assert (rest.text, rest.continues) == (SURVEY[2], True)


def test_each_entry_of_a_table_of_contents_is_a_paragraph():
    lines = ["the survey of the harbour .......... ii", "the charts of the channel .......... iv"]
    lines.append("the log of the last voyage ......... ix")
    assert Compositor().lines(lines).paragraphs() == lines
