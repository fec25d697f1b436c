from types import SimpleNamespace
from unittest import mock

from hypothesis import given, settings
from hypothesis import strategies as st

from seatmeter.etl.transform.account_rules import Payer, find_assignment
from seatmeter.settings.allowance import AccountSettings
from seatmeter.settings.machines import MachineSettings
from seatmeter.settings.model import Settings
from tests.meter import hour

names = st.sampled_from(["team", "default", "codex", "team-codex", "api-key", "login-ann"])
machines = st.sampled_from(["a", "b", "team"])
RUNTIMES = ["claude_code", "codex", "third"]
LOGINS = ["", "key", "gateway", "local", "subscription", "plan-pro", "meter-1", "ann", "ann/1", "ann/2", "bo"]
payers = st.builds(Payer, st.sampled_from(RUNTIMES), machines, st.sampled_from(LOGINS))
accounts = st.builds(
    AccountSettings,
    weekly_budget_usd=st.sampled_from([None, 100]),
    logins=st.lists(st.sampled_from(["key", "a", "bo"]), max_size=2),
)


@settings(max_examples=400, deadline=None, derandomize=True, database=None)
@given(st.lists(payers, unique=True, max_size=7), st.dictionaries(machines, names), st.dictionaries(names, accounts))
def test_whatever_the_settings_every_step_has_an_account_and_no_two_clients_share_one(seen, of_machine, accounts):
    meters = [
        SimpleNamespace(machine=machine, login=login, resets_at=hour(len(machine + login) % 3))
        for _, machine, login in seen[::2]
    ]
    db = mock.Mock(**{"execute.side_effect": [seen, [], meters]})
    listed = {machine: MachineSettings(account=name) for machine, name in of_machine.items()}
    account_of = find_assignment(db, Settings(machines=listed, accounts=accounts)).account_of
    used = {(payer.runtime, account_of[payer]) for payer in seen}
    assert len(used) == len({account for _, account in used})


def test_a_third_runtime_gets_an_account_of_its_name_and_leaves_the_others_theirs():
    seen = [Payer(runtime, "a", "") for runtime in reversed(RUNTIMES)]
    db = mock.Mock(**{"execute.side_effect": [seen, [], [], seen[:2], [], []]})
    assert find_assignment(db, Settings()).account_of == dict(zip(seen, ["third", "codex", "default"], strict=True))
    only_team = Settings(accounts={"team": AccountSettings()})
    assert find_assignment(db, only_team).account_of == {seen[0]: "third", seen[1]: "team"}


def test_a_login_goes_to_the_account_that_lists_most_of_its_id():
    payer = Payer("claude_code", "a", "anna-2")
    listed = {name: AccountSettings(logins=[start]) for name, start in {"x": "an", "y": "anna-", "z": "a"}.items()}
    db = mock.Mock(**{"execute.side_effect": [[payer], []]})
    assert find_assignment(db, Settings(accounts=listed)).account_of[payer] == "y"


def test_a_workspace_keeps_its_name_for_its_first_member_once_the_client_names_members():
    logins = [("a", "other"), ("a", "workspace"), ("a", "workspace/ann"), ("b", "workspace/bo")]
    seen = [Payer("codex", *login) for login in logins]
    found = find_assignment(mock.Mock(**{"execute.side_effect": [seen, [], []]}), Settings()).account_of
    assert [found[payer] for payer in seen] == ["codex", "login-workspac", "login-workspac", "login-workspac-bo"]


def test_a_table_under_a_logins_name_stays_that_logins():
    seen = [Payer("claude_code", "a", "4f2a9c1e77")]
    db = mock.Mock(**{"execute.side_effect": [seen, []]})
    own = Settings(accounts={"login-4f2a9c1e": AccountSettings(reset="Thu 13:00")})
    assert find_assignment(db, own).account_of[seen[0]] == "login-4f2a9c1e"


def codex_accounts(resets, settings):
    """`resets` gives each machine and login the day on which its meter resets."""
    seen = [Payer("codex", *payer) for payer in resets]
    meters = [SimpleNamespace(machine=m, login=login, resets_at=hour(24 * day)) for (m, login), day in resets.items()]
    found = find_assignment(mock.Mock(**{"execute.side_effect": [seen, [], meters]}), settings)
    return [found.account_of[payer] for payer in seen]


def test_only_a_machine_that_shares_no_meter_with_the_first_gives_an_account_its_name():
    resets = {("a", "ann"): 1, ("b", "bo"): 2, ("b", "ann"): 1, ("c", "cy"): 3}
    assert codex_accounts(resets, Settings()) == ["codex", "login-bo", "codex", "c-codex"]


def test_a_further_plan_is_named_after_its_machines_first_login():
    own = Settings(accounts={"ann": AccountSettings(logins=["4f"])})
    resets = {("a", "4f2a"): 1, ("a", "plan-pro"): 1, ("a", "plan-team"): 2}
    assert codex_accounts(resets, own) == ["ann", "ann", "ann-plan-team"]
