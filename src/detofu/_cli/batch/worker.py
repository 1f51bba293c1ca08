"""Run tasks in worker processes, whose time and memory the supervising process watches.

The standard pools give all their workers one pipe and one lock, so killing a worker can hang or
break the pool. Here each worker has its own pipe, and is killed whenever it passes a limit.
"""

import gc
import multiprocessing
import os
import shutil
import signal
import sys
import tempfile
import threading
import time
from collections import deque
from collections.abc import Generator, Sequence
from contextlib import suppress
from dataclasses import replace
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any, NamedTuple

from detofu._cli.batch.tasks import Job, Outcome, Planned, Task, perform
from detofu._io.cores import CAN_FORK, CORES, end_with_the_parent
from detofu._io.deflated import Data, Deflated
from detofu._io.messages import cause
from detofu.errors import DetofuError, ExitCode
from detofu.settings import MEGABYTE

_TASKS_AHEAD = 16  # per worker: keeps workers busy behind a slow file, and bounds stored results
_POLL_SECONDS = 0.1  # between checks of a worker's time and memory
_LARGEST_KEPT_BLOCK = 30 * MEGABYTE
_MOST_PIPES_ON_WINDOWS = 61  # that one call can wait for


class Supervision(NamedTuple):
    """How many workers to run, and the time and memory that each may use for one file."""

    workers: int = 1
    seconds: float = 600
    memory_mb: int = 4096


class Worker:
    """A process that does one task at a time, and may be killed at any moment."""

    def __init__(self, job: Job, limits: Supervision, cores: int, may_fork: bool = True) -> None:
        # Forking is the quickest start, and is safe in the command, which loads no native library.
        processes: Any = multiprocessing.get_context("fork" if CAN_FORK and may_fork else "spawn")
        self._limits, self._cores, self._name, self._deadline = limits, cores, "", 0.0
        self._stopped, self._grew_too_large = threading.Event(), False
        # A worker that is killed cannot remove OCR's temporary files, so they go in our folder.
        self._scratch = tempfile.mkdtemp(prefix="detofu-") if job.options.get("ocr") else None
        self.pipe, child_end = processes.Pipe()
        arguments = job, child_end, cores, self._scratch
        self._process = processes.Process(target=_serve, args=arguments, daemon=True)
        with child_end:
            self._process.start()

    def perform(self, task: Task, seconds: float | None = None) -> Outcome:
        """Do a task, and wait for its outcome."""
        self.begin(task, seconds)
        while (outcome := self.outcome()) is None:
            wait([self.pipe], _POLL_SECONDS)
        return outcome

    def begin(self, task: Task, seconds: float | None = None) -> None:
        is_first = not self._name
        self._name, self._deadline = task.name, time.monotonic() + (seconds or self._limits.seconds)
        with suppress(OSError):  # the worker has died, which `outcome` will report
            self.pipe.send(task)
        if is_first:
            self._watch_memory()

    def outcome(self) -> Outcome | None:
        """The outcome of the current task, or None while the worker is still busy with it."""
        try:
            if self.pipe.poll():
                return _received(self.pipe)
        except (EOFError, OSError):
            self.stop()
            return self._failure(self._cause_of_death())
        if time.monotonic() < self._deadline:
            return None
        self.stop()
        return self._failure(
            f"it takes more than {self._limits.seconds:g} seconds; raise --max-seconds"
        )

    def is_reusable(self) -> bool:
        """Can it take another task? Memory left from one file must not count against the next."""
        return self._process.is_alive() and not (self._is_too_large() or self._grew_too_large)

    def stop(self) -> None:
        self._stopped.set()
        self._kill()
        self._process.join()
        self.pipe.close()
        if self._scratch:
            shutil.rmtree(self._scratch, ignore_errors=True)

    def _kill(self) -> None:
        """Kill the worker, and wait until the OCR programs that it started have died too."""
        programs = []
        if self._scratch and self._process.is_alive():
            import psutil

            with suppress(psutil.Error):
                process = psutil.Process(self._process.pid)
                process.suspend()  # so that it starts no more of them
                programs = process.children(recursive=True)
            for program in programs:
                with suppress(psutil.Error):
                    program.kill()
        self._process.kill()
        if programs:
            psutil.wait_procs(programs, _POLL_SECONDS)

    def _is_running_ocr(self) -> bool:
        """Looking for its files is much cheaper than looking for its processes."""
        with suppress(OSError):
            return self._scratch is not None and any(Path(self._scratch).iterdir())
        return False

    def _watch_memory(self) -> None:
        """Watch in a thread, because the main thread may block while it writes to a slow reader."""
        import psutil  # noqa: F401 (imported here: a fork during a thread's import can hang)

        def watch() -> None:
            while not self._stopped.wait(_POLL_SECONDS):
                if self._is_too_large():
                    self._grew_too_large = True
                    self._kill()

        threading.Thread(target=watch, daemon=True).start()

    def _is_too_large(self) -> bool:
        import psutil

        try:
            process = psutil.Process(self._process.pid)
            is_running_ocr = self._is_running_ocr()
            helpers = process.children() if self._cores > 1 or is_running_ocr else []
            sizes = [each.memory_info().rss for each in (process, *helpers)]
        except psutil.Error:
            return False
        # Forked helpers share most of the worker's memory, and OCR programs share none.
        return (sum(sizes) if is_running_ocr else max(sizes)) > self._limits.memory_mb * MEGABYTE

    def _cause_of_death(self) -> str:
        if self._grew_too_large:
            return (
                f"it needs more than {self._limits.memory_mb} MB of memory; raise --max-memory-mb"
            )
        return f"reading it ended the worker process (status {self._process.exitcode})"

    def _failure(self, fault: str) -> Outcome:
        return Outcome(error=f"{self._name}: {fault}", code=ExitCode.UNREADABLE_INPUT)


