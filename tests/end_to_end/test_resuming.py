"""A batch that is run again ends as one that ran through."""

import json
import os
import random
import shutil
import subprocess
import sys

import pytest

from tests.builders import broken, healthy
from tests.builders.tables import STOCK, Sheet
from tests.texts import FIGURES, as_read

posix = pytest.mark.skipif(os.name == "nt", reason="it needs signals or symbolic links")
RESUME = ["in", "--output-dir", "out", "--skip-existing"]
DOUBTING = ["--strict", "--min-confidence", "1"]  # no recovered glyph is that sure
FIRST, SECOND, THIRD = (f"a.page-1-table-{number}.csv" for number in (1, 2, 3))
# The command, killed just before it renames or removes a file for the nth time.
KILLED = """
import os, signal, sys
steps = int(sys.argv.pop(1))
def count(event, arguments):
    global steps
    if event in ("os.rename", "os.remove") and os.path.exists(arguments[0]):
        if not (steps := steps - 1):
            os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(count)
from detofu.cli import main
main()
"""


def with_tables(*heights):
    sheet = Sheet()
    for number, height in enumerate(heights):
        sheet.table(STOCK[:height], top=700 - 220 * number).grid()
    return sheet.bytes()


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def visible(folder):
    return sorted(path.name for path in folder.iterdir() if not path.name.startswith("."))


def rows(report):
    return [
        (row["status"], row["exit_code"])
        for row in map(json.loads, report.read_bytes().splitlines())
    ]


@pytest.fixture
def killed(tmp_path):
    def run(steps, *arguments):
        line = [sys.executable, "-B", "-c", KILLED, str(steps), *arguments]
        return subprocess.run(line, cwd=tmp_path, capture_output=True, timeout=300).returncode

    return run


@pytest.mark.parametrize("line", [["check"], ["text", *DOUBTING], ["repair", *DOUBTING]], ids=str)
def test_a_skipped_file_keeps_its_verdict(command, write, tmp_path, line):
    write("in/a.pdf", broken("serif", FIGURES))
    write("in/b.pdf", healthy("serif", FIGURES))
    assert command(*line, *RESUME).returncode == 6
    again = command(*line, *RESUME, "--report", "report", "--max-seconds", 0.001)  # none is read
    assert (again.returncode, "a.pdf: skipped; " in again.err) == (6, True)
    assert rows(tmp_path / "report") == [("skipped", 6), ("skipped", 0)]


def test_a_verdict_lasts_only_as_long_as_its_file_and_its_options(command, write, tmp_path):
    write("in/a.pdf", healthy("serif", FIGURES, but={"9": "7"}))
    assert command("check", *RESUME, "--trust-maps").returncode == 0
    assert command("check", *RESUME).returncode == 6
    write("in/a.pdf", healthy("serif", FIGURES))
    assert command("check", *RESUME).returncode == 0
    assert (tmp_path / "out/a.check.txt").read_bytes() == command("check", "in").stdout


@pytest.mark.parametrize(
    ("line", "name"), [(["check"], "a.check.txt"), (["repair", *DOUBTING], "a.pdf")]
)
def test_a_result_without_a_receipt_is_judged_again_and_kept(command, write, line, name):
    write("in/a.pdf", broken("serif", FIGURES))
    result = write(f"out/{name}", "from the last release")
    done = command(*line, *RESUME)
    assert (done.returncode, "this run's result differs" in done.err) == (6, True)
    assert result.read_text() == "from the last release"


def test_a_damaged_receipt_costs_only_time(command, write, tmp_path):
    write("in/a.pdf", broken("serif", FIGURES))
    command("check", *RESUME)
    before = contents(tmp_path / "out")
    [receipt] = (tmp_path / "out/.detofu").iterdir()
    receipt.write_bytes(bytes(40))
    assert (command("check", *RESUME).returncode, contents(tmp_path / "out")) == (6, before)


@posix
def test_a_file_is_done_again_after_a_kill_between_its_tables(command, killed, write, tmp_path):
    write("in/a.pdf", with_tables(3, 4))
    assert (killed(3, "tables", *RESUME), len(visible(tmp_path / "out"))) == (-9, 1)
    assert command("tables", *RESUME).returncode == 0
    assert sorted(os.listdir(tmp_path / "out")) == [".detofu", FIRST, SECOND]  # noqa: PTH208


