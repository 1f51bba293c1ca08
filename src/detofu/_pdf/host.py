"""Run safely inside a host program that uses threads, forks, or changes pikepdf's settings."""

import inspect
import os
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cached_property
from typing import Any, TypeVar

import pikepdf

from detofu.errors import UsageError

_Class = TypeVar("_Class", bound=type)

# PDFium is not thread-safe, and qpdf's limits are global to the process. One lock guards both:
# each library is called while the other is in use, so separate locks could deadlock.
ENGINES = threading.RLock()


class _ActiveThreads:
    """The threads that are running detofu's code. A fork waits until they have finished.

    Otherwise the child could inherit a held lock that nobody will release: detofu's, ONNX
    Runtime's, an import lock, or (in Python 3.11) that of a `cached_property`.
    """

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.threads: set[int] = set()
        self._entry, self._leaving = threading.Lock(), threading.Condition()

    def enter(self) -> None:
        with self._entry:
            self.threads.add(threading.get_ident())

    def leave(self) -> None:
        with self._leaving:
            self.threads.discard(threading.get_ident())
            self._leaving.notify_all()

    def close(self) -> None:
        self._entry.acquire()
        with self._leaving:
            self._leaving.wait_for(lambda: self.threads <= {threading.get_ident()})

    def reopen(self) -> None:
        self._entry.release()


_active = _ActiveThreads()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_active.close, after_in_parent=_active.reopen, after_in_child=_active.reset
    )


@contextmanager
def fork_guard() -> Iterator[None]:
    """Delay other threads' forks, and make pikepdf return Python's own numbers and booleans."""
    if threading.get_ident() in _active.threads:
        yield
        return
    try:
        _active.enter()
        with _implicit_conversion():
            yield
    finally:
        _active.leave()


def _implicit_conversion() -> AbstractContextManager[object]:
    if hasattr(pikepdf, "implicit_conversion"):
        return pikepdf.implicit_conversion()
    if pikepdf.get_object_conversion_mode() == "explicit":  # the last pikepdf for Intel Macs
        raise UsageError(f"with pikepdf {pikepdf.__version__}, its conversion must be implicit")
    return nullcontext()


class _GuardedCache(cached_property[Any]):
    def __get__(self, instance: Any, owner: type | None = None) -> Any:
        with fork_guard():
            return super().__get__(instance, owner)


def fork_guarded(public: _Class) -> _Class:
    """Wrap a class's public methods and properties in `fork_guard`, as they read the PDF."""
    for name, member in list(vars(public).items()):
        if isinstance(member, cached_property):
            setattr(public, name, cache := _GuardedCache(member.func))
            cache.__set_name__(public, name)
        elif isinstance(member, property) and member.fget:
            setattr(public, name, member.getter(fork_guard()(member.fget)))
        elif inspect.isfunction(member) and (name.startswith("_repr_") or name[0] != "_"):
            setattr(public, name, fork_guard()(member))
    return public
