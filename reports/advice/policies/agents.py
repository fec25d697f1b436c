"""Policies about who does the work: how many subagents, and on which model.

A cheaper model is never a finding, since only the team knows what work it could do as well.
"""

from seatmeter.reports.advice.policies.policy import Policy, Remedy
from seatmeter.reports.advice.savings import Savings
from seatmeter.reports.layout import words


class OneSubagent(Remedy):
    name, kind, saves_on = "one_subagent", "fan_out", ("boot",)
    case_columns = "Extra boots", "Boot"
    title = "One subagent for small jobs"
    assumption = "Subagents that ran side by side, with 75% of their tokens in their boots, could have been one."

    def evidence(self, who: str, savings: Savings) -> str:
        return (
            f"{who} ran subagents side by side on jobs so small that at least 75% of their tokens were start-up "
            f"cost. That paid for {words.count(savings.cases, 'needless boot')}."
        )


class SubagentModel(Policy):
    name = "subagent_model"
    case_columns = "Steps", "Context"
    names_are = "Priced on"
    assumption = "Subagents on a cheaper model take the same steps and tokens."

    @property
    def title(self) -> str:
        return f"Subagents on {self.parameters.model or 'a cheaper model'}"


class CheaperModel(Policy):
    name = "cheaper_model"
    case_columns = "Steps", "Context"
    names_are = "Priced on"
    assumption = "A seat on a cheaper model (`/model`) takes the same steps and tokens. `compare` tells afterwards."

    @property
    def title(self) -> str:
        return f"Every step on {self.parameters.model or 'a cheaper model'}"
