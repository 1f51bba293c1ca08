"""The review page's questions about words, its previews and its search, in a real Chromium.

No test depends on a misreading: each gives a word or a glyph a text of its own choosing.
"""

import random
import re
import unicodedata
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

import detofu
from detofu._decide.words import WordDecisions
from tests.builders import Builder, broken
from tests.decide.words.passages import passage
from tests.report.reviewing import correct, entries, find, passages, press, settled, tiles
from tests.texts import ENGLISH, FIGURES, JAPANESE

UNIFONT = Path(detofu.__file__).parent / "_report/glyph_sheet/unifont.otf"


@cache
def pdf(language):
    return passage(language)


@cache
def words_of(data):
    return detofu.extract_text(data).split()


def changed(data, file):
    after = detofu.extract_text(data, corrections=file).split()
    return [(old, new) for old, new in zip(words_of(data), after, strict=True) if old != new]


def mapped(*lines, right_to_left=False):
    """A PDF with a true map, so that its text is known whatever the networks read."""
    builder = Builder()
    font = builder.font(UNIFONT, "".join(lines)).map(builder.pdf)
    builder.page(builder.show(font, "\n".join(t[::-1] if right_to_left else t for t in lines)))
    return builder.bytes()


def longest_word(data):
    return max(filter(lambda word: words_of(data).count(word) == 1, words_of(data)), key=len)


@pytest.mark.parametrize(("language", "new"), [("hi", "परनिंदा"), ("ar", "والنثر")])
def test_a_word_is_found_and_typed_and_no_other_changes(
    language, new, review, save, command, write
):
    page, old = review(data := pdf(language)), longest_word(pdf(language))
    correct(page, old, new)
    assert page.text_content("#verdict") == f"Settled as {new}"
    assert page.text_content("#passages mark") == new
    assert page.locator("#portrait path").count() > 3
    file = save(page)
    assert file.read_text("utf-8").startswith("version = 3\n")
    printed = command("text", write("a.pdf", data), "--corrections", file).out.split()
    assert printed == [new if word == old else word for word in words_of(data)]

    press(page, "Backspace")
    assert save(page).read_text("utf-8") == "version = 1\n"


def test_a_word_is_composed_in_an_input_method(review, context, save):
    page, old = review(data := pdf("hi")), longest_word(pdf("hi"))
    find(page, old)
    press(page, "Space")
    method = context.new_cdp_session(page)
    method.send("Input.imeSetComposition", {"text": "nind", "selectionStart": 4, "selectionEnd": 4})
    enter = {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229}
    method.send("Input.dispatchKeyEvent", enter)  # this Enter belongs to the input method
    assert settled(page) == 0
    method.send("Input.insertText", {"text": "निंदा"})
    press(page, "Enter")
    assert changed(data, save(page)) == [(old, "निंदा")]


@pytest.mark.parametrize("target", ["span:text-is('rose')", "svg g[data-mark='7'] rect"])
def test_a_click_in_a_passage_opens_its_word(target, review, save):
    page = review(data := broken("serif", FIGURES))
    find(page, "S")
    page.locator(f".passage {target}").first.click(force=True)
    page.click("#edit")
    page.keyboard.type("s")
    press(page, "Enter")
    assert changed(data, save(page)) == [("rose", "roses")]


def test_an_answer_holds_beside_punctuation_and_is_undone_as_one(review, save):
    page = review(data := mapped("on (on) and on, onto"), trust_maps=True)
    correct(page, "on", "in")
    assert "in 3 places, and no other" in page.text_content("#effect")
    assert detofu.extract_text(data, corrections=save(page)).split()[:4] == [
        "in",
        "(in)",
        "and",
        "in,",
    ]
    press(page, "Backspace")
    assert settled(page) == 0


def test_a_word_survives_in_the_draft_and_in_the_next_review(review, save):
    page = review(data := broken("serif", FIGURES))
    page.on("dialog", lambda dialog: dialog.accept())
    correct(page, "rose", "fell")
    find(page, "Sales")
    page.keyboard.type("Costs")
    page.reload()
    assert (settled(page), page.input_value("#typed")) == (1, "Costs")
    page = review(data, corrections=save(page))
    find(page, "fell")
    assert (settled(page), page.text_content("#verdict")) == (0, "Corrected earlier to fell")
    correct(page, "fell", "grew")
    correct(page, "e", "E")
    assert detofu.extract_text(data, corrections=save(page)).startswith("Costs grew from")


