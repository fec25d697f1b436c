"""Finds commits and pull requests in a call and its result, whichever client logged them."""

from collections.abc import Iterator, Set
from datetime import datetime

from msgspec import Struct

from seatmeter.etl.classify import git
from seatmeter.etl.classify.places import Place
from seatmeter.etl.rows.names import clean
from seatmeter.etl.rows.tables import WorkEvent


class GitWork(Struct, omit_defaults=True, gc=False):
    """What a call tries to do in Git, kept until its result comes."""

    commits: bool = False
    opens_pull_request: bool = False
    names_branch: bool = False
    # The branch to open the pull request from, the pull request to check out, and the folder that the call ran in.
    head: str = ""
    checks_out: str = ""
    ran_in: str = ""


def work_of(call: str, actions: Set[str], ran_in: str = "") -> GitWork | None:
    """`call` is a shell line, or the input of a server's tool."""
    commits, opens = git.commits(call, actions), git.opens_pull_request(actions)
    if not (commits or opens or git.names_branch(call, actions)):
        return None
    head = git.head_in(call) if opens else ""
    return GitWork(
        commits, opens, commits or git.names_branch(call, actions), head, git.checks_out(call, actions), ran_in
    )


def pull_request_events(
    key: int, at: datetime, identity: str, work: GitWork, output: str, place: Place, remote: str = ""
) -> Iterator[WorkEvent]:
    """For a call that succeeded. `remote` is that of the checkout where the context began, if the client logs it."""
    if work.opens_pull_request:
        branch = clean(work.head) or place.branch
        yield WorkEvent(key, at, "pull_request_opened", identity, branch, git.opened_in(output), place.folder)
    elif work.checks_out and (name := git.checked_out(work.checks_out, output, "" if place.folder else remote)):
        branch = git.branch_in(output) or place.branch
        yield WorkEvent(key, at, "pull_request_checked_out", identity, branch, name, place.folder)
