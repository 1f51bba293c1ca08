"""The library inside another program."""

import multiprocessing
import os
import pickle
import threading
from contextlib import contextmanager

import pikepdf
import pytest

import detofu
from detofu._pdf.host import ENGINES
from detofu._pipeline import read
from tests.builders import broken
from tests.texts import FIGURES, as_read


def everything(data):
    document = detofu.open(data)
    [page], [font] = document.pages, document.fonts
    drawn = [(g.shape, g.svg(), g.image(16).tobytes()) for g in list(font.glyphs.values())[:3]]
    laid_out = page.text, page.chars, page.annotated_content
    return laid_out, drawn, font.encoding, font.program, document.to_bytes()


@contextmanager
def explicit_everywhere():
    pikepdf.set_object_conversion_mode("explicit")
    try:
        yield
    finally:
        pikepdf.set_object_conversion_mode("implicit")


@pytest.mark.parametrize("kind", ["cid-cff", "type3"])
@pytest.mark.parametrize("mode", [explicit_everywhere, pikepdf.explicit_conversion])
def test_pikepdfs_explicit_mode_changes_nothing_and_is_left_on(mode, kind):
    data = broken("serif", FIGURES, kind)
    expected = everything(data)
    with mode():
        assert everything(data) == expected
        assert pikepdf.get_object_conversion_mode() == "explicit"


@pytest.mark.skipif(not hasattr(os, "fork"), reason="it needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_child_forked_while_another_thread_reads_can_read(monkeypatch):
    data, is_reading = broken("serif", FIGURES), threading.Event()

    def read_slowly(*arguments, **options):
        if not is_reading.is_set():
            with ENGINES:
                is_reading.set()
                threading.Event().wait(0.5)
        return read(*arguments, **options)

    def child():
        assert detofu.extract_text(data) == as_read(FIGURES)

    monkeypatch.setattr("detofu._pipeline.read", read_slowly)
    (reader := threading.Thread(target=detofu.open, args=[data])).start()
    assert is_reading.wait(60)
    (process := multiprocessing.get_context("fork").Process(target=child)).start()
    process.join(60)
    process.kill()
    reader.join()
    assert process.exitcode == 0
    assert detofu.extract_text(data) == as_read(FIGURES)


def test_characters_can_be_sent_to_another_process():
    chars = detofu.open(broken("serif", FIGURES)).pages[0].chars
    assert pickle.loads(pickle.dumps(chars)) == chars