def test_files_of_versions_1_and_2_are_saved_whole_in_version_3(review, save, write):
    chars = detofu.open(data := broken("serif", FIGURES)).pages[0].chars
    first = f'# March\n[[glyph]]\nshape = "{chars[0].glyph.shape}"\ntext = "Z"'
    second = f'[[glyph]]\nshape = "{chars[1].glyph.shape}"\ntext = "o"\nwas = "a"\nonly = "was"'
    files = write("a.toml", f"version = 1\n{first}"), write("b.toml", f"version = 2\n{second}")
    page = review(data, corrections=files)
    assert save(page).read_text("utf-8") == f"version = 2\n\n{first}\n\n{second}\n"
    correct(page, "rose", "fell")
    file = save(page)
    assert file.read_text("utf-8").startswith(f"version = 3\n\n{first}\n\n{second}\n")
    assert detofu.extract_text(data, corrections=file).startswith("Zoles fell from")


def test_each_doubtful_word_is_a_question_and_is_counted(review, save, monkeypatch):
    spans = WordDecisions.spans

    def doubting(self, decisions):
        pages, own = spans(self, decisions)
        return pages, [[replace(span, confidence=0.6) for span in each] for each in own]

    monkeypatch.setattr(WordDecisions, "spans", doubting)
    [finding] = [f for f in detofu.open(pdf("hi")).findings if f.kind == "doubtful word"]
    page = review(data := pdf("hi"))
    assert finding.count > 5
    assert f"{finding.count} words to check" in page.text_content("#progress")
    page.locator(".tile.word").first.click()
    for _ in range(finding.count):
        if "to check" in page.text_content("#progress"):
            press(page, "Enter")
    assert "to check" not in page.text_content("#progress")
    document = detofu.open(data, corrections=save(page))
    assert "doubtful word" not in [finding.kind for finding in document.findings]
    assert document.extract_text().split() == words_of(data)


def test_a_glyph_says_what_it_changes_and_is_offered_but_never_changed_unasked(review, save):
    page = review(data := broken("serif", "Sales rose and rose, but costs did not"))
    correct(page, "costs", "c0sts")
    assert "o really 0 in 3 other words too?" in page.text_content("#effect")
    assert changed(data, save(page)) == [("costs", "c0sts")]
    page.click("#wider")
    assert (page.text_content("#effect"), settled(page)) == ("This answer changes 3 words.", 1)
    shown = page.locator("#changes button").all_text_contents()
    assert shown == ["rose → r0se", "rose, → r0se,", "not → n0t"]
    press(page, "Enter")
    assert len(changed(data, save(page))) == 4


def test_the_page_asks_about_the_words_that_it_cannot_spell(review, save):
    page = review(data := pdf("hi"))
    find(page, "क")
    press(page, "Space")
    page.keyboard.insert_text("ॐ")  # no reading that the command has tried
    count = int(
        re.search(r"changes (\d+) words\. The page cannot", page.text_content("#effect"))[1]
    )
    assert "ॐ" not in "".join(passages(page))
    press(page, "Enter")
    assert int(re.search(r"(\d+) words to check", page.text_content("#progress"))[1]) >= count
    assert len(changed(data, save(page))) == count
    page.locator("#changes button").first.click()
    guess = page.locator("#choices b").first.text_content()
    press(page, "Enter")
    assert guess in detofu.extract_text(data, corrections=save(page)).split()


def test_a_bracket_says_why_it_cannot_be_turned_and_its_word_can(review, save):
    page = review(data := mapped("מכרנו (הרבה) ברזל", right_to_left=True), trust_maps=True)
    correct(page, "(", ")")
    assert (settled(page), page.text_content("#status")[:11]) == (0, "Not entered")
    press(page, "Escape")
    page.click("#changes button")
    page.keyboard.press("Space")
    page.keyboard.insert_text(")הרבה(")
    file = save(page)
    assert detofu.extract_text(data, corrections=file, trust_maps=True).split()[1] == ")הרבה("


