"""Policies that do without a chore: a step that re-reads the whole history to do very little.

Only the to-do list can be turned off. The files cannot show whether any other chore had to wait for the step before.
"""

from seatmeter.reports.advice.policies.policy import WHOLE_COST, Policy, Remedy
from seatmeter.reports.advice.savings import Savings
from seatmeter.reports.layout import words


class NoTodoList(Remedy):
    name, kind, measure, saves_on = "no_todo_list", "chores", "to-do lists", WHOLE_COST
    case_columns = "Steps", "Context"
    title = "No steps that only keep a to-do list"
    assumption = "Without a to-do list, the agent does the same work in the other steps."
    remark = "Skip this if several agents use that list to share out their work."

    def evidence(self, who: str, savings: Savings) -> str:
        return (
            f"{who} spent {words.count(savings.cases, 'step')} only on a to-do list, and each re-read about "
            f"{words.tokens(savings.mean_tokens)} tokens."
        )


class BatchedEdits(Policy):
    name = "batched_edits"
    case_columns = "Steps", "Context"
    title = "Edits in a row made in one step"
    assumption = "An edit straight after another could have been made with it, and saves only its reading of history."


class BatchedGit(Policy):
    name = "batched_git"
    case_columns = "Steps", "Context"
    title = "No steps that only run git"
    assumption = "A git command could have run with another step's tools, and saves only its reading of history."


class NoFailedSteps(Policy):
    name = "no_failed_steps"
    case_columns = "Steps", "Context"
    title = "No steps in which every tool failed"
    assumption = "A step in which every tool failed, as a failing test does, costs one more reading of history."
