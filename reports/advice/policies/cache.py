"""Policies that pay less to put history into the cache."""

from datetime import timedelta

from seatmeter.reports.advice.policies.policy import Policy, Remedy
from seatmeter.reports.advice.savings import Savings
from seatmeter.reports.layout import words


class HourCache(Remedy):
    name, kind, measure = "hour_cache", "rebuilds", "rebuilds after short pauses"
    case_columns = "Expiries", "Rewritten"
    steps_option = "--rebuilds"
    title = "A cache that lasts an hour"
    assumption = "The one-hour cache (`promptCacheTtl`) costs more to write, and outlasts pauses of 5 to 60 minutes."
    remark = "The saving allows for the one-hour cache's dearer writes."

    def evidence(self, who: str, savings: Savings) -> str:
        return f"{_came_back(who, savings)} {_pause(savings)}, and the cache lasted five."


class FiveMinuteCache(Policy):
    """This is never a finding: a few more pauses in the next week would turn the saving into a loss."""

    name = "five_minute_cache"
    case_columns = "Pauses", "Context"
    title = "A cache that lasts five minutes"
    assumption = "The five-minute cache (`promptCacheTtl`) costs less to write, and is rebuilt after a longer pause."


class CompactBeforePause(Remedy):
    name, kind, measure = "compact_before_pause", "rebuilds", "rebuilds after long pauses"
    rivals = ("compact", "fresh")
    case_columns = "Expiries", "Rewritten"
    steps_option = "--rebuilds"
    title = "Compaction before a long pause"
    assumption = "Compaction before a pause pays for its summary, and counts only the smaller rebuild that follows."

    def evidence(self, who: str, savings: Savings) -> str:
        return f"{_came_back(who, savings)} {_pause(savings)}."


class SteadySetup(Remedy):
    name, kind, measure = "steady_setup", "rebuilds", "mid-session changes of model or effort"
    case_columns = "Changes", "Rewritten"
    steps_option = "--rebuilds"
    title = "No mid-session change of model or effort"
    assumption = "A change of model or effort between prompts would have been free at the start of a context."

    def evidence(self, who: str, savings: Savings) -> str:
        """The files show that it changed, and not who changed it."""
        return (
            f"{who} paid to cache about {words.tokens(savings.mean_tokens)} tokens again "
            f"{words.times(savings.cases)}, when the {_changed(savings)} changed between prompts."
        )

    def blanks(self, savings: Savings) -> dict[str, str]:
        return {"changed": _changed(savings)}


def _changed(savings: Savings) -> str:
    return " or ".join(cause.removesuffix("_changed") for cause in savings.names)


def _came_back(who: str, savings: Savings) -> str:
    return (
        f"{who} came back to an expired cache {words.times(savings.cases)}, and paid to send about "
        f"{words.tokens(savings.mean_tokens)} tokens again{' each time' * (savings.cases > 1)}."
    )


def _pause(savings: Savings) -> str:
    minutes = round((savings.median_pause or timedelta()) / timedelta(minutes=1))
    length = words.count(minutes, "minute") if minutes < 120 else words.count(round(minutes / 60), "hour")
    return f"The {'median ' * (savings.cases > 1)}pause was {length}"
