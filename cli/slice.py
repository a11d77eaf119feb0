"""`animkit slice`."""

from typing import Any

import click

import animkit

from .batch import complain, finish, force_option, jobs_option, notify
from .sheet_options import sheet_options


@click.command("slice", short_help="Cut sheets into frames or an atlas.")
@click.argument("sheets", nargs=-1, required=True)
@click.option(
    "-o", "--output", metavar="PATH", help="A folder/ for one PNG a frame, or an atlas such as hero.json."
)
@click.option(
    "--preview",
    is_flag=False,
    flag_value="",
    metavar="[FILE]",
    help="Draw the numbered cuts over the sheet. [default: NAME_preview.png]",
)
@sheet_options
@click.option("--keep-empty", is_flag=True, help="Keep the cells that have nothing in them.")
@force_option
@jobs_option
def command(
    sheets: tuple[str, ...], output: str | None, preview: str | None, sheet: dict[str, Any], **options: Any
) -> None:
    """Cut each sheet into its frames.

    SHEETS are art files of any kind, folders or patterns. Given no --grid, --cell or --islands, each
    sheet's layout and key are found, and printed as options. Without -o no frames are written.

    \b
    Examples:
      animkit slice hero.png --preview
      animkit slice sheets/ -o frames/
      animkit slice hero.png --grid 8x2 --rows walk,jump --anchor feet -o hero_atlas.json
    """

    def report(result: "animkit.Sliced | animkit.AnimkitError") -> None:
        if isinstance(result, animkit.AnimkitError):
            return complain(result)
        count = result.frames
        line = f"{result.source}: {count:,} frame{'s' * (count != 1)}" + f" in {output}" * (
            output is not None
        )
        line += f", previewed in {result.preview}" * bool(result.preview)
        click.echo(line + f"; found {result.options}" * bool(result.found))
        notify(result.source, result.notices)

    drawn = preview or preview is not None
    finish(animkit.slice_sheets(sheets, output, preview=drawn, report=report, **options, **sheet))
