"""What to do about a model that has no price."""

from datetime import datetime, timedelta

from seatmeter.db.database import Connection

_BY_HAND = "under [prices] or [aliases] in the settings"


def price_remedy(db: Connection, now: datetime) -> str:
    """One or two sentences, to follow the names of the unpriced models."""
    last = db.execute("select attempted_at, error from price_list").fetchone()
    if last and last.error:
        return f"The newest price list could not be fetched: {last.error}. Try `seatmeter prices update` again."
    if last and timedelta() <= now - last.attempted_at < timedelta(days=1):
        return f"The newest price list does not help, so add the rates {_BY_HAND}."
    return f"Run `seatmeter prices update` to fetch the newest price list, or add the rates {_BY_HAND}."
