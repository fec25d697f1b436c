"""Keeps up to date what is summed from the steps: daily tokens, repositories, pull requests and unlogged cost."""

import hashlib
import json
from collections.abc import Sequence
from typing import Any

from seatmeter.db.database import Connection, one, sql_file, store_value, stored_value
from seatmeter.etl.transform.pull_requests import store_pull_requests
from seatmeter.etl.transform.repositories import store_repositories
from seatmeter.settings.rules import RepositoryRule

_MANY_CHANGES = 100


def summarise(db: Connection, rules: Sequence[RepositoryRule]) -> None:
    """Redoes only the days that have changed. Call it after deriving and pricing, under the lock for deriving."""
    # Laptops may read what is stored as a setting, so it must not name the rules' folders.
    rules_digest = hashlib.sha256(json.dumps([[rule.name, rule.cwd] for rule in rules]).encode()).hexdigest()
    basis = one(db, "select * from summary_basis")._asdict() | {"rules": rules_digest}
    has_stale_spans = basis.pop("has_stale_spans")
    before = json.loads(stored_value(db, "summary_basis") or "{}")
    changed = {name for name in basis if basis[name] != before.get(name)}
    if not changed and not has_stale_spans:
        return
    with db.transaction():
        # After a load of a million contexts, the usual allowance would take this process past 300 MB.
        db.execute("set local work_mem = '12MB'")
        if "zone" in changed:
            db.execute("insert into stale_span (starts_at, ends_at) values ('-infinity', 'infinity')")
        elif "prices" in changed:
            _mark_repriced_days(db, before["prices"], basis["prices"])
        db.execute(sql_file("summaries/merge_many_spans"))
        _store_unlogged(db)
        stale = db.execute(sql_file("summaries/stale_pull_requests"), ["pull_request_events" in changed])
        pull_requests = [row.pull_request for row in stale]
        branches = _sum_stale_days(db)
        has_moved = bool(branches or pull_requests or "rules" in changed) and store_repositories(db, rules)
        if has_moved or pull_requests or branches:
            handovers = one(db, "select pull_request_handovers() as times").times
            store_pull_requests(db, None if has_moved or "zone" in changed else pull_requests, branches)
            db.execute(sql_file("summaries/mark_new_handovers"), {"known": handovers})
            _sum_stale_days(db)
        # Without fresh statistics the planner takes a first load for a handful of rows.
        if len(branches) + len(pull_requests) > _MANY_CHANGES or "zone" in changed:
            db.execute("analyze daily_tokens, daily_session, pull_request, branch_pull_requests, unlogged_share")
        store_value(db, "summary_basis", json.dumps(basis))


def _mark_repriced_days(db: Connection, before: dict[str, Any], after: dict[str, Any]) -> None:
    models = [model for model in before | after if before.get(model) != after.get(model)]
    db.execute(sql_file("summaries/mark_repriced_days"), {"models": models})


def _sum_stale_days(db: Connection) -> set[str]:
    """Returns the branches that gained or lost a day's work."""
    summed = db.execute("select sum_days(since, until) as branches from stale_days").fetchall()
    db.execute("delete from stale_span")
    return {branch for days in summed for branch in days.branches}


def _store_unlogged(db: Connection) -> None:
    stale = db.execute("select distinct * from stale_sessions").fetchall()
    if not stale:
        return
    sessions = [row.session_id for row in stale]
    originals = [row.forked_from for row in stale if row.forked_from]
    span = one(db, sql_file("summaries/session_span"), [sessions + originals])
    db.execute("delete from unlogged_share where context_key = any(%b)", [[row.context_key for row in stale]])
    db.execute(sql_file("summaries/add_unlogged"), {"sessions": sessions, **span._asdict()})
