"""Every case."""

from lab.cases import bills
from lab.cases.actions import ACTION_CASES
from lab.cases.case import Case
from lab.clients.opencode import Opencode
from lab.clients.pi import Pi

CASES = [
    *ACTION_CASES,
    Case(Pi, "", bills.resumed_and_forked_in_pi),
    Case(Opencode, "", bills.delegated_and_forked_in_opencode),
]
