"""What is written, and what must not be written over."""

import json
import os
import sys

import pytest

import detofu
from detofu._io.files import write_in_place
from tests.builders import broken
from tests.texts import FIGURES

ROW = '{"version": 1, "file": "é.pdf", "status": "done"}'.encode()
RESUME = "text a.pdf --output-dir out --skip-existing --report r.jsonl".split()
as_root = pytest.mark.skipif(os.name == "nt" or os.getuid() != 0, reason="it gives files away")


@pytest.fixture
def done_before(write):
    write("a.pdf", b"")
    write("out/a.txt", b"")


@pytest.mark.parametrize(
    ("before", "kept"),
    [
        (ROW + b"\n" + ROW[:25], 1),
        (ROW + b"\n" + ROW[:9] + bytes(40), 1),
        (ROW[:1], 0),
        (ROW, 1),
        (b"\xef\xbb\xbf" + ROW + b"\r\n" + ROW, 2),
        (b"", 0),
    ],
    ids=["half a row", "and zeros", "half the first", "no newline", "from Windows", "empty"],
)
def test_a_resumed_report_has_only_whole_rows(command, write, done_before, before, kept):
    report = write("r.jsonl", before)
    assert command(*RESUME).returncode == 0
    files = [json.loads(line)["file"] for line in report.read_text("utf-8-sig").splitlines()]
    assert files == ["é.pdf"] * kept + ["a.pdf"]


@pytest.mark.parametrize(
    "before",
    [
        b"my notes",
        b"{my notes",
        ROW + b"\r" + ROW,
        *(ROW.decode().encode(e) for e in ("utf-16", "utf-16-le")),
    ],
)
def test_no_row_is_added_to_what_is_no_report(command, write, done_before, before):
    report, done = write("r.jsonl", before), command(*RESUME)
    assert (done.returncode, report.read_bytes()) == (5, before)
    assert done.err.startswith("detofu: r.jsonl: line 1 is not a row of a report in UTF-8")


@pytest.mark.parametrize(
    "line",
    ["text a.pdf -o link", "text a.pdf --report link", "text a.pdf -o x --report x",
     "glyphs a.pdf -o link", "text a.pdf --output-dir . --corrections a.txt"],
)  # fmt: skip
def test_no_output_replaces_an_input_or_another_output(command, write, tmp_path, line):
    files = {"a.pdf": broken("serif", FIGURES), "a.txt": b"version = 1"}
    paths = [write(name, data) for name, data in files.items()]
    (tmp_path / "link").hardlink_to(paths[0])
    assert command(*line.split()).returncode == 5
    assert [path.read_bytes() for path in paths] == list(files.values())


@pytest.mark.skipif(sys.platform != "linux", reason="Python has extended attributes only there")
def test_in_place_keeps_the_owner_the_mode_and_the_attributes(command, write):
    file = write("a.pdf", broken("serif", FIGURES))
    try:
        os.setxattr(file, "user.origin", b"the archive")
    except OSError:
        pytest.skip("this file system has no extended attributes")
    if os.getuid() == 0:
        os.chown(file, 1234, 5678)
    file.chmod(0o440)
    os.utime(file, (0, 0))
    before = file.stat()
    assert command("repair", file, "--in-place").returncode == 0
    after = file.stat()
    assert (after.st_uid, after.st_gid, after.st_mode) == (before.st_uid, before.st_gid, 0o100440)
    assert (os.getxattr(file, "user.origin"), after.st_mtime > 0) == (b"the archive", True)
    assert detofu.open(file).fonts[0].status == "healthy"


def test_in_place_does_not_part_a_file_from_its_hard_links(command, write, tmp_path):
    file = write("a.pdf", data := broken("serif", FIGURES))
    (tmp_path / "b.pdf").hardlink_to(file)
    done = command("repair", "a.pdf", "--in-place")
    assert (done.returncode, "hard links" in done.err) == (5, True)
    assert (file.read_bytes(), file.stat().st_nlink) == (data, 2)


@as_root
def test_in_place_is_refused_where_the_owner_cannot_be_kept(write, monkeypatch, tmp_path):
    def forbidden(*_):
        raise PermissionError

    os.chown(file := write("a.pdf", b"old"), 1234, 5678)
    monkeypatch.setattr(os, "chown", forbidden)
    with pytest.raises(detofu.OutputError, match="would lose its owner"):
        write_in_place(file, b"new")
    assert (file.read_bytes(), list(tmp_path.iterdir())) == (b"old", [file])
