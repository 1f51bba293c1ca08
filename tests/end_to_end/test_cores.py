"""One long file on several cores."""

import contextvars
import json
import os
import signal
import subprocess
import sys
import threading
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import psutil
import pytest
from fontTools.ttLib import TTFont
from pikepdf import Dictionary, Name

import detofu
from detofu._classify.glyphs.classifier import FOLDER, Recogniser
from detofu._io.cores import CAN_FORK, CORES, in_threads, spread
from detofu._render import font_file, glyph_cells
from tests.builders import Builder
from tests.texts import ENGLISH

pytestmark = pytest.mark.skipif(not CAN_FORK, reason="helpers are forked")
PAGES, WORDS = 100, ENGLISH.split()
HELVETICA = {"Type": Name.Font, "Subtype": Name.Type1, "BaseFont": Name.Helvetica}


def on_cores(count, work, *arguments, **options):
    context = contextvars.copy_context()
    context.run(CORES.set, count)
    return context.run(work, *arguments, **options)


def each_of(work, items, least):
    return spread(lambda share: map(work, share), items, least)


def long_file(kind_of_the_last="cff"):
    """Later pages bring new glyphs and new fonts."""
    builder = Builder()
    first, last = builder.font("serif", ENGLISH), builder.font("serif", ENGLISH, kind_of_the_last)
    for page in range(PAGES):
        word = WORDS[page * len(WORDS) // PAGES]
        builder.page(builder.show(first if page < PAGES - 9 else last, word))
    return builder


def test_each_core_does_a_share_and_the_answers_come_in_order():
    answers = on_cores(3, each_of, lambda item: (item, os.getpid()), range(7), least=2)
    items, processes = zip(*answers, strict=True)
    assert items == tuple(range(7))
    assert len(set(processes)) == 3


def test_a_little_work_is_not_shared_out():
    assert on_cores(3, each_of, lambda _: os.getpid(), range(3), least=2) == [os.getpid()] * 3


def test_the_share_of_a_helper_that_dies_is_done_all_the_same():
    ours = os.getpid()

    def work(item):
        return item if os.getpid() == ours else os._exit(1)

    assert on_cores(2, each_of, work, range(4), least=1) == [0, 1, 2, 3]


def test_no_helper_is_left_even_as_a_zombie():
    helpers = on_cores(3, each_of, lambda _: os.getpid(), range(3), least=1)[1:]
    assert not any(map(psutil.pid_exists, helpers))


def test_threads_work_side_by_side_and_none_is_left():
    both, before = threading.Barrier(2, timeout=10), threading.active_count()

    def work(item):
        both.wait()
        return item

    assert on_cores(2, in_threads, work, range(4)) == [0, 1, 2, 3]
    assert threading.active_count() == before


STUCK = """
import os, re, time
from detofu._io.cores import CORES, spread

def work(is_helper):
    if not is_helper:
        time.sleep(600)
    print(os.getpid(), flush=True)
    re.match("(a+)+b", "a" * 99)  # lets no other thread run

CORES.set(2)
spread(lambda share: map(work, share), [False, True], least=1)
"""


def test_a_helper_that_is_stuck_in_a_library_ends_with_its_worker():
    with subprocess.Popen([sys.executable, "-c", STUCK], stdout=subprocess.PIPE) as worker:
        helper = int(worker.stdout.readline())
        worker.kill()
        try:
            assert worker.communicate(timeout=10)[0] == b""  # the pipe ends when both have
        except subprocess.TimeoutExpired:
            os.kill(helper, signal.SIGKILL)
            raise


@pytest.mark.parametrize("kind", ["cff", "type3"])
def test_the_output_does_not_depend_on_the_jobs(command, write, kind):
    file = write("long.pdf", long_file(kind).bytes())
    one, three = (command("text", file, "--json", "--jobs", jobs).stdout for jobs in ("1", "3"))
    assert three == one
    assert json.loads(one)["pages"][-1]["text"] == f"{WORDS[-1]}\n"


def test_many_glyphs_are_drawn_and_recognised_alike_on_any_number_of_cores():
    face = TTFont(Path(__file__).parents[1] / "faces" / "serif.ttf")
    font = font_file.embed(face)
    codes = [font_file.code(face, name) for name in islice(cycle(face.getGlyphOrder()), 500)]

    def readings():
        pictures, boxes = glyph_cells.draw(font, codes)
        geometry = np.column_stack([boxes, np.linspace(0.4, 1, len(codes), dtype=np.float32)])
        predictions = Recogniser(FOLDER).look(pictures, geometry)
        return pictures.tobytes(), [
            (prediction.shapes, prediction.likelihoods) for prediction in predictions
        ]

    assert on_cores(2, readings) == readings()


def test_a_font_that_is_written_into_a_late_pages_resources_is_read():
    builder = long_file()
    page = builder.page("BT /H 10 Tf 40 700 Td (The end) Tj ET")
    page.Resources = Dictionary(Font=Dictionary(H=Dictionary(**HELVETICA)))
    assert on_cores(2, detofu.open, builder.bytes()).pages[-1].text == "The end\n"


def test_a_limit_holds_in_a_helpers_share():
    builder = long_file()
    builder.page(" " * (2 << 20))
    with pytest.raises(detofu.LimitError, match="inflates"):
        on_cores(2, detofu.open, builder.bytes(), limits=detofu.Limits(stream_mb=1))
