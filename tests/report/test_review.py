"""The review page's questions about glyphs, its draft and its keys, in a real Chromium."""

import json
import re
from pathlib import Path

import pytest
from pikepdf import Name

import detofu
from tests.builders import Builder, broken, face, healthy
from tests.builders.fonts import Face
from tests.report.reviewing import correct, entries, find, passages, press, settled, tiles
from tests.texts import ENGLISH, FIGURES, JAPANESE, as_read

expect = pytest.importorskip("playwright.sync_api").expect

UNIFONT = Path(detofu.__file__).parent / "_report/glyph_sheet/unifont.otf"
SUNDANESE = "ᮊᮋᮌᮍᮋᮎᮋᮏ ᮜᮒᮓᮝ ᮏᮒᮕᮖ ᮗᮘᮓᮋᮑᮖ ᮙᮋᮞᮖᮑᮋ"
HEBREW = "מכרנו 350 טונות"
ALL_UNREAD = {"min_confidence": 1}


def test_a_glyph_corrected_once_is_corrected_in_another_subset(context, save, command, write):
    file = write("a.pdf", broken("mincho", JAPANESE))
    command("review", file)
    page = context.new_page()
    page.goto(file.with_suffix(".review.html").as_uri())
    find(page, "船")
    press(page, "Space")
    method = context.new_cdp_session(page)
    method.send("Input.imeSetComposition", {"text": "ふね", "selectionStart": 2, "selectionEnd": 2})
    method.send("Input.insertText", {"text": "舩"})
    assert "工場へは舩で運ぶ" in passages(page)[0]
    press(page, "Enter")
    assert page.text_content("#verdict") == "Settled as 舩"

    later, corrections = broken("mincho", "船の出荷が増えた。", seed=5), save(page)
    assert corrections.read_text("utf-8").startswith("version = 1\n")
    assert detofu.extract_text(later, corrections=corrections) == as_read("舩の出荷が増えた。")


def test_earlier_corrections_are_saved_again_with_the_new(review, save, write):
    data = broken("serif", FIGURES)
    seven = next(char.glyph for char in detofu.open(data).pages[0].chars if char.text == "7")
    elsewhere = '# From March\n[[glyph]]\nshape = "0123456789abcdef"\ntext = "x"\nnote = "ask"'
    files = [
        write("march.toml", f"version = 1\n{elsewhere}"),
        write("old.toml", f'version = 1\nglyph = [{{shape = "{seven.shape}", text = "T"}}]'),
    ]
    page = review(data, corrections=files)
    correct(page, "S", "$")
    file = save(page)
    assert (file.name, elsewhere in file.read_text("utf-8")) == ("old.toml", True)
    assert detofu.extract_text(data, corrections=file).startswith("$ales rose from 3,T9T")

    correct(page, "T", "7")
    assert detofu.extract_text(data, corrections=save(page)).startswith("$ales rose from 3,797")


@pytest.mark.parametrize("leave", [None, "#next", "#search"])
def test_a_text_that_was_typed_but_not_entered_is_saved(leave, review, save):
    page = review(data := broken("serif", FIGURES))
    find(page, "S")
    page.keyboard.type("Z")
    if leave == "#search":
        page.fill(leave, "9")
    elif leave:
        page.click(leave)
    file = save(page, lambda: page.click("#save"))
    assert detofu.extract_text(data, corrections=file).startswith("Zales")


def test_a_draft_comes_back_and_unsaved_work_is_warned_of(review, save):
    page, warnings = review(data := broken("serif", FIGURES)), []
    page.on("dialog", lambda dialog: (warnings.append(dialog.type), dialog.accept()))
    correct(page, "S", "Z")
    find(page, "9")
    page.keyboard.type("g")
    page.reload()
    assert (warnings, settled(page), page.input_value("#typed")) == (["beforeunload"], 1, "g")
    page.close()

    page = review(data)
    page.on("dialog", lambda dialog: (warnings.append(dialog.type), dialog.accept()))
    assert detofu.extract_text(data, corrections=save(page)).startswith("Zales rose from 3,7g7")
    page.reload()
    assert (len(warnings), settled(page)) == (1, 2)
    page.click("#undo")
    assert settled(page) == 1
    assert settled(review(broken("serif", f"{FIGURES} Sales"))) == 0


