"""Finds each pull request's branch, and the stretch of that branch's life that belongs to it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from itertools import pairwise
from typing import Any, NamedTuple

from seatmeter.db.database import Connection
from seatmeter.etl.repositories import MAIN_BRANCHES, checkout_path, last_name

# Work on a branch of the same name that lies further than this from a pull request is other work.
_REACH_DAYS = 90


class _PullRequest(NamedTuple):
    opened_at: datetime
    pull_request: str
    repository: str
    branch: str | None
    context_key: int


def store_pull_requests(db: Connection) -> None:
    mentions = db.execute("select * from pull_request_mention order by at, is_in_fork, context_key, branch").fetchall()
    pull_requests = sorted(_pull_requests(mentions))
    db.execute("delete from pull_request; delete from branch_pull_requests")
    with db.cursor().copy(
        "copy pull_request (opened_at, pull_request, repository, branch, context_key) from stdin"
    ) as copy:
        for pull_request in pull_requests:
            copy.write_row(pull_request)

    on_branch: dict[tuple[str, str], list[_PullRequest]] = defaultdict(list)
    for pull_request in pull_requests:
        if pull_request.branch:
            on_branch[pull_request.repository, pull_request.branch].append(pull_request)
    days: dict[tuple[str, str], list[datetime]] = defaultdict(list)
    reused = [branch for (_, branch), in_order in on_branch.items() if len(in_order) > 1]
    for day in db.execute("select * from branch_day where branch = any(%s) order by starts_at", [reused]):
        days[day.repository, day.branch].append(day.starts_at)
    db.cursor().executemany(
        """insert into branch_pull_requests (repository, branch, edges, pull_requests)
        values (%s, %s, team_midnight(%s, %s) || %s::timestamptz[] || team_midnight(%s, %s), %s)""",
        [
            (
                *place,
                *(in_order[0].opened_at, -_REACH_DAYS),
                [_handover(one.opened_at, other.opened_at, days[place]) for one, other in pairwise(in_order)],
                *(in_order[-1].opened_at, _REACH_DAYS),
                [one.pull_request for one in in_order],
            )
            for place, in_order in on_branch.items()
        ],
    )
    db.execute("analyze pull_request, branch_pull_requests")


def _pull_requests(mentions: Sequence[Any]) -> Iterator[_PullRequest]:
    """A session repeats its links after it has changed branch, and may link another repository's pull request."""
    known_by_name = {mention.repository for mention in mentions if _is_at_home(mention)}
    by_pull_request = defaultdict(list)
    for mention in mentions:
        by_pull_request[mention.pull_request].append(mention)
    for name, all_mentions in by_pull_request.items():
        openings = [mention for mention in all_mentions if mention.is_opening]
        # A folder may have another name than its repository. Then what was opened in it is its own.
        own = [mention for mention in all_mentions if _is_at_home(mention)] or [
            mention for mention in openings if mention.repository not in known_by_name and not mention.remote
        ]
        on_branches = [mention for mention in own if mention.branch not in {*MAIN_BRANCHES, "unknown"}]
        if on_branches:
            first, place = (openings or own)[0], min(on_branches, key=lambda mention: not mention.is_opening)
            yield _PullRequest(first.at, name, place.repository, place.branch, first.context_key)
        elif openings:
            yield _PullRequest(openings[0].at, name, _repository_of(name), None, openings[0].context_key)


def _is_at_home(mention: Any) -> bool:
    names = mention.repository, checkout_path(mention.project), mention.remote or ""
    return _repository_of(mention.pull_request).lower() in {last_name(name).lower() for name in names}


def _repository_of(pull_request: str) -> str:
    return last_name(pull_request.rpartition("#")[0])


def _handover(opened: datetime, next_opened: datetime, days: Iterable[datetime]) -> datetime:
    """A branch moves on to its next pull request after its longest pause between the two, or else at once."""
    between = [opened, *(day for day in days if opened < day <= next_opened)]
    pauses = [(later - earlier, later) for earlier, later in pairwise(between)]
    return max(pauses)[1] if pauses else opened + timedelta(microseconds=1)
