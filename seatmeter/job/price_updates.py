"""Fetches the newest price list when the user asks, by command or by setting."""

import sys
from datetime import timedelta

from seatmeter.db.database import Lock, locked
from seatmeter.errors import Failure, Misuse
from seatmeter.job.session import Session

_USUAL_WAIT = timedelta(days=7)
# After a failure, and while a model has no price.
_SHORT_WAIT = timedelta(hours=6)


def update_prices(session: Session) -> None:
    """Fetches the list and prices all history by it. A failure leaves the prices as they were."""
    from genai_prices.update_prices import DEFAULT_UPDATE_URL

    from seatmeter.etl.prices.fetch import fetch_price_list
    from seatmeter.etl.prices.price_list import store_price_list

    if not session.is_hub:
        raise Misuse("Prices come from the hub. Run `seatmeter prices update` there.")
    db = session.db
    db.execute(
        """insert into price_list (attempted_at) values (%s)
        on conflict (is_the_one) do update set attempted_at = excluded.attempted_at""",
        [session.now],
    )
    try:
        content = fetch_price_list(session.settings.price_list.url or DEFAULT_UPDATE_URL)
        with locked(db, Lock.DERIVE), db.transaction():
            models = [row.model for row in db.execute("select model from model")]
            store_price_list(db, content, [*models, *session.settings.aliases.values()], session.now)
    except Failure as failure:
        db.execute("update price_list set error = %s", [str(failure)])
        raise Failure(
            f"The price list was not updated: {failure}. The prices in use stay as they were. "
            "Try again later, or check the network and `url` under [price_list]."
        ) from None
    session.refresh()


def update_prices_if_due(session: Session) -> None:
    """For `run`, which goes on with the prices that it has if the fetch fails."""
    if not session.settings.price_list.update or not session.is_hub:
        return
    session.refresh()
    if last := session.db.execute("select attempted_at, error from price_list").fetchone():
        unpriced = session.db.execute("select model from model except select model from price").fetchone()
        # A try that is dated in the future was made under a wrong clock, and must not hold the next one back.
        if timedelta() <= session.now - last.attempted_at < (_SHORT_WAIT if last.error or unpriced else _USUAL_WAIT):
            return
    try:
        update_prices(session)
    except Failure as failure:
        print(failure, file=sys.stderr)
