"""Commits and pull requests, from tools' results and from the links that the client logs."""

from collections.abc import Iterator
from datetime import datetime

from seatmeter.etl.classify import git
from seatmeter.etl.rows.names import clean, pull_request_in
from seatmeter.etl.rows.tables import WorkEvent
from seatmeter.etl.runtimes.claude_code.records import Block, GitOperation, Record, text_of
from seatmeter.etl.runtimes.claude_code.state import Call, Thread, remember


def from_result(
    key: int, at: datetime, branch: str, call: Call, result: Block, logged: GitOperation
) -> Iterator[WorkEvent]:
    """Newer clients log what a command did in Git. For older ones the command and its output tell."""
    identity, output = clean(result.tool_use_id or at.isoformat()), text_of(result.content)
    if logged.push and logged.push.branch:
        branch = clean(logged.push.branch)

    if logged.commit:
        committed = logged.commit.kind != "amended"
    else:
        committed = call.commits and git.did_commit(output, bool(result.is_error))
    if committed:
        yield WorkEvent(key, at, "commit", identity, branch)

    if logged.pr and logged.pr.action == "created":
        yield WorkEvent(key, at, "pull_request_opened", identity, branch, pull_request_in(logged.pr.url or ""))
    elif call.opens_pull_request and not result.is_error:
        yield WorkEvent(key, at, "pull_request_opened", identity, branch, pull_request_in(output))


def from_link(key: int, at: datetime, thread: Thread, link: Record) -> Iterator[WorkEvent]:
    named = link.prRepository and link.prNumber and clean(f"{link.prRepository}#{link.prNumber}")
    pull_request = named or pull_request_in(link.prUrl or "")
    # The line repeats even after the session has moved to another branch, so only the first one counts.
    if pull_request and pull_request not in thread.linked:
        remember(thread.linked, pull_request, True)
        yield WorkEvent(
            key, at, "pull_request_linked", clean(f"{pull_request} {thread.branch}"), thread.branch, pull_request
        )
