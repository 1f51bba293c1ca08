"""Workers that die at the worst moments."""

import os
import signal
import sys
import time
from multiprocessing import active_children
from multiprocessing.connection import Connection

import psutil
import pytest

from detofu._cli.batch import worker
from detofu._cli.batch.tasks import Job, Outcome, Task
from detofu._cli.batch.worker import Supervision, outcomes

pytestmark = pytest.mark.skipif(
    sys.platform != "linux",
    reason="only a forked worker sees the test's stand-ins",
)
LARGE = bytes(8 << 20)  # more than a pipe holds
KEPT = []


def die(*_):
    os.kill(os.getpid(), signal.SIGKILL)


def perform(_, task):
    if task.name == "dies while it answers":
        Connection._send_bytes = lambda pipe, _: die(
            os.write(pipe.fileno(), b"\x00\x10\x00\x00half")
        )
    if task.name == "grows":
        while True:
            KEPT.append(b"x" * (20 << 20))
            time.sleep(0.02)
    return Outcome(task.name.encode())


@pytest.fixture
def run(monkeypatch):
    monkeypatch.setattr(worker, "perform", perform)

    def run(*names, source=b"", **supervision):
        planned = [(Task(name, source), None) for name in names]
        for _, outcome in outcomes(Job(print, {}, {}), planned, Supervision(**supervision)):
            yield outcome.error or outcome.output.decode()

    return run


@pytest.mark.parametrize("workers", [1, 2])
def test_a_death_halfway_through_an_answer_costs_one_file(run, workers):
    assert list(run("a", "dies while it answers", "b", "c", workers=workers)) == [
        "a",
        "dies while it answers: reading it ended the worker process (status -9)",
        "b",
        "c",
    ]


def test_a_death_while_standard_input_is_handed_over_is_named(run, monkeypatch):
    monkeypatch.setattr(worker, "_serve", die)
    assert list(run("<stdin>", source=LARGE)) == [
        "<stdin>: reading it ended the worker process (status -9)"
    ]


def test_a_death_between_files_costs_none(run, monkeypatch):
    monkeypatch.setattr("detofu._cli.batch.worker._TASKS_AHEAD", 1)
    results = run("a", "b")
    assert next(results) == "a"
    [idle] = [child for child in active_children() if child.daemon]
    idle.kill()
    idle.join()
    assert list(results) == ["b"]


def test_memory_is_watched_while_nobody_takes_the_results(run):
    most = (psutil.Process().memory_info().rss >> 20) + 150
    results = run("a", "grows", "b", memory_mb=most)
    assert next(results) == "a"
    [growing] = [child for child in active_children() if child.daemon]
    growing.join(timeout=60)
    assert growing.exitcode == -signal.SIGKILL
    assert list(results) == [
        f"grows: it needs more than {most} MB of memory; raise --max-memory-mb",
        "b",
    ]
