"""Share tasks out among workers.

The usual pools give all their workers one pipe and one lock. A worker that is killed while it
holds them hangs or breaks the pool, and we kill workers whenever they pass a limit.
"""

from collections import deque
from collections.abc import Generator, Sequence
from multiprocessing.connection import wait

from detofu._cli.batch.tasks import Job, Outcome, Planned, Task
from detofu._cli.batch.worker import GLANCE, Supervision, Worker
from detofu._io.messages import cause
from detofu.errors import DetofuError

_AHEAD = 16  # tasks for each worker: enough to stay busy past a slow file, and no hoard of results


def outcomes(
    job: Job, planned: Sequence[Planned], supervision: Supervision
) -> Generator[tuple[Task, Outcome], None, None]:
    """In the tasks' order. A task that has its outcome already is passed through."""
    ready = {place: known for place, (_, known) in enumerate(planned) if known}
    pool = _Pool(job, supervision, [(n, t) for n, (t, known) in enumerate(planned) if not known])
    try:
        for place, (task, _) in enumerate(planned):
            horizon = place + _AHEAD * supervision.workers
            pool.hand_out(horizon)
            while place not in ready:
                ready |= pool.collect()
                pool.hand_out(horizon)
            yield task, ready.pop(place)
    finally:
        pool.stop()


class _Pool:
    """Each task goes by its place in the plan."""

    def __init__(self, job: Job, supervision: Supervision, tasks: list[tuple[int, Task]]) -> None:
        self._job, self._supervision, self._waiting = job, supervision, deque(tasks)
        self._cores = max(1, supervision.workers // max(1, len(tasks)))  # for each worker
        self._idle: list[Worker] = []
        self._busy: dict[Worker, int] = {}

    def hand_out(self, horizon: int) -> None:
        waiting, busy = self._waiting, self._busy
        while waiting and waiting[0][0] < horizon and len(busy) < self._supervision.workers:
            worker = self._fit_worker()
            busy[worker], task = waiting.popleft()
            worker.begin(task)

    def collect(self) -> dict[int, Outcome]:
        """What is finished after a short wait."""
        wait([worker.pipe for worker in self._busy], GLANCE)
        finished = {}
        for worker in list(self._busy):
            if outcome := worker.outcome():
                finished[self._busy.pop(worker)] = outcome
                self._idle.append(worker)
        return finished

    def stop(self) -> None:
        for worker in (*self._idle, *self._busy):
            worker.stop()

    def _fit_worker(self) -> Worker:
        while self._idle:
            if (worker := self._idle.pop()).is_fit():
                return worker
            worker.stop()
        try:
            return Worker(self._job, self._supervision, self._cores)
        except OSError as error:
            raise DetofuError(f"cannot start a worker: {cause(error)}; lower --jobs") from error