def _serve(job: Job, pipe: Connection, cores: int, scratch: str | None) -> None:
    """The main function of a worker process."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl-C, the supervisor stops its workers
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # each process is to use one core
    CORES.set(cores)
    tempfile.tempdir = scratch
    multiprocessing.current_process().daemon = False  # a daemon may not start helper processes
    end_with_the_parent()
    # Freeing a large block raises glibc's mmap threshold, so that later arrays reuse the heap.
    bytes(_LARGEST_KEPT_BLOCK)
    with suppress(EOFError, OSError):
        task = pipe.recv()
        while True:
            _send(pipe, perform(job, task))
            task = pipe.recv()
            gc.collect(0)  # frees the previous document, which has reference cycles


def _send(pipe: Connection, outcome: Outcome) -> None:
    """The output goes apart from the rest, since pickling would copy it, and it may be large."""
    empty: Data | None
    if isinstance(output := outcome.output, Deflated):
        empty, parts = Deflated(()), output.compressed
    else:
        empty, parts = output and b"", [output] if output else []
    pipe.send((replace(outcome, output=empty), len(parts)))
    for part in parts:
        pipe.send_bytes(part)


def _received(pipe: Connection) -> Outcome:
    outcome: Outcome
    outcome, count = pipe.recv()
    parts = [pipe.recv_bytes() for _ in range(count)]
    if isinstance(outcome.output, Deflated):
        outcome.output.compressed = parts
    elif parts:
        [outcome.output] = parts
    return outcome


class _Pool:
    """The workers of one run. Tasks are identified by their index in the plan."""

    def __init__(self, job: Job, supervision: Supervision, tasks: list[tuple[int, Task]]) -> None:
        if sys.platform == "win32" and supervision.workers > _MOST_PIPES_ON_WINDOWS:
            supervision = supervision._replace(workers=_MOST_PIPES_ON_WINDOWS)
        self._job, self._supervision, self._waiting = job, supervision, deque(tasks)
        self._cores = max(1, supervision.workers // max(1, len(tasks)))  # for each worker
        self._idle: list[Worker] = []
        self._busy: dict[Worker, int] = {}

    def start_tasks(self, end: int) -> None:
        """Give waiting tasks whose index is below `end` to workers, as far as any are free."""
        waiting, busy = self._waiting, self._busy
        while waiting and waiting[0][0] < end and len(busy) < self._supervision.workers:
            worker = self._free_worker()
            busy[worker], task = waiting.popleft()
            worker.begin(task)

    def collect(self) -> dict[int, Outcome]:
        """Wait briefly, and return the outcomes of the tasks that have finished."""
        wait([worker.pipe for worker in self._busy], _POLL_SECONDS)
        finished = {}
        for worker in list(self._busy):
            if outcome := worker.outcome():
                finished[self._busy.pop(worker)] = outcome
                self._idle.append(worker)
        return finished

    def stop(self) -> None:
        for worker in (*self._idle, *self._busy):
            worker.stop()

    def _free_worker(self) -> Worker:
        while self._idle:
            if (worker := self._idle.pop()).is_reusable():
                return worker
            worker.stop()
        try:
            return Worker(self._job, self._supervision, self._cores)
        except OSError as error:
            raise DetofuError(f"cannot start a worker: {cause(error)}; lower --jobs") from error


def outcomes(
    job: Job, planned: Sequence[Planned], supervision: Supervision
) -> Generator[tuple[Task, Outcome], None, None]:
    """Yield each task with its outcome, in order. A task whose outcome is known is not run."""
    ready = {index: known for index, (_, known) in enumerate(planned) if known}
    pool = _Pool(job, supervision, [(n, t) for n, (t, known) in enumerate(planned) if not known])
    try:
        for index, (task, _) in enumerate(planned):
            end = index + _TASKS_AHEAD * supervision.workers
            pool.start_tasks(end)
            while index not in ready:
                ready |= pool.collect()
                pool.start_tasks(end)
            yield task, ready.pop(index)
    finally:
        pool.stop()
