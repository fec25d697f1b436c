"""Which database a home uses: its private cluster, or the team's server."""

import importlib
from contextlib import AbstractContextManager, nullcontext

from seatmeter.db.cluster.private import private_cluster
from seatmeter.errors import Misuse
from seatmeter.settings.home import Home


def database_of(home: Home) -> AbstractContextManager[str]:
    """The connection string, with the private cluster up for as long as the block lasts."""
    if home.database_url:
        return nullcontext(home.database_url)
    if home.uses_server.exists():
        raise Misuse(
            "This hub keeps its history on a Postgres server, but SEATMETER_DATABASE_URL is not set. Set it, in "
            f"the crontab too. To go back to a private database, run `seatmeter backup FILE` with it set, remove "
            f"{home.uses_server}, and run `seatmeter restore FILE --replace` without it."
        )
    home.make()
    # These are imported while the server starts, which hides the time that they take.
    first_use = ["genai_prices.data"]
    slow = ["seatmeter.job.starting", "seatmeter.etl.refresh", *([] if home.cluster.exists() else first_use)]
    return private_cluster(home.cluster, lambda: list(map(importlib.import_module, slow)))
