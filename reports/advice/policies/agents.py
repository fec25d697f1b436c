"""Policies about who does the work: how many subagents, of which type, on which model and how fast.

A cheaper model is never a finding, since only the team knows what work it could do as well.
"""

from seatmeter.reports.advice.policies.policy import WHOLE_COST, Policy, Remedy
from seatmeter.reports.advice.savings import Savings
from seatmeter.reports.layout import words


class OneSubagent(Remedy):
    name, kind, measure, saves_on = "one_subagent", "fan_out", "needless boots of subagents", ("boot",)
    case_columns = "Extra boots", "Boot"
    title = "One subagent for small jobs"
    assumption = "Subagents that ran side by side, with 75% of their tokens in their boots, could have been one."

    def evidence(self, who: str, savings: Savings) -> str:
        return (
            f"{who} ran subagents side by side on jobs so small that at least 75% of their tokens were start-up "
            f"cost. That paid for {words.count(savings.cases, 'needless boot')}."
        )


class NarrowAgent(Remedy):
    name, kind, measure, saves_on = "narrow_agent", "fan_out", "full boots of subagents that only read", ("boot",)
    case_columns = "Runs", "Extra boot"
    title = "A narrower type for subagents that only read"
    assumption = "A narrower subagent boots as the seat's other narrow ones did, or else with a fifth less."

    def evidence(self, who: str, savings: Savings) -> str:
        return (
            f"{who} ran {words.count(savings.cases, 'subagent')} that only read, with about "
            f"{words.tokens(savings.mean_tokens)} tokens more boot than a narrower type has."
        )


class StandardSpeed(Remedy):
    name, kind, measure, saves_on = "standard_speed", "fast_mode", "fast mode", WHOLE_COST
    case_columns = "Steps", "Context"
    title = "No fast mode"
    assumption = "Without fast mode, the same model takes the same steps more slowly."
    remark = "Fast mode is the same model at a higher price."

    def evidence(self, who: str, savings: Savings) -> str:
        return f"{who} took {words.count(savings.cases, 'step')} in fast mode."


class OtherModel(Policy):
    case_columns = "Steps", "Context"
    names_are = "Priced on"

    def blanks(self, savings: Savings) -> dict[str, str]:
        return {"model": "".join(savings.names[:1]).partition(" for ")[0]}


class SubagentModel(OtherModel):
    name = "subagent_model"
    assumption = "Subagents on a cheaper model take the same steps and tokens."

    @property
    def title(self) -> str:
        return f"Subagents on {self.parameters.model or 'a cheaper model'}"


class CheaperModel(OtherModel):
    name = "cheaper_model"
    assumption = "A seat on a cheaper model takes the same steps and tokens."

    @property
    def title(self) -> str:
        return f"Every step on {self.parameters.model or 'a cheaper model'}"
