"""Fetches the newest price list when the user asks, by command or by setting."""

import sys
from datetime import timedelta

from seatmeter.db.database import Lock, locked
from seatmeter.errors import Failure, Misuse
from seatmeter.etl.refresh import refresh
from seatmeter.installation import Installation

_USUAL_WAIT = timedelta(days=7)
# After a failure, and while a model has no price.
_SHORT_WAIT = timedelta(hours=6)


def update_prices(installation: Installation) -> None:
    """Fetches the list and prices all history by it. A failure leaves the prices as they were."""
    from genai_prices.update_prices import DEFAULT_UPDATE_URL

    from seatmeter.etl.prices.fetch import fetch_price_list
    from seatmeter.etl.prices.price_list import store_price_list

    if not installation.is_hub:
        raise Misuse("Prices come from the hub. Run `seatmeter prices update` there.")
    db = installation.db
    db.execute(
        """insert into price_list (attempted_at) values (%s)
        on conflict (is_the_one) do update set attempted_at = excluded.attempted_at""",
        [installation.now],
    )
    try:
        content = fetch_price_list(installation.settings.price_list.url or DEFAULT_UPDATE_URL)
        with locked(db, Lock.DERIVE), db.transaction():
            models = [row.model for row in db.execute("select model from model")]
            store_price_list(db, content, [*models, *installation.settings.aliases.values()], installation.now)
    except Failure as failure:
        db.execute("update price_list set error = %s", [str(failure)])
        raise Failure(
            f"The price list was not updated: {failure}. The prices in use stay as they were. "
            "Try again later, or check the network and `url` under [price_list]."
        ) from None
    refresh(installation)


def update_prices_if_due(installation: Installation) -> None:
    """For `run`, which goes on with the prices that it has if the fetch fails."""
    if not installation.settings.price_list.update or not installation.is_hub:
        return
    refresh(installation)
    if last := installation.db.execute("select attempted_at, error from price_list").fetchone():
        unpriced = installation.db.execute("select model from model except select model from price").fetchone()
        wait = _SHORT_WAIT if last.error or unpriced else _USUAL_WAIT
        # A try that is dated in the future was made under a wrong clock, and must not hold the next one back.
        if last.attempted_at <= installation.now < last.attempted_at + wait:
            return
    try:
        update_prices(installation)
    except Failure as failure:
        print(failure, file=sys.stderr)
