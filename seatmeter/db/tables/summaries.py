"""Summaries of the steps. The hub makes them again whenever the steps, the prices or the rules change."""

from sqlalchemy import BigInteger, Boolean, CheckConstraint, Date, Double, Index, Integer, Table, Time, text
from sqlalchemy.dialects.postgresql import ARRAY

from seatmeter.db.tables.base import NAME, TIME, all_optional, all_required, key, metadata, optional, required

# A stretch of time, with both its ends, whose steps have changed since they were last summed.
Table("stale_span", metadata, *all_required(TIME, "starts_at ends_at"))

# The tokens of calls that are alike. The calls of one row lie in one day, and have one price and one pull request.
Table(
    "daily_tokens",
    metadata,
    # The time of the first of them.
    required("at", TIME),
    required("day", Date),
    *all_required(BigInteger, "steps unpriced_steps context_tokens input_tokens cache_read_tokens cache_write_tokens"),
    *all_required(BigInteger, "cache_write_1h_tokens output_tokens estimated_output_tokens searches"),
    # With the model, these five name their price.
    optional("valid_from", TIME),
    optional("from_time", Time),
    optional("min_prompt_tokens", Integer),
    *all_required(Boolean, "fast us_only"),
    *all_required(NAME, "model effort login branch remote"),
    *all_optional(NAME, "seat machine runtime project agent_type"),
    required("folder", NAME, default="''"),
    Index("daily_tokens_by_time", "at"),
    Index("daily_tokens_by_branch", "branch"),
)

# What a session, or its subagents, cost on one day, branch and pull request. A new price has its days summed again.
Table(
    "daily_session",
    metadata,
    # The times of its first and last call.
    *all_required(TIME, "at ended_at"),
    *all_required(Integer, "steps unpriced_steps largest_context_tokens"),
    required("is_subagent", Boolean),
    required("cost_usd", Double),
    *all_required(NAME, "session_id seat machine runtime project remote branch"),
    required("folder", NAME, default="''"),
    Index("daily_session_by_time", "at"),
)

# The repository that a folder belongs to. `remote` is '' unless the client named one.
Table(
    "project_repository",
    metadata,
    key("machine", NAME),
    key("project", NAME),
    key("remote", NAME),
    required("repository", NAME),
)

# A pull request that an agent opened or linked.
Table(
    "pull_request",
    metadata,
    key("pull_request", NAME),
    required("repository", NAME),
    # Null where no branch of its own is known.
    optional("branch", NAME),
    required("opened_at", TIME),
    required("context_key", BigInteger),
    # False for one that was only linked, from a main branch or from another repository.
    required("is_teams_work", Boolean),
    # Whether the repository of the folder where it was seen has the name that the pull request gives.
    required("is_at_home", Boolean),
    required("events", Integer),
    Index("pull_request_by_time", "opened_at"),
    Index("pull_request_by_branch", "branch"),
)

# A branch's steps from the nth of `edges` up to the next belong to the nth of `pull_requests`.
Table(
    "branch_pull_requests",
    metadata,
    key("branch", NAME),
    key("repository", NAME),
    required("edges", ARRAY(TIME)),
    required("pull_requests", ARRAY(NAME)),
    CheckConstraint("cardinality(edges) = cardinality(pull_requests) + 1", "each_pull_request_has_two_edges"),
    Index("branch_used_again", "branch", postgresql_where=text("cardinality(edges) > 2")),
)

# What a client counted for a session beyond its logged calls, spread over the session's days and branches.
Table(
    "unlogged_share",
    metadata,
    required("context_key", BigInteger),
    required("at", TIME),
    required("branch", NAME),
    required("unlogged_usd", Double),
    Index("unlogged_share_by_context", "context_key"),
    Index("unlogged_share_by_time", "at"),
)
