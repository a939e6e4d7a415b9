"""The commands, in the order that `sqlmine --help` lists them.

Each imports the library inside its body, so that it pays only for what it uses.
"""

from typing import Annotated

import typer

from sqlmine.cli import analyse, browse, bundles, load, run, share

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


def _print_version(is_requested: bool) -> None:
    if is_requested:
        from importlib.metadata import version

        typer.echo(f"sqlmine {version('sqlmine')}")
        raise typer.Exit


@app.callback()
def sqlmine(
    version: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_print_version)
    ] = False,
) -> None:
    """Find what goes together, and what is bought instead of what.

    Start with: sqlmine run orders.csv
    """


for command in (
    run.run,
    load.load,
    browse.summary,
    browse.rules,
    browse.substitutes,
    analyse.item,
    bundles.bundles,
    bundles.trends,
    analyse.explain,
    analyse.score,
    analyse.compare,
    browse.runs,
    browse.sql,
    share.export,
    share.report,
):
    app.command()(command)
