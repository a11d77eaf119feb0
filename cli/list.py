"""`animkit list`."""

import click

import animkit


@click.command()
def command() -> None:
    """List the presets.

    \b
    Example:
      animkit list
    """
    for name, path in animkit.list_presets().items():
        summary = path.read_text(encoding="utf-8").partition("\n")[0].removeprefix("# ")
        click.echo(f"{name:<12} {summary}")
