from types import SimpleNamespace
from unittest import mock

from hypothesis import given, settings
from hypothesis import strategies as st

from seatmeter.etl.transform.account_rules import Payer, find_assignment
from seatmeter.settings.allowance import AccountSettings
from seatmeter.settings.machines import MachineSettings
from seatmeter.settings.model import Settings

names = st.sampled_from(["team", "default", "codex", "team-codex", "api-key", "login-ann"])
machines = st.sampled_from(["a", "b", "team"])
RUNTIMES = ["claude_code", "codex", "third"]
payers = st.builds(Payer, st.sampled_from(RUNTIMES), machines, st.sampled_from(["", "key", "ann", "bo"]))
accounts = st.builds(
    AccountSettings,
    weekly_budget_usd=st.sampled_from([None, 100]),
    logins=st.lists(st.sampled_from(["key", "a", "bo"]), max_size=2),
)


@settings(max_examples=400, deadline=None, derandomize=True, database=None)
@given(st.lists(payers, unique=True, max_size=7), st.dictionaries(machines, names), st.dictionaries(names, accounts))
def test_whatever_the_settings_every_step_has_an_account_and_no_two_clients_share_one(seen, of_machine, accounts):
    own_meters = [SimpleNamespace(machine=name, other=name) for name in ("a", "b", "team")]
    db = mock.Mock(**{"execute.side_effect": [seen, [], own_meters]})
    listed = {machine: MachineSettings(account=name) for machine, name in of_machine.items()}
    account_of = find_assignment(db, Settings(machines=listed, accounts=accounts)).account_of
    used = {(payer.runtime, account_of[payer]) for payer in seen}
    assert len(used) == len({account for _, account in used})


def test_a_third_runtime_gets_an_account_of_its_name_and_leaves_the_others_theirs():
    seen = [Payer(runtime, "a", "") for runtime in reversed(RUNTIMES)]
    db = mock.Mock(**{"execute.side_effect": [seen, [], seen[:2], []]})
    assert find_assignment(db, Settings()).account_of == dict(zip(seen, ["third", "codex", "default"], strict=True))
    only_team = Settings(accounts={"team": AccountSettings()})
    assert find_assignment(db, only_team).account_of == {seen[0]: "third", seen[1]: "team"}


def test_a_login_goes_to_the_account_that_lists_most_of_its_id():
    payer = Payer("claude_code", "a", "anna-2")
    listed = {name: AccountSettings(logins=[start]) for name, start in {"x": "an", "y": "anna-", "z": "a"}.items()}
    db = mock.Mock(**{"execute.side_effect": [[payer], []]})
    assert find_assignment(db, Settings(accounts=listed)).account_of[payer] == "y"
