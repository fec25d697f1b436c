"""Today's tables, in one MetaData. A test holds a migrated database equal to it.

SQLAlchemy takes a fifth of a second to import, so only upgrading, admitting and forgetting import this.
"""

from seatmeter.db.tables import accounts, derived, evidence, inbox, machines, prices, records, summaries
from seatmeter.db.tables.base import metadata

__all__ = ["accounts", "derived", "evidence", "inbox", "machines", "metadata", "prices", "records", "summaries"]
