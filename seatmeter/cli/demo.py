"""`demo`."""

import typer

from seatmeter.cli.options import OutOption
from seatmeter.demo.run import run_demo

app = typer.Typer()


@app.command()
def demo(context: typer.Context, out: OutOption = None) -> None:
    """Run the main job on a made-up team, in a database of its own."""
    raise typer.Exit(run_demo(context.obj, out))
