"""Divide the work on one file among several cores. Only the command line enables this.

A forked process already has the whole document, so only its result is sent back. If that process
fails, the parent repeats its share of the work, and so raises the error in the usual way.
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
CAN_FORK = sys.platform == "linux"  # elsewhere, system libraries are not safe after a fork
_PR_SET_PDEATHSIG = 1  # see prctl(2)


def spread(
    work: Callable[[Sequence[_Item]], Iterable[_Answer]], items: Sequence[_Item], least: int
) -> list[_Answer]:
    """Run `work`, which must have no side effects, on shares of at least `least` items each."""
    with shared_out(lambda share: list(work(share)), items, least) as shares:
        return [answer for share, answers in shares for answer in answers or work(share)]


def in_threads(work: Callable[[_Item], _Answer], items: Sequence[_Item]) -> list[_Answer]:
    """Like `map`, for work that releases the GIL. The threads end here, before any later fork."""
    if (count := min(CORES.get(), len(items))) < 2:
        return list(map(work, items))
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(count) as threads:
        return list(threads.map(work, items))


@contextmanager
def shared_out(
    work: Callable[[Sequence[_Item]], _Answer], items: Sequence[_Item], least: int
) -> Iterator[Iterator[tuple[Sequence[_Item], _Answer | None]]]:
    """Fork a process for each share of the items but the first, and yield (share, result) pairs.

    The result is None for the first share and for a process that failed. The caller does those.
    """
    count = max(1, min(CORES.get() if CAN_FORK else 1, len(items) // least))
    bounds = (len(items) * place // count for place in range(count + 1))
    shares = [items[start:end] for start, end in pairwise(bounds)]
    with ExitStack() as processes:
        pipes = [None, *(processes.enter_context(_forked(work, share)) for share in shares[1:])]
        yield ((share, _answer(pipe)) for share, pipe in zip(shares, pipes, strict=True))


def end_with_the_parent() -> None:
    """Make this process exit when its parent does, even if the parent is killed."""
    from multiprocessing import parent_process

    if (parent := parent_process()) is None:
        return

    def watch() -> None:
        parent.join()
        os._exit(1)

    if not _ask_to_be_killed_with_the_parent():
        threading.Thread(target=watch, daemon=True).start()
    elif os.getppid() != parent.pid:  # the parent ended before the request
        os._exit(1)


def _ask_to_be_killed_with_the_parent() -> bool:
    """Linux can kill a process during a long native call, where no Python thread would run."""
    if sys.platform != "linux":
        return False
    import ctypes

    return not ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))


@contextmanager
def _forked(work: Callable[[_Item], object], share: _Item) -> Iterator["Connection"]:
    import multiprocessing

    def serve() -> None:
        end_with_the_parent()
        with suppress(Exception):
            sender.send(work(share))

    pipe, sender = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.get_context("fork").Process(target=serve, daemon=True)
    with pipe:
        # Python warns of forking with threads, but the others are idle and hold no lock.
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
