"""What is derived from the evidence, and the rules that it is derived by. Deriving again gives the same rows."""

from sqlalchemy import BigInteger, Boolean, Double, Index, Integer, Interval, Table, Text, text
from sqlalchemy.dialects.postgresql import ARRAY

from seatmeter.db.tables.base import NAME, TIME, all_optional, all_required, key, metadata, optional, required
from seatmeter.db.tables.evidence import table_columns
from seatmeter.etl.rows.columns import ONLY_FOR_DERIVING, columns_of
from seatmeter.etl.rows.tables import Sighting

SIGHTED = [column for column in columns_of(Sighting) if ONLY_FOR_DERIVING not in column.marks]

# Part 0 is the step. Later parts are further calls billed with it, such as an advisor's.
Table(
    "step",
    metadata,
    *table_columns(SIGHTED),
    *all_required(Integer, "part cycle position wake_up task"),
    *all_required(Integer, "rebuilt_tokens previous_prompt_tokens inherited_tokens carried_output_tokens"),
    *all_required(Boolean, "idle starts_wake_up starts_task kept_warm hour_cache"),
    *all_required(NAME, "kind trigger"),
    required("queue_item", NAME, default="''"),
    optional("gap", Interval),
    *all_optional(NAME, "rebuild_cause step_model"),
    # With these two, deriving can go on from any step without reading the steps before it.
    required("earlier_output_tokens", BigInteger),
    required("has_shipped", Boolean),
    Index("step_by_time", "at"),
    Index("step_by_context", "context_key", "at"),
    # step_costs() looks for the calls that were billed with a step. Compactions are not, and are far more common.
    Index("step_further_calls", "at", postgresql_where=text("part > 0 and kind <> 'compaction'")),
)

Table(
    "context",
    metadata,
    key("context_key", BigInteger),
    *all_required(NAME, "context session_id machine runtime project agent_type seat"),
    *all_optional(NAME, "agent_id forked_from remote teammate team"),
    optional("parent_key", BigInteger),
    *all_required(Boolean, "is_subagent private"),
    optional("login", Text),
    required("logins", ARRAY(NAME)),
    *all_required(Text, "seat_source seat_evidence"),
    required("steps", Integer),
    *all_optional(TIME, "started_at ended_at"),
    *all_optional(Integer, "boot_tokens boot_read_tokens likely_boot_tokens"),
    optional("claimed_cost_usd", Double),
    # For a subagent, what the context that it works for was on when it started.
    *all_optional(NAME, "parent_queue_item parent_branch"),
    Index("context_by_session", "session_id"),
    Index("context_by_agent", "agent_id", postgresql_where=text("agent_id is not null")),
    Index("context_by_teammate", "teammate", postgresql_where=text("teammate is not null")),
    Index("context_by_original", "forked_from", postgresql_where=text("forked_from is not null")),
    Index("context_by_span", "ended_at", "started_at"),
    # The audit of one account reads only the contexts of its machines.
    Index("context_by_machine", "machine", "ended_at"),
    # It holds a hash, since a long list of logins would not fit into an index.
    Index(
        "context_by_logins",
        "runtime",
        "machine",
        text("hash_array_extended(logins, 0::bigint)"),
        "started_at",
        postgresql_where=text("started_at is not null"),
    ),
)

# Kept up to date as steps are written, so that a long context is never counted again.
Table(
    "step_tally",
    metadata,
    key("context_key", BigInteger),
    required("steps", Integer),
    # In the order of their first use.
    required("logins", ARRAY(NAME)),
)

# A chain of hand-offs is named for its first queue item, which has no row here.
Table("queue_chain", metadata, key("queue_item", NAME), required("chain", NAME))

Table(
    "seat_rule",
    metadata,
    key("rank", Integer),
    required("seat", Text),
    *all_optional(Text, "session_pattern cwd_pattern machine_pattern agent_type_pattern"),
)

# An action is a tool's name, or `$` and a known shell command. The lowest rank in a step wins.
Table(
    "action_kind",
    metadata,
    key("action", Text),
    optional("pattern", Text),
    required("kind", Text),
    required("rank", Integer),
)
