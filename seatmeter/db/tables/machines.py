"""The machines, and what was seen of each. That is the time from `seen_from` to `synced_at`, less its lost spans."""

from sqlalchemy import Boolean, CheckConstraint, ForeignKey, Table, Text
from sqlalchemy.dialects.postgresql import ARRAY, JSONB, TSTZRANGE

from seatmeter.db.tables.base import TIME, all_optional, key, metadata, optional, required

Table(
    "machine",
    metadata,
    key("machine", Text),
    optional("account", Text),
    required("pushes", Boolean, default="false"),
    # The one login that may push for it.
    optional("login", Text),
    # How the hub reads it, so that it can go on when the settings no longer say. It holds an Origin.
    optional("origin", JSONB),
    required("retired", Boolean, default="false"),
    # Its runners come and go under this one name, so its silence hides nothing.
    required("temporary", Boolean, default="false"),
    *all_optional(TIME, "attempted_at synced_at first_synced_at"),
    optional("error", Text),
    # Null until its first sync has been derived, and 1970 where no clean-up took anything before that.
    optional("seen_from", TIME),
    # The last stretch of over an hour between two complete syncs. A later sync that is dated inside this stretch
    # shows that the sync at its end had a wrong clock.
    optional("last_leap", TSTZRANGE),
    # The files that cannot be read, and the time whose work may lie in them.
    required("unreadable", ARRAY(Text), default="'{}'"),
    *all_optional(TIME, "unreadable_from unreadable_to"),
    # The time of the work in its folders that no sync reads, such as a second profile. Their names are not kept.
    *all_optional(TIME, "unread_from unread_to"),
    # What each of its folders held when it was last listed, as a list of FolderState.
    required("folders", JSONB, default="'[]'"),
)

# Time whose transcripts a clean-up may have deleted before any sync read them.
Table(
    "lost_span",
    metadata,
    key("machine", Text, ForeignKey("machine.machine", onupdate="CASCADE", ondelete="CASCADE")),
    key("folder", Text),
    key("starts_at", TIME),
    required("ends_at", TIME),
    CheckConstraint("starts_at < ends_at", "lost_span_is_not_empty"),
)

# The latest failure of each login that has tried to push, and has no machine yet.
Table("failed_push", metadata, key("login", Text), required("error", Text), required("failed_at", TIME))