def test_tables_without_a_receipt_are_kept_only_if_none_is_missing(command, write, tmp_path):
    write("in/a.pdf", with_tables(3, 4))
    write("in/b.pdf", with_tables(3))
    half, whole = write(f"out/{FIRST}", "old"), write("out/b.page-1-table-1.csv", "old")
    command("tables", *RESUME, "--report", "report")
    assert rows(tmp_path / "report") == [("done", 0), ("skipped", 0)]
    assert (half.read_bytes().count(b"\n"), whole.read_bytes()) == (3, b"old")


@pytest.mark.parametrize("arguments", [RESUME, RESUME[:-1]], ids=["resumed", "run again"])
def test_only_our_own_old_tables_go_when_the_pdf_changes(command, write, tmp_path, arguments):
    write("in/a.pdf", with_tables(3, 4, 3))
    command("tables", *arguments)
    edited, foreign = write(f"out/{THIRD}", "edited"), write("out/a.page-9-table-1.csv", "mine")
    write("in/a.pdf", with_tables(4))
    done = command("tables", *arguments)
    assert visible(tmp_path / "out") == [FIRST, edited.name, foreign.name]
    assert (tmp_path / "out" / FIRST).read_bytes().count(b"\n") == 4
    assert f"not from this run, but left in out: {edited.name}, {foreign.name}" in done.err


def test_a_run_on_some_pages_leaves_the_tables_of_the_others(command, write, tmp_path):
    import pikepdf

    file = write("in/a.pdf", with_tables(3))
    with pikepdf.open(file, allow_overwriting_input=True) as pdf:
        pdf.pages.append(pdf.pages[0])
        pdf.save()
    for page in (1, 2):
        command("tables", *RESUME, "--pages", page)
    assert visible(tmp_path / "out") == [FIRST, "a.page-2-table-1.csv"]


@posix
@pytest.mark.parametrize("line", [["tables", *DOUBTING], ["check"], ["repair"]], ids=str)
def test_a_batch_that_is_killed_at_random_ends_the_same(command, killed, write, tmp_path, line):
    """Set DETOFU_SEED for other moments."""
    chance, out = random.Random(os.environ.get("DETOFU_SEED", "1")), tmp_path / "out"
    write("in/a.pdf", with_tables(3, 4, 3))
    command(*line, *RESUME)
    write("in/a.pdf", with_tables(4, 3))
    write("in/bad.pdf", "not a PDF")
    write("in/c.pdf", broken("serif", FIGURES))
    write("in/deep/d.pdf", with_tables(3, 3))
    shutil.copytree(out, tmp_path / "unbroken")
    wanted = command(*line, "in", "--output-dir", "unbroken", "--skip-existing").returncode
    kills = 0
    while (code := killed(chance.randint(1, 2 + 2 * kills), *line, *RESUME)) == -9:
        kills += 1
    assert (kills > 0, code, contents(out)) == (True, wanted, contents(tmp_path / "unbroken"))


@posix
def test_linked_folders_are_read_once_or_named(command, write, tmp_path):
    data = healthy("serif", FIGURES)
    write("in/z/a.pdf", data)
    write("elsewhere/b.pdf", data)
    links = {"in/a": "in/z", "in/b": "elsewhere", "in/c": "elsewhere", "in/up": "."}
    for link, folder in (links | {"elsewhere/back": "in"}).items():
        (tmp_path / link).symlink_to(tmp_path / folder)
    done = command("text", "in", "--output-dir", "out")
    results = {str(name): text.decode() for name, text in contents(tmp_path / "out").items()}
    assert (done.returncode, results) == (
        0,
        dict.fromkeys(["z/a.txt", "b/b.txt"], as_read(FIGURES)),
    )
    assert done.err.startswith("detofu: in/up: this link to a folder is not followed")


@posix
def test_a_repair_in_place_names_a_link_and_stays_in_its_folder(command, write, tmp_path):
    write("in/a.pdf", data := broken("serif", FIGURES))
    outside = write("elsewhere/b.pdf", data)
    (tmp_path / "in/link").symlink_to(outside.parent)
    done = command("repair", "in", "--in-place")
    assert ("in/link: this link to a folder" in done.err, outside.read_bytes()) == (True, data)
