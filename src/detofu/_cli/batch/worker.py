"""One worker process, whose time and memory are watched from outside."""

import gc
import multiprocessing
import os
import signal
import threading
import time
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, NamedTuple

from detofu._cli.batch.perform import perform
from detofu._cli.batch.tasks import Job, Outcome, Task
from detofu._io.cores import CAN_FORK, CORES, end_with_the_parent
from detofu.errors import ExitCode
from detofu.settings import MEGABYTE

GLANCE = 0.1  # seconds between looks at a worker's time and memory
_LARGEST_KEPT_BLOCK = 30 * MEGABYTE
# A fork starts soonest, and the supervisor holds no native library.
_PROCESSES: Any = multiprocessing.get_context("fork" if CAN_FORK else "spawn")


class Supervision(NamedTuple):
    workers: int = 1
    seconds: float = 600
    memory_mb: int = 4096


class Worker:
    """It does one task at a time. Its pipe is its own, so it may die at any moment."""

    def __init__(self, job: Job, limits: Supervision, cores: int) -> None:
        self._limits, self._cores, self._name, self._deadline = limits, cores, "", 0.0
        self._stopped, self._grew_too_large = threading.Event(), False
        self.pipe, far_end = _PROCESSES.Pipe()
        self._process = _PROCESSES.Process(target=_serve, args=(job, far_end, cores), daemon=True)
        with far_end:
            self._process.start()

    def begin(self, task: Task) -> None:
        is_first = not self._name
        self._name, self._deadline = task.name, time.monotonic() + self._limits.seconds
        with suppress(OSError):  # it has died, as `outcome` will find
            self.pipe.send(task)
        if is_first:
            self._watch_memory()

    def outcome(self) -> Outcome | None:
        """None while it is still at work."""
        try:
            if self.pipe.poll():
                return self.pipe.recv()
        except (EOFError, OSError):
            self.stop()
            return self._failure(self._cause_of_death())
        if time.monotonic() < self._deadline:
            return None
        self.stop()
        return self._failure(
            f"it takes more than {self._limits.seconds:g} seconds; raise --max-seconds"
        )

    def is_fit(self) -> bool:
        """For another task, which must not pay for the memory that the last one left taken."""
        return self._process.is_alive() and not (self._is_too_large() or self._grew_too_large)

    def stop(self) -> None:
        self._stopped.set()
        self._process.kill()
        self._process.join()
        self.pipe.close()

    def _watch_memory(self) -> None:
        """In a thread, since ours may be held up for long by whoever reads the output."""
        import psutil  # noqa: F401 (now, since a fork during another thread's import can hang)

        def watch() -> None:
            while not self._stopped.wait(GLANCE):
                if self._is_too_large():
                    self._grew_too_large = True
                    self._process.kill()

        threading.Thread(target=watch, daemon=True).start()

    def _is_too_large(self) -> bool:
        import psutil

        try:
            process = psutil.Process(self._process.pid)
            helpers = process.children() if self._cores > 1 else []
            resident = max(each.memory_info().rss for each in (process, *helpers))
        except psutil.Error:
            return False
        return resident > self._limits.memory_mb * MEGABYTE

    def _cause_of_death(self) -> str:
        if self._grew_too_large:
            return (
                f"it needs more than {self._limits.memory_mb} MB of memory; raise --max-memory-mb"
            )
        return f"reading it ended the worker process (status {self._process.exitcode})"

    def _failure(self, fault: str) -> Outcome:
        return Outcome(error=f"{self._name}: {fault}", code=ExitCode.UNREADABLE_INPUT)


def _serve(job: Job, pipe: Connection, cores: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the supervisor gets Ctrl-C too, and ends us
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # each process is to use one core
    CORES.set(cores)
    multiprocessing.current_process().daemon = False  # or it could start no helpers
    end_with_the_parent()
    # Having freed such a block, glibc keeps smaller ones, and does not map each array anew.
    bytes(_LARGEST_KEPT_BLOCK)
    with suppress(EOFError, OSError):
        task = pipe.recv()
        while True:
            pipe.send(perform(job, task))
            task = pipe.recv()
            gc.collect(0)  # the last document, whose parts refer to each other
