"""The models that were seen, and their prices."""

from sqlalchemy import Boolean, CheckConstraint, Column, Computed, Double, Integer, LargeBinary, Table, Text, Time

from seatmeter.db.tables.base import NAME, TIME, all_required, key, metadata, optional, required

# As Postgres spells it, or Alembic would take it for a change.
_ALL_DAY = "((from_time = '00:00:00'::time without time zone) AND (until_time = '24:00:00'::time without time zone))"

Table("model", metadata, key("model", Text), required("looked_up", Boolean, default="false"))

# Dollars a million tokens, and dollars a search.
Table(
    "price",
    metadata,
    key("model", NAME),
    key("fast", Boolean),
    key("us_only", Boolean),
    key("valid_from", TIME),
    required("valid_to", TIME),
    key("min_prompt_tokens", Integer),
    required("max_prompt_tokens", Integer),
    # A few models cost more at some times of day (UTC). Every other model has one row for the whole day.
    key("from_time", Time, default="'00:00'"),
    required("until_time", Time, default="'24:00'"),
    Column("all_day", Boolean, Computed(_ALL_DAY, persisted=True)),
    *all_required(Double, "input_rate cache_read_rate cache_write_5m_rate cache_write_1h_rate output_rate search_rate"),
    required("source", Text),
    # The provider and model in the price list, such as anthropic/claude-opus-4-8. Null for a team's own rates.
    optional("listed_as", Text),
    CheckConstraint("valid_from < valid_to and min_prompt_tokens <= max_prompt_tokens", "price_has_a_span"),
)

# The list that was fetched last, and how the last try went. It has one row, once the user has asked for a fetch.
Table(
    "price_list",
    metadata,
    key("is_the_one", Boolean, default="true"),
    required("attempted_at", TIME),
    optional("error", Text),
    optional("fetched_at", TIME),
    # When a fetch last brought a model that the one before lacked.
    optional("gained_at", TIME),
    # The version of genai-prices that was installed then. After an upgrade, the installed list comes first.
    optional("library_version", Text),
    optional("providers", LargeBinary),
    CheckConstraint("is_the_one", "price_list_has_one_row"),
)
