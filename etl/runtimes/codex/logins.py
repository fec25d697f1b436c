"""Who pays for a thread's steps. Its opening line says who did at first, and its meter shows any change."""

from datetime import datetime, timedelta

from seatmeter.etl.classify.providers import LOCAL_PROVIDERS
from seatmeter.etl.rows.names import clean, clean_label
from seatmeter.etl.rows.payers import KEY, LOCAL, MEMBER, METER_PREFIX, PLAN_PREFIX, SUBSCRIPTION
from seatmeter.etl.runtimes.codex.meter import weekly_value
from seatmeter.etl.runtimes.codex.records import Payload, RateLimits
from seatmeter.etl.runtimes.codex.state import MeterValue, RolloutThread

_WEEK, _SLACK = timedelta(7), timedelta(hours=1)


def creator(meta: Payload) -> str:
    account, user = meta.creator_account_id or "", (meta.creator_user_id or "").removeprefix("user-")
    return clean(f"{account}{MEMBER}{user}" if account and user else account)


def first_login(meta: Payload) -> str:
    if meta.model_provider in LOCAL_PROVIDERS:
        return LOCAL
    return creator(meta) if meta.model_provider in (None, "openai") else KEY


def login_after(thread: RolloutThread, limits: RateLimits, at: datetime, has_usage: bool) -> str:
    """The login that these limits speak of. The thread's memory of its meter is kept up to date."""
    login, plan = thread.login, clean_label(limits.plan_type)
    if not (plan or limits.primary or limits.secondary or limits.credits):
        # Every subscription has a plan or a meter, so a response with neither was paid by a key.
        return KEY if has_usage and not login and not thread.had_meter else login
    thread.had_meter = True
    if login == KEY:
        # Only a subscription has a meter, so this provider stands in front of one.
        login = thread.creator or SUBSCRIPTION
    if plan and (login in ("", SUBSCRIPTION) or login.startswith(PLAN_PREFIX)):
        login = PLAN_PREFIX + plan
    if not (week := weekly_value(limits, at)):
        return login
    last, thread.week = thread.week, week
    if last and week.resets_at and login == thread.login:
        other = thread.other_week
        if other and other.resets_at and abs(other.resets_at - week.resets_at) < _SLACK:
            login = thread.other_login
        elif _is_another_meter(last, week):
            login = f"{METER_PREFIX}{week.resets_at:%Y%m%d%H%M}"
    if last and login != thread.login and last.resets_at and abs(last.resets_at - (week.resets_at or at)) >= _SLACK:
        thread.other_week, thread.other_login = last, thread.login or SUBSCRIPTION
    return login


def _is_another_meter(last: MeterValue, new: MeterValue) -> bool:
    """One login's windows follow each other. Two that ran at the same time are two logins'."""
    if not (last.resets_at and new.resets_at) or abs(new.resets_at - last.resets_at) < _SLACK:
        return False
    only_the_reset_moved = 0 <= new.used_percent - last.used_percent <= 2
    return new.resets_at - _WEEK < last.at - _SLACK and not only_the_reset_moved
