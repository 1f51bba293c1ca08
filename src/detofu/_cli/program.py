"""The commands as one program, whose errors end in a line and an exit code."""

import io
import sys

import click

from detofu._cli.commands import check, fonts, glyphs, inspect, repair, review, tables, text
from detofu._cli.console import is_closed_pipe, say, write_message
from detofu._io.messages import cause
from detofu.errors import DetofuError, ExitCode


@click.group(
    commands=[
        check.check,
        fonts.fonts,
        glyphs.glyphs,
        inspect.inspect,
        repair.repair,
        review.review,
        tables.tables,
        text.text,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="detofu", message="detofu %(version)s")
def program() -> None:
    """Get the true text out of PDFs that look fine but copy as garbage.

    Start with `check`, take the result with `text`, `tables` or `repair`, and settle any doubtful
    glyphs with `review`. A FILE of - is standard input.
    """


def run() -> None:
    output = sys.stdout
    try:
        # On Windows, click would expand $, ~ and [ ] in every argument, even in a password.
        program.main(prog_name="detofu", standalone_mode=False, windows_expand_args=False)
    except click.ClickException as error:
        error.show(shown := io.StringIO())
        write_message(shown.getvalue())
        sys.exit(error.exit_code)
    except DetofuError as error:
        say(str(error))
        sys.exit(error.exit_code)
    except OSError as error:
        if is_closed_pipe(error):
            return
        say(f"cannot write the output: {cause(error)}")
        sys.exit(ExitCode.CANNOT_WRITE)
    except SystemExit:
        # If --help meets a closed pipe, click replaces sys.stdout and exits with 1. That is no
        # failure, so the exit code is 0.
        if sys.stdout is output:
            raise
