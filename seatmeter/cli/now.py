"""`now`."""

import typer

app = typer.Typer()
