"""`prices` and `prices update`."""

import typer

from seatmeter.cli.options import Format, FormatOption
from seatmeter.etl.refresh import refresh, snapshot
from seatmeter.job.opening import open_installation
from seatmeter.job.price_updates import update_prices
from seatmeter.reports.lookup.prices import print_price_changes, print_prices, rates_in_use

app = typer.Typer()
prices_app = typer.Typer()
app.add_typer(prices_app, name="prices")


@prices_app.callback(invoke_without_command=True)
def prices(context: typer.Context, format: FormatOption = Format.table) -> None:
    """The rates in use, and the models without one."""
    if context.invoked_subcommand:
        return
    with open_installation(context.obj) as installation, snapshot(installation) as db:
        print_prices(db, installation.now, format, installation.zone)


@prices_app.command()
def update(context: typer.Context) -> None:
    """Fetch the newest price list, and price all history by it."""
    with open_installation(context.obj) as installation:
        refresh(installation)
        before = rates_in_use(installation.db, installation.now)
        update_prices(installation)
        print_price_changes(installation.db, installation.now, before)
