"""Policies that keep a context's history short, or read it less often."""

from seatmeter.reports.advice.policies.policy import WHOLE_COST, Policy, Remedy
from seatmeter.reports.advice.savings import Savings
from seatmeter.reports.layout import words


class Fresh(Remedy):
    name, kind, measure, rivals = "fresh", "context", "history of earlier tasks", ("compact",)
    case_columns = "Tasks", "Carried in"
    title = "A fresh context for each task"

    @property
    def assumption(self) -> str:
        return (
            f"A task that an agent hands on pays for a handover of {self.parameters.handover_tokens:,} tokens. "
            "A person can start afresh after an hour's pause, a commit to main, or a commit and a change of branch."
        )

    def gives_way(self, savings: Savings) -> bool:
        """A person's next task often builds on the last, and a setting is easier to keep than a habit."""
        return _is_a_persons(savings)

    def evidence(self, who: str, savings: Savings) -> str:
        if not savings.cases:
            return f"{who} worked on in a context that still held the tasks of an earlier week."
        history = f"about {words.tokens(savings.mean_tokens)} tokens of old history"
        # The files show a person's break, and not whether what followed was a new task.
        if _is_a_persons(savings):
            return f"{who} kept {history} after a long pause or a commit, {words.times(savings.cases)}."
        return f"{who} began {words.count(savings.cases, 'new task')} with {history}."


def _is_a_persons(savings: Savings) -> bool:
    return savings.names[:1] == ["human"]


class Compact(Remedy):
    name, kind, measure = "compact", "context", "very long contexts"
    case_columns = "Compactions", "Largest"
    remark = "Every step pays to read its whole history again."

    @property
    def title(self) -> str:
        return f"Compaction at {words.tokens(self.parameters.compact_at)} tokens"

    @property
    def assumption(self) -> str:
        summary = self.parameters.summary_tokens
        return f"A compaction pays to read the context, to write a summary of {summary:,} tokens and to cache it."

    def evidence(self, who: str, savings: Savings) -> str:
        count, largest = len(savings.contexts), words.tokens(savings.most_tokens)
        grew = f"{count:,} sessions grow to as much as" if count > 1 else "a session grow to"
        return f"{who} had {grew} {largest} tokens without compacting."


class NoIdle(Remedy):
    name, kind, measure, saves_on = "no_idle", "idle_wake_ups", "idle wake-ups", WHOLE_COST
    case_columns = "Wake-ups", "Context"
    names_are, steps_option = "Woken by", "--idle"
    title = "No idle wake-ups"
    assumption = "Without idle wake-ups, a cache that only they kept warm is rebuilt."

    def evidence(self, who: str, savings: Savings) -> str:
        return (
            f"{who} woke {words.times(savings.cases)} with nothing to do, and read about "
            f"{words.tokens(savings.mean_tokens)} tokens of history each time."
        )


class LessOutput(Policy):
    name = "less_output"
    case_columns = "Steps", ""
    assumption = "Less output, as from lower effort, also shortens the history that later steps carry."

    @property
    def title(self) -> str:
        return f"{words.percent(self.parameters.output_cut)} less output"