def mixed_styles():
    """Gaps in place of spaces, Latin beside Japanese, a raised digit and a separate accent."""
    builder = Builder()
    font = builder.font(UNIFONT, "電力ケーブル Sales 2 rose ´").map(builder.pdf)
    s, size = font.string, f"{font.resource} {{}} Tf"
    builder.page(
        f"BT {size.format(10)} 40 700 Td [{s('電力')} -300 {s('Sales')} -300 {s('ケーブル')}] TJ",
        f"0 -20 Td [{s('rose')} -300 {s('Sales')}] TJ {size.format(6)} 4 Ts {s('2')} Tj",
        f"{size.format(10)} 0 Ts 0 -20 Td [{s('rose')} 500 {s('´')} -300 {s('2')}] TJ ET",
    )
    return builder.bytes()


# Answers are given as the page's own scripts give them, since thousands of keys would be slow.
ANSWER_AT_RANDOM = """async ([draws, letters]) => {
  const [answers, previews, questions, words, text] = await Promise.all(
    ["answers", "previews", "questions", "word_questions", "text"].map((name) => import(name)));
  while (answers.canUndo()) answers.undo();
  for (const [kind, which, reading] of draws) {
    const one = (items, draw) => items[Math.floor(draw * items.length)];
    const ofGlyphs = questions.glyphQuestions.filter((question) => question.text.trim());
    const asked = kind < 0.2 ? words.questionOfWord(one(text.words, which)) : one(ofGlyphs, which);
    const offered = asked.readings.map(([each]) => each).filter((each) => each !== asked.text);
    answers.answer(asked.members, one(kind < 0.7 && offered.length ? offered : letters, reading));
  }
  return text.words.map((word) => previews.joined(previews.preview(word, answers.answers())));
}"""


@pytest.mark.parametrize(
    ("make", "letters"),
    [
        (lambda: pdf("hi"), ["क", "ि", "स्", "ं"]),
        (lambda: pdf("ar"), ["ث", "لا", "َ", "5"]),
        (lambda: broken("serif", ENGLISH), ["x", "é", "´", "力", "fi"]),
        (lambda: broken("mincho", JAPANESE), ["カ", "2", "、"]),
        (mixed_styles, ["x", "3", "力", "´", "."]),
    ],
)
def test_previews_equal_what_the_command_prints_for_random_answers(make, letters, review, save):
    page, chance, changes = review(data := make()), random.Random(1), 0
    for _ in range(4):
        draws = [[chance.random() for _ in range(3)] for _ in range(3)]
        shown = page.evaluate(ANSWER_AT_RANDOM, [draws, letters])
        printed = " ".join(detofu.extract_text(data, corrections=save(page)).split())
        # An unknown word may be any text, and may join its neighbours.
        known = " ".join(" ".join("\0" if word is None else word for word in shown).split())
        pattern = re.sub(r"(\\ )?\0(\\ )?", ".*", re.escape(known))
        assert re.fullmatch(re.sub(r"(\.\*)+", ".*", pattern), printed)
        changes += sum(
            new not in (old, None) for old, new in zip(words_of(data), shown, strict=True)
        )
    assert changes


@pytest.mark.parametrize("language", ["hi", "ar"])
def test_headings_agree_with_passages_and_readings_are_in_order(language, review):
    panels = review(pdf(language)).evaluate("""async () => {
      const session = await import("session");
      const texts = (css) => [...document.querySelectorAll(css)].map((each) => each.textContent);
      return Array.from({ length: 40 }, (_, index) => {
        session.goTo(index);
        return ["#verdict bdi", ".passage mark", "#choices .source", ".passage p"].map(texts);
      });
    }""")
    printed = " ".join(words_of(pdf(language)))
    for headings, highlights, sources, lines in panels:
        assert all(" ".join(line.split()) in printed for line in lines)
        shares = [int(source[:-1]) for source in sources if re.fullmatch(r"\d+%", source)]
        assert shares == sorted(shares, reverse=True)
        assert sum(shares) <= 100
        heading = "".join(headings).replace("“no text”", "").replace("a space", "")
        assert all(letters_of(heading) <= letters_of(text) for text in highlights)


