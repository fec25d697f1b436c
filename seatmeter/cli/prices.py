"""`prices`."""

import typer

app = typer.Typer()
