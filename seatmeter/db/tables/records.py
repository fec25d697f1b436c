"""What the job has done and sent, and what the team has logged."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    CheckConstraint,
    Date,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
    UniqueConstraint,
    text,
)
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

from seatmeter.db.tables.base import NAME, TIME, all_required, key, metadata, optional, required, serial_id

# Single values by name. Every release looks for this table, and for the format in alembic_version, so that an older
# one knows to stop.
Table("setting", metadata, key("name", Text), required("value", Text))

# No exit status means that the run is under way, or was killed.
Table(
    "run",
    metadata,
    serial_id(BigInteger),
    required("started_at", TIME),
    required("backend_pid", Integer, default="pg_backend_pid()"),
    optional("seconds", Double),
    optional("exit_status", Integer),
    required("note", Text, default="''"),
)

# What each weekly report said, for the next one to compare with.
Table(
    "issued_report",
    metadata,
    key("week_start", Date),
    *all_required(TIME, "starts_at ends_at issued_at"),
    required("cost_usd", Double),
    required("steps", BigInteger),
    required("figures", JSONB),
)

# The letters for mail and chat. A channel addresses `message` when it sends it, and chat shows `lines`.
Table(
    "outbox",
    metadata,
    serial_id(BigInteger),
    required("kind", Text),
    # A week's key is its Monday. A warning's names its account and window.
    required("key", NAME),
    *all_required(Text, "message_id subject"),
    required("queued_at", TIME),
    required("message", LargeBinary),
    required("lines", ARRAY(Text), default="'{}'"),
    # What a week's letter was based on, so that a later run can tell whether it needs a correction.
    optional("steps", BigInteger),
    required("complete", Boolean, default="true"),
    # A run with a wrong clock wrote this letter before its week was over.
    required("premature", Boolean, default="false"),
    # The name under [people] of its one reader. It is empty for the team's letters.
    required("person", Text, default="''"),
    UniqueConstraint("kind", "key", "person", name="outbox_takes_a_mail_once"),
    CheckConstraint("kind in ('week', 'correction', 'warning', 'notice')", "outbox_kind"),
)

# What became of a letter at one address. A chat's address is a label made from its URL, never the URL.
Table(
    "delivery",
    metadata,
    required("outbox_id", BigInteger, ForeignKey("outbox.id", ondelete="CASCADE")),
    required("channel", Text, default="'mail'"),
    required("address", Text),
    # `dropped` means that it was no longer wanted.
    required("state", Text, default="'waiting'"),
    required("attempts", Integer, default="0"),
    # An attempt is unconfirmed if the server was given the whole letter and then did not answer.
    required("unconfirmed_attempts", Integer, default="0"),
    optional("attempted_at", TIME),
    optional("reason", Text),
    CheckConstraint("state in ('waiting', 'sent', 'refused', 'dropped', 'unconfirmed')", "delivery_state"),
    Index("delivery_once_an_address", "outbox_id", text("lower(address)"), unique=True),
)

# What the team changed about how its agents work. With no seat, the change is to the whole team.
Table(
    "change",
    metadata,
    serial_id(Integer),
    required("at", TIME),
    required("text", Text),
    optional("seat", NAME),
    required("logged_at", TIME),
    # Where the issued reports ended when it was logged. None of those can have followed it up.
    optional("reported_to", TIME),
    CheckConstraint("text <> ''", "change_has_a_text"),
    UniqueConstraint("at", "text", "seat", name="change_is_logged_once", postgresql_nulls_not_distinct=True),
)
