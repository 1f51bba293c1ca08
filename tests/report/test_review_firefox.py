"""The main uses of the review page in a real Firefox, driven through Marionette."""

import os
import shutil

import pytest

import detofu
from tests.builders import broken
from tests.decide.words.passages import passage
from tests.report.reviewing import review_html
from tests.texts import FIGURES, JAPANESE, as_read

marionette = pytest.importorskip("marionette_driver")
Keys = marionette.keys.Keys

# Marionette's own profile already switches off updates, telemetry and most background services.
OFFLINE = {
    "app.update.disabledForTesting": True,
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "toolkit.telemetry.enabled": False,
}

# Firefox's own interface for input methods, which sends real composition events.
COMPOSE = """
const [draft, final] = arguments;
const method = Cc["@mozilla.org/text-input-processor;1"].createInstance(Ci.nsITextInputProcessor);
method.beginInputTransactionForTests(window);
method.setPendingCompositionString(draft);
method.appendClauseToPendingComposition(draft.length, method.ATTR_RAW_CLAUSE);
method.flushPendingComposition();
method.keydown(new KeyboardEvent("", { key: "Enter", keyCode: 229 }));
method.commitCompositionWith(final);
"""


class Firefox:
    def __init__(self, program, folder):
        self.folder, self.downloads = folder, folder / "downloads"
        self.downloads.mkdir()
        prefs = {
            "browser.download.folderList": 2,
            "browser.download.dir": str(self.downloads),
            "browser.download.alwaysOpenPanel": False,
        }
        self.driver = marionette.marionette.Marionette(
            bin=program,
            app="fxdesktop",
            port=0,
            headless=True,
            prefs=OFFLINE | prefs,
            gecko_log=str(folder / "gecko.log"),
        )
        self.driver.start_session()

    def review(self, name, data):
        path = self.folder / f"{name}.html"
        path.write_text(review_html(data), "utf-8")
        self.driver.navigate(path.as_uri())

    def element(self, selector):
        return self.driver.find_element("css selector", selector)

    def text(self, selector):
        return self.element(selector).get_property("textContent")

    def wait_for(self, condition):
        return marionette.Wait(self.driver, timeout=20).until(lambda _: condition())

    def type(self, keys):
        self.driver.actions.sequence("key", "keyboard").send_keys(keys).perform()

    def with_control(self, key):
        keys = self.driver.actions.sequence("key", "keyboard").key_down(Keys.CONTROL)
        keys.send_keys(key).key_up(Keys.CONTROL).perform()

    def find(self, query):
        self.with_control("f")
        self.type(query + Keys.RETURN)

    def save(self):
        file = self.downloads / "corrections.toml"
        file.unlink(missing_ok=True)
        self.with_control("s")
        self.wait_for(lambda: file.exists() and file.stat().st_size)
        return file


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program:
        pytest.skip("Firefox is not installed")
    browser = Firefox(os.path.realpath(program), tmp_path_factory.mktemp("firefox"))
    yield browser
    browser.driver.cleanup()


@pytest.mark.parametrize(("language", "new"), [("hi", "परनिंदा"), ("ar", "والنثر")])
def test_a_word_is_found_and_typed_and_no_other_changes(language, new, firefox):
    firefox.review(language, data := passage(language))
    words = detofu.extract_text(data).split()
    old = max(words, key=len)
    firefox.find(old)
    firefox.type(f" {new}{Keys.RETURN}")
    assert (firefox.text("#verdict"), firefox.text("#passages mark")) == (f"Settled as {new}", new)
    assert firefox.element(".passage svg .chosen").rect["width"] > 0
    printed = detofu.extract_text(data, corrections=firefox.save())
    assert printed.split() == [new if word == old else word for word in words]
    assert " ".join(firefox.text(".passage p").split()) in printed


def test_a_glyph_is_composed_in_an_input_method(firefox):
    firefox.review("japanese", data := broken("mincho", JAPANESE))
    firefox.driver.execute_script(
        "addEventListener('compositionend', (event) => { document.title = event.data; })"
    )
    firefox.find("船")
    firefox.type(" ")
    with firefox.driver.using_context("chrome"):
        firefox.driver.execute_script(COMPOSE, ["ふね", "舩"])
    firefox.wait_for(lambda: firefox.text("title") == "舩")
    assert "0 settled" in firefox.text("#progress")
    assert "工場へは舩で運ぶ" in firefox.text(".passage p")
    firefox.type(Keys.RETURN)
    printed = detofu.extract_text(data, corrections=firefox.save())
    assert printed == as_read(JAPANESE.replace("船", "舩"))


def test_a_click_opens_a_word_and_a_draft_comes_back_and_is_undone(firefox):
    firefox.review("figures", data := broken("serif", FIGURES))
    firefox.find("S")
    firefox.type(f"Z{Keys.RETURN}")
    firefox.element(".passage span[data-mark='6']").click()
    firefox.type(f"fell{Keys.RETURN}")
    assert detofu.extract_text(data, corrections=firefox.save()).startswith("Zales fell from")
    firefox.driver.refresh()
    assert "2 settled" in firefox.text("#progress")
    firefox.with_control("z")
    file = firefox.save()
    assert file.read_text("utf-8").startswith("version = 1\n")
    assert detofu.extract_text(data, corrections=file).startswith("Zales rose from")
