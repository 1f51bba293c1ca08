"""Fixtures that drive a real Chromium. Their tests are skipped where there is none."""

import shutil

import pytest

from tests.report.reviewing import review_html

OFFLINE = ["--disable-background-networking", "--disable-component-update", "--no-pings"]


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    program = shutil.which("chromium") or shutil.which("google-chrome")
    if not program:
        pytest.skip("Chromium is not installed")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=OFFLINE)


@pytest.fixture
def context(browser):
    context, errors = browser.new_context(offline=True), []
    context.set_default_timeout(15_000)
    context.on("weberror", lambda error: errors.append(error.error))
    yield context
    context.close()
    assert not errors


@pytest.fixture
def review(context, write):
    def review(data, edit=lambda html: html, **options):
        page = context.new_page()
        page.goto(write("a.review.html", edit(review_html(data, **options))).as_uri())
        return page

    return review


@pytest.fixture
def save(tmp_path):
    def save(page, action=None):
        with page.expect_download() as download:
            action() if action else page.keyboard.press("Control+s")
        path = tmp_path / "downloads" / download.value.suggested_filename
        download.value.save_as(path)
        return path

    return save
