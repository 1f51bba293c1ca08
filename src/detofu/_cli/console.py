"""Standard output and standard error."""

import click

from detofu._io.messages import printable


def say(message: str) -> None:
    click.echo(f"detofu: {printable(message)}", err=True)
