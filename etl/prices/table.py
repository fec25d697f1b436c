"""Fills the price table."""

from psycopg import sql

from seatmeter.db.database import Connection
from seatmeter.etl.prices.rates import PriceRow, free_rows, price_rows
from seatmeter.etl.rows.payers import LOCAL_MARK
from seatmeter.settings.model import Settings

_COPY = sql.SQL("copy price (model, {}) from stdin").format(sql.SQL(", ").join(map(sql.Identifier, PriceRow._fields)))


def price_new_models(db: Connection, settings: Settings) -> None:
    """Prices each model that is new, or that was marked because the settings or the price list changed."""
    with db.transaction():
        models = [row.model for row in db.execute("update model set looked_up = true where not looked_up returning *")]
        if not models:
            return
        # genai-prices takes a fifth of a second to import, and most commands meet no new model.
        from seatmeter.etl.prices.matching import find_listing, plain_name
        from seatmeter.etl.prices.price_list import price_lists

        # The what-ifs price a cheaper model too, which nobody may have used yet.
        cheaper = db.execute("select cheaper_model(model) as model from unnest(%s::text[]) as model", [models])
        models = list({*models, *(row.model for row in cheaper if row.model)})
        lists, aliases = price_lists(db), settings.aliases
        own = {model: rates if isinstance(rates, list) else [rates] for model, rates in settings.prices.items()}
        db.execute("delete from price where model = any(%s)", [models])
        with db.cursor().copy(_COPY) as copy:
            for model in models:
                plain = plain_name(model)
                name = aliases.get(model) or aliases.get(plain, plain) + model.removeprefix(plain)
                rates = own.get(model) or own.get(plain) or own.get(plain_name(name)) or ()
                is_local = model.endswith(LOCAL_MARK)
                for row in free_rows() if is_local else price_rows(find_listing(lists, name), rates):
                    copy.write_row((model, *row))
        db.execute("analyze price")
