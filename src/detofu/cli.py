"""The detofu command. Its parts are in `_cli`."""

import gc
import importlib
import signal
import sys

from detofu.errors import ExitCode

_COMMANDS = ("check", "fonts", "glyphs", "inspect", "repair", "review", "text")


def main() -> None:
    signal.signal(signal.SIGTERM, _leave)
    if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:  # as it is in a background job
        signal.signal(signal.SIGINT, _leave)
    gc.set_threshold(500_000)  # imports and long files make many objects, and few cycles
    from detofu._cli import program  # only now, since Ctrl-C may come during the imports

    program.run()


def _leave(*_: object) -> None:
    """As an exception, so that workers and half-written files are cleared away."""
    sys.exit(ExitCode.INTERRUPTED)


def __getattr__(name: str) -> object:
    """Each command, as a `click.Command`."""
    if name not in _COMMANDS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"detofu._cli.commands.{name}"), name)