def test_a_draft_does_not_overrule_a_file_that_was_edited_since(review, save, write):
    page = review(data := broken("serif", FIGURES))
    correct(page, "S", "Z")
    edited = write("c.toml", save(page).read_text("utf-8").replace('"Z"', '"$"'))
    file = save(review(data, corrections=edited))
    assert detofu.extract_text(data, corrections=file).startswith("$ales")


def test_a_draft_neither_repeats_nor_revives_what_a_file_holds(review, save):
    page = review(data := broken("serif", FIGURES))
    correct(page, "S", "Z")
    correct(page, "9", "9")
    page = review(data, corrections=save(page))
    assert settled(page) == 0
    correct(page, "Z", "S")
    file = save(review(data, corrections=save(page)))
    assert [entry["text"] for entry in entries(file)][2:] == ["S"]


def test_taking_back_a_saved_answer_is_unsaved_work(review, save):
    page = review(broken("serif", FIGURES))
    correct(page, "S", "Z")
    save(page)
    press(page, "Backspace")
    assert page.text_content("#status") == "Took back the answer Z"
    assert page.text_content("#progress").endswith("0 settled, unsaved")
    assert entries(save(page)) == []
    assert page.text_content("#progress").endswith("0 settled")


def test_saving_asks_about_a_reading_that_was_chosen_but_not_entered(review, save):
    page = review(broken("mincho", JAPANESE))
    correct(page, "船", "舩")
    find(page, "力")
    press(page, "ArrowDown", "Control+s")
    assert page.text_content("#status").startswith("Not saved yet: press Enter to answer カ")
    assert page.text_content("#progress").endswith("unsaved")
    press(page, "Enter")
    assert {entry["text"] for entry in entries(save(page))} == {"舩", "カ"}


def test_shortcuts_work_in_any_layout_and_undo_once_when_held(review, context, save):
    page = review(broken("serif", FIGURES))
    correct(page, "S", "Z")
    correct(page, "9", "g")

    def with_control(key, code, held=False):
        event = {"type": "keyDown", "modifiers": 2, "key": key, "code": code, "autoRepeat": held}
        context.new_cdp_session(page).send("Input.dispatchKeyEvent", event)

    with_control("я", "KeyZ")
    with_control("z", "KeyZ", held=True)
    [entry] = entries(save(page, lambda: with_control("ы", "KeyS")))
    assert entry["text"] == "Z"


def test_two_tabs_keep_each_others_answers(review):
    one, other = review(data := broken("serif", FIGURES)), review(data)
    correct(one, "S", "Z")
    expect(other.locator("#progress")).to_contain_text("1 settled")
    find(one, "9")
    correct(other, "9", "g")
    expect(one.locator("#progress")).to_contain_text("2 settled")
    assert one.text_content("#verdict") == "Settled as g"


def test_it_works_without_storage(review, context, save):
    context.add_init_script("Object.defineProperty(window, 'localStorage', {get() { throw 1; }})")
    page = review(data := broken("serif", FIGURES))
    correct(page, "S", "Z")
    assert detofu.extract_text(data, corrections=save(page)).startswith("Zales")


def sevens(*texts):
    """A page for each font. They draw one 7, and map it as they are told."""
    builder = Builder()
    for index, text in enumerate(texts):
        font = builder.font("serif", "Sales 7", seed=index).map(builder.pdf, {"7": text})
        font.dictionary.BaseFont = Name(f"/Serif{index}")
        builder.page(builder.show(font, "Sales 7"))
    return builder.bytes()


def test_exactly_the_glyphs_that_were_shown_change(review, save):
    def read(file):
        return "".join(page.chars[-1].text for page in detofu.open(data, corrections=file).pages)

    page = review(data := sevens("7", "𝟕", "7"))
    find(page, "7")
    assert "in 2 fonts that share this outline" in page.text_content("#facts")
    assert page.locator(".passage small").all_text_contents() == ["page 1", "page 3"]
    correct(page, "7", "T")
    assert read(save(page)) == "T𝟕T"

    page.keyboard.type("?")
    page.click("#separate")
    assert page.input_value("#typed") == "?"
    page.click("#retract")
    assert read(save(page)) == "7𝟕T"
    page.reload()
    assert read(save(page)) == "7𝟕T"


class OneBar(Face):
    def __getitem__(self, char):
        return super().__getitem__("l" if char == "I" else char)


