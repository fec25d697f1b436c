"""Makes the loaded tables follow their Structs, and records more of what was not seen."""

from itertools import product

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"

_COUNTS = "output_tokens prompt_tokens input_tokens cache_read_tokens cache_write_tokens cache_write_1h_tokens searches"
_OF_A_STEP: dict[str | None, str] = {
    "0": _COUNTS,
    "false": "fast us_only finished",
    "''": "extra_calls effort version actions",
}
# Each table's new defaults, with the columns that get them. None takes a default away.
_DEFAULTS: list[tuple[str, dict[str | None, str]]] = [
    ("step", {**_OF_A_STEP, None: "earlier_output_tokens has_shipped"}),
    ("context", {None: "runtime private logins"}),
    ("sighting inbox_sighting", _OF_A_STEP),
    ("sighting inbox_sighting", {"0": "remoteness reply_chars", "''": "miss_reason"}),
    ("context_fact inbox_context_fact meter_sighting inbox_meter_sighting", {None: "runtime"}),
    (
        "transcript_file inbox_transcript_file",
        {
            "0": "size read_to lines fingerprint skipped_lines oversized_lines",
            "-1": "stamp",
            "false": "ends_torn",
            None: "runtime parser_version",
        },
    ),
]
_NOW_COMPARED_BY_BYTES = {
    "agent_report inbox_agent_report": "source",
    "meter_sighting inbox_meter_sighting": "machine source limit_type",
    "pending inbox_pending": "session_id agent_id",
    "transcript_file inbox_transcript_file": "machine state drift private_rules",
    "inbox_claim": "machine renamed_from",
    "inbox_attempt": "machine",
    "inbox_private_folder": "machine folder",
}
# The inbox still checks these. The hub's own parsers are held to them by their types.
_DROPPED_CHECKS = {
    "agent_report": "source",
    "meter_sighting": "source",
    "step_mark": "is_known",
    "work_event": "kind",
    "transcript_file": "drift",
}


def upgrade() -> None:
    op.create_table(
        "failed_push",
        sa.Column("login", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("error", sa.Text(), nullable=False),
        sa.Column("failed_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("login", name=op.f("failed_push_pkey")),
    )
    op.create_table(
        "inbox_failure",
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("cause", sa.Text(collation="C"), nullable=False),
        sa.Column("machine", sa.Text(collation="C"), nullable=True),
        sa.Column(
            "received_at", sa.DateTime(timezone=True), server_default=sa.text("clock_timestamp()"), nullable=False
        ),
        sa.Column("id", sa.BigInteger(), sa.Identity(always=True), nullable=False),
        sa.Column("pushed_by", sa.Text(), server_default=sa.text("session_user"), nullable=False),
    )
    now = sa.text("clock_timestamp()")
    op.add_column(
        "inbox_attempt", sa.Column("received_at", sa.DateTime(timezone=True), server_default=now, nullable=False)
    )
    op.add_column("machine", sa.Column("unread_from", sa.DateTime(timezone=True)))
    op.add_column("machine", sa.Column("unread_to", sa.DateTime(timezone=True)))

    for table, subject in _DROPPED_CHECKS.items():
        op.drop_constraint(f"{table}_{subject}", table)
    for tables, defaults in _DEFAULTS:
        for default, columns in defaults.items():
            for table, column in product(tables.split(), columns.split()):
                op.alter_column(table, column, server_default=sa.text(default) if default else None)
    for tables, columns in _NOW_COMPARED_BY_BYTES.items():
        for table, column in product(tables.split(), columns.split()):
            op.alter_column(table, column, type_=sa.Text(collation="C"))
