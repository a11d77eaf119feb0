"""What the commands that take many files share."""

from collections.abc import Iterable, Sequence

import click

from animkit import AnimkitError

force_option = click.option("--force", is_flag=True, help="Replace files that animkit did not make.")
jobs_option = click.option(
    "--jobs", type=click.IntRange(1, 256), metavar="N", help="Workers to use. [default: one a core]"
)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def notify(source: object, notes: Iterable[str]) -> None:
    for note in notes:
        click.echo(f"note: {source}: {note}", err=True)


def complain(error: AnimkitError | str) -> None:
    click.echo(f"error: {error}", err=True)


def finish(results: Sequence[object]) -> None:
    """Exit 2 if any file failed."""
    if failed := sum(isinstance(result, AnimkitError) for result in results):
        if len(results) > 1:
            click.echo(f"{failed} of {len(results)} files failed", err=True)
        raise click.exceptions.Exit(2)