def test_a_twin_stays_as_it_is_in_its_own_font_and_in_another(review, save):
    builder, one_bar = Builder(), OneBar(face("hei").path)
    for seed, text in enumerate([ENGLISH, "It was made in India, Iran and Iraq."]):
        builder.page(builder.show(builder.font(one_bar, text, seed=seed), text))
    page = review(data := builder.bytes())
    correct(page, "l", "#")
    corrected = detofu.extract_text(data, corrections=save(page))
    assert corrected == detofu.extract_text(data).replace("l", "#")


def test_a_double_click_or_a_held_key_gives_one_answer(review):
    page = review(broken("mincho", JAPANESE), **ALL_UNREAD)
    first = page.locator("#choices b").first.text_content()
    page.locator("#choices button").first.dblclick()
    assert (settled(page), page.text_content(".tile.done")) == (1, first)
    assert page.text_content("#verdict").startswith("Unread")  # it has moved on
    press(page, "ArrowDown")
    for _ in range(3):
        page.keyboard.down("Enter")
    assert settled(page) == 2


def test_a_digit_is_typed_and_only_enter_answers(review):
    page = review(broken("mincho", JAPANESE))
    find(page, "力")
    press(page, "ArrowDown", "Delete", "Space", "Space", "Escape", "2")
    assert (settled(page), passages(page)[0][:6]) == (0, "電2ケーブル")
    press(page, "Enter")
    assert page.text_content("#verdict") == "Settled as 2"


def test_the_keyboard_alone_picks_accepts_and_undoes(review):
    page = review(broken("mincho", JAPANESE))
    find(page, "電力")
    press(page, "ArrowRight", "ArrowDown", "Enter")
    assert "電カケーブル" in passages(page)[0]
    press(page, "Backspace")
    assert (settled(page), "電力ケーブル" in passages(page)[0]) == (0, True)
    press(page, "Enter", "Enter")
    assert page.text_content("#verdict") == "Settled as 力"
    press(page, *["Tab"] * 4, "Enter")  # past the arrows, to the second reading
    assert page.text_content("#verdict") == "Settled as カ"
    press(page, "Control+z", "Control+z")
    assert settled(page) == 0


@pytest.mark.parametrize("width", [1280, 360])
def test_the_mouse_alone_says_that_an_ornament_has_no_text(width, review, save):
    page = review(data := broken("mincho", f"●{JAPANESE}"))
    page.set_viewport_size({"width": width, "height": 640})
    page.fill("#search", "●電")
    page.click(".tile.glyph:has-text('電')")
    page.click("text=No text")
    page.click("#undo")
    page.click("#previous")
    page.click("text=No text")
    file = save(page, lambda: page.click("#save"))
    assert detofu.extract_text(data, corrections=file) == as_read(JAPANESE)
    overflow = "part => part.scrollWidth - part.clientWidth"
    assert [page.locator(part).evaluate(overflow) for part in ("html", "#question")] == [0, 0]

    page = review(data, corrections=file)
    page.fill("#search", f"0x{entries(file)[0]['code']:X}")
    assert page.text_content("#verdict") == "Corrected earlier to “no text”"
    assert passages(page)[0].startswith("電力")


def test_the_page_says_that_a_script_is_not_read_and_puts_it_first(review):
    builder = Builder()
    sure, unread = builder.font("mincho", JAPANESE), builder.font(UNIFONT, SUNDANESE)
    builder.page(builder.show(sure, JAPANESE), builder.show(unread, SUNDANESE, y=600))
    page = review(builder.bytes())
    assert "in a script that detofu does not read" in page.text_content("#notices")
    assert page.text_content("#verdict").startswith("Unread")
    assert not review(broken("mincho", JAPANESE)).text_content("#notices")


def test_search_finds_the_glyphs_of_a_word_and_not_their_namesakes(review):
    builder = Builder()
    for name, text in (("hei", "Only Oslo bought less."), ("serif", ENGLISH)):
        builder.page(builder.show(builder.font(name, text), text))
    page = review(builder.bytes())
    find(page, "lisbon")
    assert (tiles(page, "glyph"), page.text_content(".passage small")) == ("Lisbon", "page 2")
    assert "Lisbon" in passages(page)[0]
    find(page, "Illinois")
    assert passages(page)[0].split() == ENGLISH.split()[: len(passages(page)[0].split())]
    find(page, "Lisban")
    assert (tiles(page, "word"), tiles(page, "glyph")) == ("Lisbon", "o")
    assert "Lisbon" in passages(page)[0]
    find(page, "O")
    assert tiles(page).startswith("OO")
    find(page, "(§")
    press(page, "Enter", "ArrowDown", "x")
    assert (page.text_content("#found"), settled(page)) == ("Nothing found", 0)


