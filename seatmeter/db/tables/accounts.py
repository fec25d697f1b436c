"""Who pays for which steps, and what is known of their allowances."""

from sqlalchemy import CheckConstraint, Double, Index, Integer, Table, Text

from seatmeter.db.tables.base import NAME, TIME, all_required, key, metadata, optional, required, serial_id

# The account that pays for the steps of one runtime, machine and login. The hub works it out again whenever it
# derives. A login is '' where the transcript names none, and `key` for an API key.
Table("account_of", metadata, key("runtime", NAME), key("machine", NAME), key("login", NAME), required("account", NAME))

# A reading of the weekly meter that someone typed. A null account is the only or default one.
Table(
    "typed_reading",
    metadata,
    serial_id(Integer),
    optional("account", Text),
    required("at", TIME),
    required("used_percent", Double),
    CheckConstraint("used_percent between 0 and 100", "typed_reading_is_a_percentage"),
    Index("typed_reading_by_time", "at"),
)

# When each kind of warning first fell due in a window. Its key is kept, since the window's reset time can still move.
Table(
    "allowance_warning",
    metadata,
    key("account", Text),
    key("kind", Text, default="'forecast'"),
    key("due_at", TIME),
    required("key", Text),
)

Table(
    "allowance_check",
    metadata,
    key("account", Text),
    required("inputs", Text),
    *all_required(TIME, "checked_at window_start"),
    *all_required(Double, "cost_usd spare_usd"),
)
