"""The lab runs outside CI. These tests hold the clients' advice to its cases, and to the table of their results."""

import re
from pathlib import Path

from lab.cases.registry import CASES
from seatmeter.etl.runtimes.registry import RUNTIMES

ACTIONS = {f"{runtime.name}.{action}" for runtime in RUNTIMES for action in runtime.client.remedies}


def test_every_action_that_can_be_printed_has_a_case():
    assert {case.name for case in CASES if case.action} == ACTIONS


def test_the_manual_shows_every_action_passing():
    manual = (Path(__file__).parents[2] / "lab" / "README.md").read_text("utf-8")
    assert set(re.findall(r"(?m)^\| `(\S+)` \|.*\| yes \|$", manual)) >= ACTIONS
