"""A pool of workers whose time and memory are watched from outside."""

import multiprocessing
import os
import threading
from collections import deque
from collections.abc import Generator, Iterable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass

import pebble

from detofu._cli.batch.perform import perform
from detofu._cli.batch.tasks import Job, Outcome, Task
from detofu.errors import ExitCode
from detofu.settings import MEGABYTE

_GLANCE = 0.1  # seconds between looks at the workers' memory
_AHEAD = 16  # tasks for each worker: enough to stay busy past a slow file, and no hoard of results


@dataclass(frozen=True)
class Supervision:
    workers: int = 1
    seconds: float = 600
    memory_mb: int = 4096


def outcomes(
    job: Job, tasks: Iterable[tuple[Task, Outcome | None]], supervision: Supervision
) -> Generator[tuple[Task, Outcome], None, None]:
    """In the tasks' order. A task that has its outcome already is passed through."""
    # The pool's defaults would add a tenth of a second to each run, and wait on a stuck worker.
    pebble.CONSTS.sleep_unit, pebble.CONSTS.term_timeout = 0.01, 0.1
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # a worker is to use one core
    pool = pebble.ProcessPool(supervision.workers, initializer=_end_with_the_parent)
    watch, waiting = _Watch(supervision), deque[tuple[Task, Outcome | Future[Outcome]]]()
    try:
        for task, known in tasks:
            waiting.append((task, known or pool.submit(perform, supervision.seconds, job, task)))
            if len(waiting) > _AHEAD * supervision.workers:
                yield watch.wait_for(*waiting.popleft())
        while waiting:
            yield watch.wait_for(*waiting.popleft())
    finally:
        watch.ended.set()
        pool.stop()  # type: ignore[no-untyped-call]
        pool.join()


def _end_with_the_parent() -> None:
    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=wait, daemon=True).start()


class _Watch:
    def __init__(self, supervision: Supervision) -> None:
        self._supervision, self._too_large = supervision, set[int]()
        self.ended = threading.Event()
        self._thread = threading.Thread(target=self._watch_memory, daemon=True)

    def _watch_memory(self) -> None:
        import psutil

        while not self.ended.wait(_GLANCE):
            for worker in multiprocessing.active_children():
                with suppress(psutil.Error):
                    process = psutil.Process(worker.pid)
                    if process.memory_info().rss > self._supervision.memory_mb * MEGABYTE:
                        self._too_large.add(process.pid)
                        process.kill()

    def wait_for(self, task: Task, result: Outcome | Future[Outcome]) -> tuple[Task, Outcome]:
        if isinstance(result, Outcome):
            return task, result
        if self._thread.ident is None:  # only now, so that the first workers fork without it
            self._thread.start()
        limits = self._supervision
        try:
            return task, result.result()
        except TimeoutError:
            fault = f"it takes more than {limits.seconds:g} seconds; raise --max-seconds"
        except pebble.ProcessExpired as death:
            fault = f"it needs more than {limits.memory_mb} MB of memory; raise --max-memory-mb"
            if death.pid not in self._too_large:
                fault = f"reading it ended the worker process (status {death.exitcode})"
        return task, Outcome(error=f"{task.name}: {fault}", code=ExitCode.UNREADABLE_INPUT)
