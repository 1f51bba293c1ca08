import json
import os
import random
import signal
import subprocess
import sys
import time
from functools import partial

import psutil
import pytest

import detofu
from tests.builders import KINDS, Builder, broken, healthy
from tests.texts import ENGLISH, FIGURES, JAPANESE, as_read

posix = pytest.mark.skipif(os.name == "nt", reason="it needs signals or a terminal")


@pytest.fixture
def pile(write):
    write("in/a.pdf", broken("serif", ENGLISH))
    write("in/bad.pdf", "not a PDF")
    write("in/notes.txt", "not asked for")
    return write("in/deep/er/v1.2.PDF", broken("mincho", JAPANESE)).parents[2]


def rows(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def files(folder):
    return {
        p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()
    }


def endless(path):
    """A pipe that nobody writes to, like a file on a server that has gone away."""
    path.parent.mkdir(exist_ok=True)
    os.mkfifo(path)


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_tree_is_mirrored_and_one_bad_file_stops_nothing(command, pile, tmp_path, jobs):
    done = command("text", "in", "--output-dir", "out", "--jobs", jobs, "--report", "r.jsonl")
    wanted = {"a.txt": as_read(ENGLISH).encode(), "deep/er/v1.2.txt": as_read(JAPANESE).encode()}
    assert (done.returncode, files(tmp_path / "out")) == (3, wanted)
    assert "bad.pdf: this is not a PDF" in done.err
    report = rows(tmp_path / "r.jsonl")
    assert [(row["status"], row["exit_code"]) for row in report] == [
        ("done", 0),
        ("failed", 3),
        ("done", 0),
    ]
    assert (report[0]["version"], report[0]["pages"], report[0]["unread"]) == (1, 1, 0)


def test_a_run_is_resumed(command, pile, write, tmp_path):
    write("out/a.txt", "done before")
    command("text", "in", "--output-dir", "out", "--skip-existing", "--report", "r.jsonl")
    assert files(tmp_path / "out")["a.txt"] == b"done before"
    assert [row["status"] for row in rows(tmp_path / "r.jsonl")] == ["skipped", "failed", "done"]


def test_two_inputs_never_share_a_result(command, write, tmp_path):
    first, second = (
        write("x/a.pdf", broken("serif", ENGLISH)),
        write("y/a.pdf", broken("serif", FIGURES)),
    )
    done = command("text", first, second, "--output-dir", "out")
    assert (done.returncode, "is also that of" in done.err) == (5, True)
    assert files(tmp_path / "out") == {"a.txt": as_read(ENGLISH).encode()}


def test_repairing_many_needs_a_place_and_in_place_spares_the_healthy(command, pile, write):
    sound = write("in/sound.pdf", healthy("serif", ENGLISH))
    before, stamp = files(pile), sound.stat().st_mtime_ns
    assert command("repair", "in").returncode == 2
    assert command("repair", "in", "--output-dir", "in", "--force").returncode == 5
    assert files(pile) == before
    assert command("repair", "in", "--in-place").returncode == 3
    assert detofu.open(pile / "a.pdf").fonts[0].status == "healthy"
    assert (set(files(pile)), sound.stat().st_mtime_ns) == (set(before), stamp)


def test_the_exit_code_is_the_highest_of_any_file(command, pile):
    assert command("check", "in").returncode == 6


@posix
def test_a_file_that_hangs_is_given_up_and_the_rest_go_on(command, write):
    endless(write("in/b.pdf", broken("serif", FIGURES)).with_name("a.pdf"))
    done = command("text", "in", "--max-seconds", 8)
    assert (done.returncode, done.out) == (3, as_read(FIGURES))
    assert done.err == "detofu: in/a.pdf: it takes more than 8 seconds; raise --max-seconds\n"


def test_memory_is_limited_for_a_single_file_too(command, write):
    builder = Builder()
    builder.page("0 0 m " * 10_000_000)
    done = command("text", write("a.pdf", builder.bytes()).name, "--max-memory-mb", 200)
    assert (done.returncode, "a.pdf: it needs more than 200 MB of memory" in done.err) == (3, True)


@pytest.fixture
def busy(write, tmp_path):
    """A run that has done one file and is stuck on the next, and its workers."""
    for name in "ac":
        write(f"in/{name}.pdf", broken("serif", FIGURES))
    endless(tmp_path / "in/b.pdf")
    arguments = [sys.executable, "-m", "detofu", "text", "in", "--output-dir", "out"]
    heed_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # even in a background job
    with subprocess.Popen(
        arguments, cwd=tmp_path, stderr=subprocess.PIPE, text=True, preexec_fn=heed_ctrl_c
    ) as run:
        while not (tmp_path / "out/a.txt").exists():
            assert run.poll() is None
            time.sleep(0.05)
        time.sleep(0.3)
        yield run, psutil.Process(run.pid).children(recursive=True)
        run.kill()


@posix
def test_a_crash_of_a_worker_costs_one_file(busy, tmp_path):
    run, workers = busy
    max(workers, key=lambda worker: worker.memory_info().rss).kill()
    assert "b.pdf: reading it ended the worker process" in run.communicate(timeout=60)[1]
    assert (run.returncode, set(files(tmp_path / "out"))) == (3, {"a.txt", "c.txt"})


@posix
@pytest.mark.parametrize(("name", "code"), [("SIGINT", 130), ("SIGTERM", 130), ("SIGKILL", -9)])
def test_an_interruption_leaves_no_process_and_no_half_file(busy, tmp_path, name, code):
    run, workers = busy
    run.send_signal(getattr(signal, name))
    assert (run.communicate(timeout=60)[1].strip(), run.returncode) == ("", code)
    _, alive = psutil.wait_procs(workers, timeout=3)
    assert all(worker.status() == psutil.STATUS_ZOMBIE for worker in alive)
    assert files(tmp_path / "out") == {"a.txt": as_read(FIGURES).encode()}


@posix
def test_a_terminal_gets_a_progress_bar(pile, tmp_path):
    import termios

    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    arguments = [sys.executable, "-m", "detofu", "text", "in", "--output-dir", "out"]
    subprocess.run(arguments, cwd=tmp_path, stderr=terminal)
    assert b"/3 [" in os.read(screen, 1 << 16)


def mutated(data, chance):
    data = bytearray(data)
    for _ in range(chance.choice([1, 3, 10, 40])):
        at, other = chance.randrange(len(data)), chance.randrange(len(data))
        word = chance.choice([b"0", b"-1", b"9999999999", b"null", b"[]", b"<<>>", b"/X", b"1 0 R"])
        copy = data[other : other + chance.randrange(20)]
        change = chance.choice([chance.randbytes(1), chance.randbytes(1), word, copy])
        data[at : at + chance.choice([len(change), len(change), chance.randrange(9)])] = change
    return bytes(data)


@pytest.mark.parametrize("name", ["text", "repair", "check"])
def test_mutated_files_each_get_a_result_or_a_clear_error(command, write, tmp_path, name):
    """Set DETOFU_MUTANTS for more of them."""
    chance, count, originals = random.Random(name), int(os.environ.get("DETOFU_MUTANTS", "60")), []
    for kind in KINDS:
        builder, font = Builder.of("serif", FIGURES, kind, vertical=kind == "cid-opentype")
        originals.append(builder.bytes(compress_streams=False))
        font.map(builder.pdf, {"9": "7"})
        originals.append(builder.bytes(compress_streams=chance.random() < 0.3))
    for number in range(count):
        write(f"in/{number}.pdf", mutated(chance.choice(originals), chance))
    limits = ["--max-memory-mb", 1000, "--max-seconds", 60]
    command(name, "in", "--output-dir", "out", "--report", "r.jsonl", "--jobs", 2, *limits)
    report = rows(tmp_path / "r.jsonl")
    assert len(report) == count
    assert [
        row["error"] for row in report if row["exit_code"] == 1 or "seconds" in str(row["error"])
    ] == []
    results = [name for name in files(tmp_path / "out") if not name.startswith(".detofu")]
    assert len(results) == sum(row["status"] == "done" for row in report) > count / 3
