"""The detofu command. Its parts are in `_cli`."""

import gc
import importlib
import signal
import sys

from detofu.errors import ExitCode

_COMMANDS = ("check", "fonts", "glyphs", "inspect", "repair", "review", "text")


def main() -> None:
    gc.set_threshold(100_000)  # imports and long files make many objects, and few cycles
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that a kill cleans up too
    try:
        from detofu._cli import program  # here, since Ctrl-C may come during the imports

        program.run()
    except KeyboardInterrupt:
        sys.exit(ExitCode.INTERRUPTED)


def __getattr__(name: str) -> object:
    """Each command, as a `click.Command`."""
    if name not in _COMMANDS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"detofu._cli.commands.{name}"), name)
