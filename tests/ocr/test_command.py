"""--ocr in a batch: what it needs, what it leaves behind, and its limits."""

import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

import detofu
from tests.builders import broken, healthy
from tests.builders.scans import bound, scanned
from tests.texts import ENGLISH, FIGURES, GREEK

pytestmark = [
    pytest.mark.usefixtures("tesseract"),
    pytest.mark.skipif(os.name != "posix", reason="the programs on PATH are links and scripts"),
]

SCAN = scanned(healthy("serif", FIGURES))


@pytest.fixture
def only_tesseract(tmp_path, write):
    """An environment whose PATH has no other program. `reading` is Python that replaces OCR."""

    def environment(reading=None):
        (tmp_path / "temp").mkdir()
        if reading is None:
            (tmp_path / "bin").mkdir()
            (tmp_path / "bin/tesseract").symlink_to(shutil.which("tesseract"))
        else:
            script = f"""#!{sys.executable}
import os, pathlib, sys, time
if "--list-langs" in sys.argv:
    sys.exit(print("List of languages", "eng", sep="\\n"))
pathlib.Path("pid").write_text(str(os.getpid()))
{reading}"""
            write("bin/tesseract", script).chmod(0o755)
        return {"PATH": str(tmp_path / "bin"), "TMPDIR": str(tmp_path / "temp")}

    return environment


def assert_nothing_is_left(folder):
    pid = int((folder / "pid").read_text())
    with suppress(psutil.NoSuchProcess):  # a killed process takes a moment to free its memory
        process, deadline = psutil.Process(pid), time.monotonic() + 30
        while process.status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline
            time.sleep(0.05)
    assert not list((folder / "temp").iterdir())


def test_a_mixed_folder_in_one_run_and_without_ghostscript(
    command, write, tmp_path, only_tesseract
):
    sound, env = healthy("serif", FIGURES), only_tesseract()
    files = {"sound": sound, "broken": broken("serif", FIGURES), "mixed": bound(sound, SCAN)}
    for name, data in files.items():
        write(f"in/{name}.pdf", data)
    done = command("text", "in", "--ocr", "--markdown", "--output-dir", "md", env=env)
    assert "mixed.pdf: page 2 has text that was read by OCR in eng" in done.err
    assert command("repair", "in", "--ocr", "--output-dir", "pdf", env=env).returncode == 0
    for name in files:
        words = FIGURES.split() * (2 if name == "mixed" else 1)
        assert (tmp_path / f"md/{name}.md").read_text().split() == words
        assert detofu.extract_text(tmp_path / f"pdf/{name}.pdf", trust_maps=True).split() == words
    assert not list((tmp_path / "temp").iterdir())


def test_what_is_missing_is_said_once_before_any_file(command, write, tmp_path, only_tesseract):
    write("in/a.pdf", healthy("serif", ENGLISH))
    write("in/b.pdf", SCAN)
    write("no-extra/sitecustomize.py", "import sys; sys.modules['ocrmypdf'] = None")
    for flags, env, message in [
        ([], {"PYTHONPATH": "no-extra"}, "OCR needs OCRmyPDF: pip install 'detofu[ocr]'"),
        ([], {"PATH": "nowhere"}, "OCR needs the program Tesseract: "),
        (["--lang", "en,zh-TW"], only_tesseract(""), "OCR needs the language pack chi_tra: "),
        (["--lang", "tlh"], {}, "Tesseract has no language pack for 'tlh'"),
    ]:
        done = command("text", "in", "--ocr", "--output-dir", "out", *flags, env=env)
        [line] = done.err.splitlines()
        assert (done.returncode, line.startswith(f"detofu: {message}")) == (2, True)
        assert not (tmp_path / "out").exists()


def test_a_found_language_without_its_pack_fails_its_file(command, write, only_tesseract):
    write("a.pdf", bound(healthy("serif", GREEK), SCAN))
    done = command("text", "a.pdf", "--ocr", env=only_tesseract(""))
    assert done.returncode == 3
    assert done.err.startswith("detofu: a.pdf: OCR needs the language pack ell: ")


@pytest.mark.parametrize(
    ("reading", "flags", "message"),
    [
        ("sys.exit(1)", [], "Tesseract failed on page 1"),
        ("held = b'x' * (700 << 20); time.sleep(200)", ["--max-memory-mb", 600], "than 600 MB"),
    ],
)
def test_ocr_that_fails_or_swells(
    reading, flags, message, command, write, tmp_path, only_tesseract
):
    done = command("text", write("a.pdf", SCAN), "--ocr", *flags, env=only_tesseract(reading))
    assert (done.returncode, message in done.err) == (3, True)
    assert_nothing_is_left(tmp_path)


def test_ctrl_c_leaves_no_process_or_file(write, tmp_path, only_tesseract):
    with subprocess.Popen(
        [sys.executable, "-m", "detofu", "text", write("a.pdf", SCAN), "--ocr"],
        cwd=tmp_path,
        env=os.environ | only_tesseract("time.sleep(200)"),
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        pid = tmp_path / "pid"
        while process.poll() is None and not (pid.exists() and pid.read_text()):
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
    assert process.returncode == 130
    assert_nothing_is_left(tmp_path)