def test_search_finds_a_short_word_as_it_should_be(review):
    page = review(broken("mincho", JAPANESE))
    correct(page, "力", "カ")
    find(page, "電力")
    assert (tiles(page, "glyph"), passages(page)[0][:2]) == ("カ", "電カ")
    find(page, "力")
    assert "カ" in tiles(page)


def test_a_passage_has_its_page_its_direction_and_its_line_as_drawn(review):
    def steps():
        """From the first drawn glyph to the last."""
        drawn = page.locator(".passage").first.locator("path")
        first, last = drawn.first.bounding_box(), drawn.last.bounding_box()
        return round((last["x"] - first["x"]) / 50), round((last["y"] - first["y"]) / 50)

    builder = Builder()
    hebrew = builder.font(UNIFONT, HEBREW).map(builder.pdf)
    column = builder.font("mincho", "工場へは船で運ぶ", vertical=True)
    turned = builder.font("serif", "Lisbon bought less")
    builder.page(builder.show(hebrew, HEBREW[::-1].replace("053", "350")))
    builder.page(builder.show(column, "工場へは船で運ぶ"))
    builder.page("0 1 -1 0 600 0 cm", builder.show(turned, "Lisbon bought less", y=300))
    page = review(builder.bytes(), trust_maps=True)

    find(page, "מכרנו")
    assert (passages(page), page.get_attribute(".passage p", "dir")) == ([HEBREW], "rtl")
    assert steps()[0] < 0
    find(page, "船")
    expect(page.locator(".passage p")).to_have_css("writing-mode", "vertical-rl")
    assert (page.text_content(".passage small"), steps()) == ("page 2", (0, 3))
    find(page, "Lisbon")
    assert (page.text_content(".passage small"), steps()) == ("page 3", (4, 0))


def test_a_passage_shows_the_text_of_a_cluster_and_not_of_its_glyphs(review):
    builder = Builder()
    font = builder.font("serif", "Sales ex").map(builder.pdf)
    span = f"/Span <</ActualText (ks)>> BDC {font.string('xS')} Tj EMC"
    builder.page(f"BT {font.resource} 10 Tf 40 700 Td {font.string('Sale')} Tj {span} ET")
    page = review(builder.bytes())
    correct(page, "a", "A")
    assert (passages(page), page.locator(".passage path").count()) == (["SAleks"], 6)


def test_hostile_names_and_text_stay_text(review, save):
    hostile = '</script><img src=x onerror="document.title=1">/*scripts*/$&\\'
    builder, font = Builder.of("serif", "a")
    font.map(builder.pdf, {"a": hostile}).dictionary.BaseFont = Name(f"/{hostile}")
    page = review(data := builder.bytes(), trust_maps=True)
    assert hostile in page.text_content("#facts")
    assert (page.locator("img").count(), page.text_content("mark")) == (0, hostile)
    press(page, "Enter")
    assert detofu.extract_text(data, corrections=save(page)) == as_read(hostile)


def test_thousands_of_glyphs_make_only_a_screenful_of_tiles(review):
    def multiply(html):
        spelt = re.search(r'application/json">(.*?)</script>', html)[1]
        data = json.loads(spelt)
        *others, last = data["questions"]
        return html.replace(spelt, json.dumps(data | {"questions": [*(others * 200)[:4999], last]}))

    page = review(healthy("mincho", JAPANESE), multiply)
    assert page.text_content("#progress").startswith("5,000 glyphs")
    assert 10 < page.locator(".tile").count() < 100
    press(page, "End")
    text = page.text_content(".tile[aria-current]")
    find(page, text)
    assert tiles(page, "glyph") == text


def test_a_file_without_glyphs_says_so(review):
    builder = Builder()
    builder.page("")
    page = review(builder.bytes())
    press(page, "Enter", "x", "Control+s", "Control+z")
    expect(page.locator("#empty")).to_be_visible()
