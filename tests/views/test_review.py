"""These drive a real Chromium, and are skipped where there is none."""

import json
import re
import shutil

import pytest
from pikepdf import Name

from tests.builders import Builder, broken
from tests.texts import JAPANESE, THAI, as_read

playwright = pytest.importorskip("playwright.sync_api")


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("google-chrome")
    if not program:
        pytest.skip("Chromium is not installed")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program)


@pytest.fixture
def review(browser, command, write, tmp_path):
    context, errors = browser.new_context(offline=True), []

    def review(data, edit=lambda html: html):
        command("review", write("a.pdf", data))
        file = write("b.html", edit((tmp_path / "a.review.html").read_text("utf-8")))
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(file.as_uri())
        return page

    yield review
    context.close()
    assert not errors


def save(page, tmp_path):
    with page.expect_download() as download:
        page.keyboard.press("Control+s")
    download.value.save_as(tmp_path / "corrections.toml")
    return tmp_path / "corrections.toml"


def test_a_glyph_corrected_once_is_corrected_in_another_subset(review, command, write, tmp_path):
    page = review(broken("mincho", JAPANESE))
    page.fill("#search", "船")
    page.keyboard.press("Enter")
    page.keyboard.press("Space")
    method = page.context.new_cdp_session(page)
    method.send("Input.imeSetComposition", {"text": "ふね", "selectionStart": 2, "selectionEnd": 2})
    method.send("Input.insertText", {"text": "舩"})
    assert "工場へは舩で運ぶ" in page.text_content("#contexts")
    page.keyboard.press("Enter")
    assert page.text_content("#verdict") == "Settled as 舩"

    later = write("later.pdf", broken("mincho", "船の出荷が増えた。", seed=5))
    assert command("text", later, "--corrections", save(page, tmp_path)).out == as_read(
        "舩の出荷が増えた。"
    )


def test_doubtful_glyphs_come_first_and_one_key_picks_accepts_or_undoes(review):
    builder = Builder()
    sure, unread = builder.font("mincho", JAPANESE), builder.font("thai", THAI)
    builder.page(builder.show(sure, JAPANESE), builder.show(unread, THAI, y=600))
    page = review(builder.bytes())
    assert page.text_content("#verdict").startswith("Unread")
    page.fill("#search", "力")
    for key in ("Enter", "2"):
        page.keyboard.press(key)
    assert "電カケーブル" in page.text_content("#contexts")
    page.keyboard.press("Backspace")
    assert "電力ケーブル" in page.text_content("#contexts")
    page.keyboard.press("Enter")
    assert page.text_content("#progress").endswith("1 settled")


def test_hostile_names_and_text_stay_text(review, command, tmp_path):
    hostile = '</script><img src=x onerror="document.title=1">/*script*/\\'
    builder, font = Builder.of("thai", "ก")
    font.map(builder.pdf, {"ก": hostile}).dictionary.BaseFont = Name(f"/{hostile}")
    page = review(builder.bytes())
    assert hostile in page.text_content("#facts")
    assert (page.locator("img").count(), page.text_content("mark")) == (0, hostile)
    page.keyboard.press("Enter")
    assert command("text", "a.pdf", "--corrections", save(page, tmp_path)).out == as_read(hostile)


def test_thousands_of_glyphs_make_only_a_screenful_of_tiles(review):
    def multiply(html):
        spelt = re.search(r'application/json">(.*?)</script>', html)[1]
        data = json.loads(spelt)
        return html.replace(spelt, json.dumps(data | {"glyphs": (data["glyphs"] * 200)[:5000]}))

    page = review(broken("mincho", JAPANESE), multiply)
    assert page.text_content("#progress").startswith("5,000 glyphs")
    assert 10 < page.locator(".tile").count() < 100
