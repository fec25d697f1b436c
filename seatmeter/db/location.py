"""Which database a home uses: its private cluster, or the team's server."""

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
    return private_cluster(home.cluster)
