"""`prices` and `prices update`."""

import typer

from seatmeter.cli.options import Format, FormatOption

app = typer.Typer()
prices_app = typer.Typer()
app.add_typer(prices_app, name="prices")


@prices_app.callback(invoke_without_command=True)
def prices(context: typer.Context, format: FormatOption = Format.table) -> None:
    """The rates in use, and the models without one."""
    if context.invoked_subcommand:
        return
    from seatmeter.job.opening import open_session

    with open_session(context.obj) as session, session.snapshot() as db:
        from seatmeter.reports.lookup.prices import print_prices

        print_prices(db, session.now, format, session.zone)


@prices_app.command()
def update(context: typer.Context) -> None:
    """Fetch the newest price list, and price all history by it."""
    from seatmeter.job.opening import open_session

    with open_session(context.obj) as session:
        from seatmeter.job.price_updates import update_prices
        from seatmeter.reports.lookup.prices import print_price_changes, rates_in_use

        session.refresh()
        before = rates_in_use(session.db, session.now)
        update_prices(session)
        print_price_changes(session.db, session.now, before)
