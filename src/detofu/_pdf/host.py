"""Work inside another program, whatever its threads, its forks and its settings for pikepdf."""

import inspect
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, TypeVar

import pikepdf

_Class = TypeVar("_Class", bound=type)

# PDFium is not thread-safe, and qpdf's limits belong to the whole process. Each is used while the
# other is, so two locks could wait for each other.
ENGINES = threading.RLock()


class _Calls:
    """The threads that are at work in the library. A fork waits until they have left.

    Otherwise the child could inherit a lock that no thread of its own will release: ours, ONNX
    Runtime's, that of a module being imported, or under Python 3.11 that of a `cached_property`.
    """

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.threads: set[int] = set()
        self._door, self._leaving = threading.Lock(), threading.Condition()

    def enter(self) -> None:
        with self._door:
            self.threads.add(threading.get_ident())

    def leave(self) -> None:
        with self._leaving:
            self.threads.discard(threading.get_ident())
            self._leaving.notify_all()

    def close(self) -> None:
        self._door.acquire()
        with self._leaving:
            self._leaving.wait_for(lambda: self.threads <= {threading.get_ident()})

    def reopen(self) -> None:
        self._door.release()


_calls = _Calls()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_calls.close, after_in_parent=_calls.reopen, after_in_child=_calls.reset
    )


@contextmanager
def fork_guard() -> Iterator[None]:
    """No fork happens in this block, and pikepdf gives Python's own numbers and booleans."""
    if threading.get_ident() in _calls.threads:
        yield
        return
    try:
        _calls.enter()
        with pikepdf.implicit_conversion():
            yield
    finally:
        _calls.leave()


class _GuardedCache(cached_property[Any]):
    def __get__(self, instance: Any, owner: type | None = None) -> Any:
        with fork_guard():
            return super().__get__(instance, owner)


def fork_guarded(public: _Class) -> _Class:
    """Run a class's public methods and properties `fork_guard`: they read the PDF on demand."""
    for name, member in list(vars(public).items()):
        if isinstance(member, cached_property):
            setattr(public, name, cache := _GuardedCache(member.func))
            cache.__set_name__(public, name)
        elif isinstance(member, property) and member.fget:
            setattr(public, name, member.getter(fork_guard()(member.fget)))
        elif inspect.isfunction(member) and (name.startswith("_repr_") or name[0] != "_"):
            setattr(public, name, fork_guard()(member))
    return public
