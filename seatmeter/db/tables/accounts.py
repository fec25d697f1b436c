"""Who pays for which steps, and what is known of their allowances."""

from sqlalchemy import ARRAY, Boolean, CheckConstraint, Double, Index, Integer, Table, Text

from seatmeter.db.tables.base import NAME, TIME, key, metadata, optional, required, serial_id

# Who pays: a subscription, a budget, or what is billed apart. The hub works it out again whenever it derives.
Table(
    "account",
    metadata,
    key("name", NAME),
    # The order in which reports show them. Those of the settings come first.
    required("place", Integer),
    required("runtime", NAME),
    required("machines", ARRAY(Text)),
    # The ids that its transcripts name.
    required("logins", ARRAY(Text)),
    # The names under which its typed readings may be stored. The default account's include ''.
    required("typed_names", ARRAY(Text)),
    # As in the settings, such as 'Thu 13:00'.
    optional("reset", Text),
    optional("budget_usd", Double),
    optional("plan_usd_a_month", Double),
    # As in account_of. An account with any step of a subscription is a subscription.
    required("billing", Text),
    # Those whose steps are here only because nothing says whose they are.
    required("unknown_machines", ARRAY(Text)),
    required("has_gateway", Boolean),
    # An account that the settings do not name is shown only where it was used.
    required("in_settings", Boolean),
    # How sentences tell it from the others: by its name, by its client, or not at all if it is the only one.
    required("label", Text),
)

# The account that pays for the steps of one runtime, machine and login. The hub works it out again whenever it
# derives. etl/rows/payers.py says what a login can be.
Table(
    "account_of",
    metadata,
    key("runtime", NAME),
    key("machine", NAME),
    key("login", NAME),
    required("account", NAME),
    # `subscription`, `token` or `local`.
    required("billing", Text, default="'subscription'"),
)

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
