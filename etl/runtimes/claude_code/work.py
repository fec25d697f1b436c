"""Where a session works, and its commits and pull requests, from tools' results and the client's own links."""

from collections.abc import Iterator
from datetime import datetime

from msgspec.structs import replace

from seatmeter.etl.classify import git
from seatmeter.etl.classify.places import Place
from seatmeter.etl.classify.work import pull_request_events
from seatmeter.etl.rows.evidence import Context
from seatmeter.etl.rows.names import clean, pull_request_in
from seatmeter.etl.rows.tables import WorkEvent
from seatmeter.etl.runtimes.claude_code.records import Block, GitOperation, Record, WorktreeSession, branch_of, text_of
from seatmeter.etl.runtimes.claude_code.state import MOST_REMEMBERED, Call, Thread
from seatmeter.etl.runtimes.parser_state import remember


def follow(context: Context, thread: Thread, line: Record) -> None:
    """For a line that gives another folder or branch than the one before."""
    thread.cwd, thread.git_branch = line.cwd, line.gitBranch
    cwd, branch = line.cwd or thread.place.cwd, None if line.gitBranch is None else branch_of(line.gitBranch)
    # In a worktree, some versions go on logging the branch that the session came from.
    if thread.worktree and cwd.startswith(thread.worktree[0]) and branch == thread.worktree[2]:
        branch = thread.worktree[1]
    thread.place.enter(context, cwd, branch)


def note_worktree(thread: Thread, session: WorktreeSession | None) -> None:
    thread.worktree = thread.cwd = None
    if session and session.worktreePath and session.worktreeBranch:
        thread.worktree = clean(session.worktreePath), clean(session.worktreeBranch), branch_of(session.originalBranch)


def from_result(
    key: int, at: datetime, place: Place, call: Call, result: Block, logged: GitOperation
) -> Iterator[WorkEvent]:
    """Newer clients log what a command did in Git. For older ones the command and its output tell."""
    identity, output = clean(result.tool_use_id or at.isoformat()), text_of(result.content)
    branch = clean(logged.push.branch) if logged.push and logged.push.branch else place.branch

    if logged.commit:
        committed = logged.commit.kind != "amended"
    else:
        committed = call.work is not None and call.work.commits and git.did_commit(output, bool(result.is_error))
    if committed:
        yield WorkEvent(key, at, "commit", identity, branch, None, place.folder)

    if logged.pr and logged.pr.action == "created":
        head, name = clean(call.work.head if call.work else "") or branch, pull_request_in(logged.pr.url or "")
        yield WorkEvent(key, at, "pull_request_opened", identity, head, name, place.folder)
    elif call.work and not result.is_error:
        yield from pull_request_events(key, at, identity, call.work, output, replace(place, branch=branch))


def from_link(key: int, at: datetime, thread: Thread, link: Record) -> Iterator[WorkEvent]:
    named = link.prRepository and link.prNumber and clean(f"{link.prRepository}#{link.prNumber}")
    pull_request = named or pull_request_in(link.prUrl or "")
    # The line repeats even after the session has moved to another branch, so only the first one counts.
    if pull_request and pull_request not in thread.linked:
        remember(thread.linked, pull_request, True, MOST_REMEMBERED)
        branch, folder = thread.place.branch, thread.place.folder
        yield WorkEvent(key, at, "pull_request_linked", clean(f"{pull_request} {branch}"), branch, pull_request, folder)
