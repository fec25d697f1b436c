"""Finds each pull request's branch, and the stretch of that branch's life that belongs to it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime, timedelta
from itertools import groupby, pairwise
from operator import attrgetter
from typing import Any, LiteralString, NamedTuple

import msgspec

from seatmeter.db.database import Connection, sql_file
from seatmeter.etl.classify.worktrees import checkout_path
from seatmeter.etl.transform.repositories import last_name

_CHOSEN: LiteralString = "(%(names)s::text[] is null or pull_request = any(%(names)s::text[]))"


class _PullRequest(NamedTuple):
    pull_request: str
    repository: str
    branch: str | None
    opened_at: datetime
    context_key: int
    is_teams_work: bool
    is_at_home: bool
    events: int


def store_pull_requests(db: Connection, names: Collection[str] | None, branches: Collection[str] = ()) -> None:
    """Stores the named pull requests afresh, or all of them for None. Then redoes their branches, and `branches`."""
    chosen = {"names": None if names is None else list(names)}
    named_before = _repositories_named_by_pull_requests(db)
    removed = db.execute(f"delete from pull_request where {_CHOSEN} returning branch", chosen).fetchall()
    mentions = db.execute(
        f"""select * from pull_request_mention where {_CHOSEN}
        order by pull_request, at, is_in_fork, context_key, branch""",
        chosen,
    ).fetchall()
    named = {mention.repository for mention in mentions if _is_at_home(mention)}
    named |= _repositories_named_by_pull_requests(db)
    # Which repositories are named by pull requests decides where others belong, so a change there redoes them all.
    if names is not None and named != named_before:
        return store_pull_requests(db, None, [*branches, *(row.branch for row in removed)])
    found = [_pull_request(list(own), named) for _, own in groupby(mentions, attrgetter("pull_request"))]
    with db.cursor().copy(f"copy pull_request ({', '.join(_PullRequest._fields)}) from stdin".encode()) as copy:
        for pull_request in found:
            copy.write_row(pull_request)
    _store_branches(db, [branch for branch in {*branches, *(row.branch for row in [*removed, *found])} if branch])


def _repositories_named_by_pull_requests(db: Connection) -> set[str]:
    return {row.repository for row in db.execute("select distinct repository from pull_request where is_at_home")}


def _pull_request(mentions: Sequence[Any], named: Collection[str]) -> _PullRequest:
    """A session repeats its links after it has changed branch, and may link another repository's pull request."""
    openings = [mention for mention in mentions if mention.is_opening]
    at_home = [mention for mention in mentions if _is_at_home(mention)]
    # A folder may have another name than its repository. Then what was opened in it is its own.
    own = at_home or [mention for mention in openings if mention.repository not in named and not mention.remote]
    on_branches = [mention for mention in own if mention.is_on_own_branch]
    first = min(openings or own or mentions, key=attrgetter("is_checkout"))
    place = min(on_branches or own, key=lambda mention: (not mention.is_opening, mention.is_checkout), default=None)
    return _PullRequest(
        pull_request=first.pull_request,
        repository=place.repository if place else _repository_of(first.pull_request),
        branch=place.branch if place and on_branches else None,
        opened_at=first.at,
        context_key=first.context_key,
        is_teams_work=bool(openings) or not all(mention.is_checkout for mention in on_branches),
        is_at_home=bool(at_home),
        events=len(mentions),
    )


def _store_branches(db: Connection, branches: list[str]) -> None:
    on_branch = db.execute(sql_file("summaries/pull_requests_by_branch"), [branches]).fetchall()
    days: dict[tuple[str, str], list[datetime]] = defaultdict(list)
    used_again = [row.branch for row in on_branch if len(row.openings) > 1]
    for day in db.execute("select * from branch_day where branch = any(%b) order by starts_at", [used_again]):
        days[day.repository, day.branch].append(day.starts_at)
    rows = [
        row._asdict()
        | {"handovers": [_handover(*two, days[row.repository, row.branch]) for two in pairwise(row.openings)]}
        for row in on_branch
    ]
    db.execute("delete from branch_pull_requests where branch = any(%b)", [branches])
    db.execute(sql_file("summaries/add_branches"), {"rows": msgspec.json.encode(rows).decode()})


def _is_at_home(mention: Any) -> bool:
    """Whether the folder where a pull request was mentioned is of the repository that the pull request names."""
    if mention.repository.endswith(f"/{_repository_of(mention.pull_request).lower()}"):
        return bool(mention.pull_request.lower().startswith(f"{mention.repository}#"))
    names = mention.repository, checkout_path(mention.project), mention.remote or ""
    return _repository_of(mention.pull_request).lower() in {last_name(name).lower() for name in names}


def _repository_of(pull_request: str) -> str:
    return last_name(pull_request.rpartition("#")[0])


def _handover(opened: datetime, next_opened: datetime, days: Iterable[datetime]) -> datetime:
    """A branch moves on to its next pull request after its longest pause between the two, or else at once."""
    between = [opened, *(day for day in days if opened < day <= next_opened)]
    pauses = [(later - earlier, later) for earlier, later in pairwise(between)]
    return max(pauses)[1] if pauses else opened + timedelta(microseconds=1)