def letters_of(text):
    return set(unicodedata.normalize("NFKD", text)) - {"◌"}


def test_search_finds_words_as_people_type_them(review):
    page = review(mapped("اقتـــصاد كتب أحمد مدرسة", right_to_left=True), trust_maps=True)
    queries = {
        "اقتـــصاد": ["اقتصاد"],
        "كتب": ["كَتَبَ", "\u200fكتب\u200c"],
        "أحمد": ["احمد", "إحمد"],
        "مدرسة": ["مدرسه", "مدارسة", "مدسة"],
    }
    for word, own in queries.items():
        for query in own:
            page.fill("#search", query)
            assert (tiles(page, "word"), page.text_content("#verdict")) == (word, f"Read as {word}")


def test_search_finds_a_misreading_beside_the_right_word_and_nothing_unrelated(review):
    page = review(mapped("steel and stee1 and stel and steeel or iron"), trust_maps=True)
    find(page, "steel")
    found = page.locator(".tile.word").all_text_contents()
    assert (found[0], sorted(found[1:])) == ("steel", ["stee1", "steeel", "stel"])
    press(page, "Control+f")
    page.keyboard.insert_text("sandals")
    assert (page.text_content("#found"), tiles(page)) == ("Nothing found", "")
    press(page, "Escape")
    assert (page.input_value("#search"), page.is_visible("#question")) == ("", True)


def test_a_pasted_direction_mark_is_not_saved_but_a_joiner_is(review, save):
    page = review(broken("serif", FIGURES))
    correct(page, "rose", "\u202b\u200fمی\u200cرود\u202c ")
    assert [entry["text"] for entry in entries(save(page), "word")] == ["می\u200cرود"]


def test_in_a_small_window_a_new_question_shows_its_readings_and_a_passage(review):
    page = review(broken("mincho", JAPANESE), min_confidence=1)
    page.set_viewport_size({"width": 380, "height": 700})
    page.evaluate("document.getElementById('question').scrollTop = 500")
    page.locator(".tile").nth(1).click()
    panel = page.locator("#question").bounding_box()
    for part in ("#verdict", "#choices", ".passage"):
        box = page.locator(part).first.bounding_box()
        assert panel["y"] <= box["y"] <= box["y"] + box["height"] <= panel["y"] + panel["height"]


def test_enter_on_a_button_presses_it_again_and_never_answers(review):
    page = review(broken("serif", "Sale"))
    press(page, "Tab", "Tab")
    assert page.evaluate("document.activeElement.id") == "next"
    press(page, *["Enter"] * 5)
    assert (settled(page), page.get_attribute(".tile[aria-current]", "data-index")) == (0, "3")


def test_undo_takes_back_one_answer_for_a_double_click_and_works_in_an_empty_box(review):
    page = review(broken("serif", FIGURES))
    for old, new in ("SZ", "9g", "7T"):
        correct(page, old, new)
    page.dblclick("#undo")
    assert (settled(page), page.text_content("#status")) == (2, "Took back the answer T")
    press(page, "Space", "Control+z")
    assert settled(page) == 1
    press(page, "Home", "Space", "ArrowRight")
    assert page.get_attribute(".tile[aria-current]", "data-index") == "1"
    press(page, "Space", "ArrowDown")
    assert page.locator("#choices button").nth(1).get_attribute("aria-pressed") == "true"


def test_a_hovered_reading_does_not_look_chosen(review):
    page = review(broken("serif", FIGURES))
    chosen, other = (page.locator("#choices button").nth(index) for index in (0, 1))
    border = "button => getComputedStyle(button).borderColor"
    plain = other.evaluate(border)
    other.hover()
    assert other.evaluate(border) == plain != chosen.evaluate(border)


def test_right_to_left_examples_in_a_notice_stay_apart_and_in_order(review):
    def with_notice(html):
        return html.replace('"notices":[]', '"notices":["2 passages: كتب, أحمد, …"]')

    page = review(broken("serif", FIGURES), with_notice)
    first, second = (each.bounding_box()["x"] for each in page.locator("#notices bdi").all())
    assert first < second
