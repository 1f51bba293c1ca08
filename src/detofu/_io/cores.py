"""Share the work on one file out among several cores. Only the command allows more than one.

A forked helper has the whole document already, so only its answer is sent. That answer is a
shortcut and no more: if the helper fails, its share is done here, and fails in the usual way.
"""

import os
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from itertools import pairwise
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

_Item = TypeVar("_Item")
_Answer = TypeVar("_Answer")

CORES = ContextVar("cores", default=1)
CAN_FORK = sys.platform == "linux"  # elsewhere the system's libraries do not survive it
_PR_SET_PDEATHSIG = 1  # see prctl(2)


def spread(
    work: Callable[[Sequence[_Item]], Iterable[_Answer]], items: Sequence[_Item], least: int
) -> list[_Answer]:
    """As `work(items)`, for work without side effects. Each core gets at least `least` items."""
    with shared_out(lambda share: list(work(share)), items, least) as shares:
        return [answer for share, answers in shares for answer in answers or work(share)]


def in_threads(work: Callable[[_Item], _Answer], items: Sequence[_Item]) -> list[_Answer]:
    """As `map`, for work in a library that lets other threads run. They end before any fork."""
    if (count := min(CORES.get(), len(items))) < 2:
        return list(map(work, items))
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(count) as threads:
        return list(threads.map(work, items))


@contextmanager
def shared_out(
    work: Callable[[Sequence[_Item]], _Answer], items: Sequence[_Item], least: int
) -> Iterator[Iterator[tuple[Sequence[_Item], _Answer | None]]]:
    """Each share in turn, with a helper's answer or None. The first has no helper."""
    count = max(1, min(CORES.get() if CAN_FORK else 1, len(items) // least))
    bounds = (len(items) * place // count for place in range(count + 1))
    shares = [items[start:end] for start, end in pairwise(bounds)]
    with ExitStack() as helpers:
        pipes = [None, *(helpers.enter_context(_helper(work, share)) for share in shares[1:])]
        yield ((share, _answer(pipe)) for share, pipe in zip(shares, pipes, strict=True))


def end_with_the_parent() -> None:
    """However suddenly that ends."""
    from multiprocessing import parent_process

    if (parent := parent_process()) is None:
        return

    def watch() -> None:
        parent.join()
        os._exit(1)

    if not _ask_to_be_killed_with_the_parent():
        threading.Thread(target=watch, daemon=True).start()
    elif os.getppid() != parent.pid:  # it ended before we asked
        os._exit(1)


def _ask_to_be_killed_with_the_parent() -> bool:
    """Linux does that even inside a long call of a library, where no thread of ours would run."""
    if sys.platform != "linux":
        return False
    import ctypes

    return not ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))


@contextmanager
def _helper(work: Callable[[_Item], object], share: _Item) -> Iterator["Connection"]:
    import multiprocessing

    def serve() -> None:
        end_with_the_parent()
        with suppress(Exception):
            sender.send(work(share))

    pipe, sender = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.get_context("fork").Process(target=serve, daemon=True)
    with pipe:
        # Any other thread is idle, and holds no lock.
        quietly = warnings.catch_warnings(action="ignore", category=DeprecationWarning)
        with sender, suppress(OSError), quietly:
            process.start()
        try:
            yield pipe
        finally:
            if process.pid:
                process.kill()
                process.join()


def _answer(pipe: "Connection | None") -> _Answer | None:
    try:
        return pipe.recv() if pipe else None
    except (EOFError, OSError):
        return None
