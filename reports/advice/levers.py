"""Answers about the large levers that only the reader can judge: the model and the effort."""

from seatmeter.reports.advice.policies.agents import CheaperModel
from seatmeter.reports.advice.policies.history import LessOutput
from seatmeter.reports.advice.ranking import LEAST_USD
from seatmeter.reports.advice.savings import Savings
from seatmeter.reports.advice.what_if import WhatIf
from seatmeter.reports.layout import words

_MOST_STEPS_WITHOUT_OUTPUT = 0.05
# By the share of the cost that less output would have saved.
_EFFORT_ANSWERS = ((0.1, "Yes."), (0.03, "A little."), (0, "Hardly."))


def model_line(what_if: WhatIf) -> str | None:
    """The one cheaper model that would have saved most, and the models that it would have replaced."""
    by_cheaper = what_if.savings.get(CheaperModel.name, Savings([])).by(lambda saving: _swap(saving.names)[0])
    by_cheaper.pop("", None)
    cheaper, savings = next(iter(by_cheaper.items()), ("", Savings([])))
    if savings.usd < LEAST_USD:
        return None
    used = words.listed([*dict.fromkeys(words.model_name(_swap([name])[1]) for name in savings.names)])
    return f"{words.model_name(cheaper)} in place of {used} would have saved up to {words.rough_usd(savings.usd)}."


def _swap(names: list[str]) -> list[str]:
    """The cheaper model and the used one, from the name that savings() gives a context's commonest swap."""
    return "".join(names).split(" for ", 1)


def effort_answer(what_if: WhatIf) -> str | None:
    """Effort acts through output, which is paid for when it is written and again in every step that carries it."""
    total, cut = what_if.total, what_if.parameters.output_cut
    share = next((each.share for each in what_if.ranked if isinstance(each.policy, LessOutput)), None)
    if share is None or total.steps_without_output > _MOST_STEPS_WITHOUT_OUTPUT * total.steps:
        return None
    writing = (total.output_usd + total.placeholder_usd) / (total.cost_usd + total.placeholder_usd)
    carrying = max(share / cut - writing, 0)
    answer = next(answer for least, answer in _EFFORT_ANSWERS if round(share, 2) >= least)
    is_estimate = total.placeholder_usd > 0.05 * total.output_usd
    return (
        f"{answer} Writing output, thinking included, took {'an estimated ' * is_estimate}{words.percent(writing)} of "
        f"the cost, and carrying it as history took {words.percent(carrying)}. With {words.percent(cut)} less of it, "
        f"the week would have cost about {words.percent(share)} less."
    )
