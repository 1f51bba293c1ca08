"""Steps that a user takes on the review page, for the tests in Chromium."""

import re
import tomllib

import detofu
from detofu._report import review
from detofu.api import analysis_of


def review_html(data, **options):
    document = detofu.open(data, **options)
    return review.page("a.pdf", analysis_of(document), document.findings)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def find(page, query):
    press(page, "Control+f")
    page.keyboard.insert_text(query)
    press(page, "Enter")


def correct(page, old, new):
    find(page, old)
    press(page, "Space")
    page.keyboard.insert_text(new)
    press(page, "Enter")


def settled(page):
    return int(re.search(r"(\d+) settled", page.text_content("#progress"))[1])


def passages(page):
    return page.locator(".passage p").all_text_contents()


def entries(file, kind="glyph"):
    return tomllib.loads(file.read_text("utf-8")).get(kind, [])


def tiles(page, kind="tile"):
    return "".join(page.locator(f".tile.{kind}").all_text_contents())
