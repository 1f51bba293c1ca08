"""The detofu command. Its parts are in `_cli`."""

import gc
import signal
import sys

from detofu.errors import ExitCode


def main() -> None:
    signal.signal(signal.SIGTERM, _leave)
    if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:  # as it is in a background job
        signal.signal(signal.SIGINT, _leave)
    gc.set_threshold(500_000)  # imports and long files make many objects, and few cycles
    from detofu._cli import program  # imported after the handlers are set, to catch an early Ctrl-C

    try:
        program.run()
    finally:
        gc.freeze()  # or the interpreter would search all modules for cycles as it exits


def _leave(*_: object) -> None:
    """Exit by an exception, so that workers are stopped and half-written files are removed."""
    sys.exit(ExitCode.INTERRUPTED)
